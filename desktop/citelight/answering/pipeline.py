"""Answer a question: search, choose sentences, write, cite."""

import itertools
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from citelight.answering import choosing, prompt
from citelight.answering.answer import Answer, Event, Evidence, Quote, Seconds, Sentence, Token, Trace
from citelight.answering.choosing import Excerpt
from citelight.answering.citing import Citer
from citelight.answering.differing import older_versions
from citelight.answering.refusing import Strength, refusal, strength
from citelight.answering.writing import Draft
from citelight.errors import ModelError
from citelight.library.store import Library
from citelight.models.chat import ChatModel
from citelight.models.searchers import SearchModels
from citelight.process import Stopped
from citelight.search.finder import Results, search
from citelight.search.question import Question

_PASSAGES = 4
_READING_SECONDS = 1.0
_CHARACTERS_A_TOKEN = 4
_BUDGET = (900, 4500)
"""The least and the most source text for a prompt, in bytes, however slow or fast the model reads."""
_LONGEST_ANSWER = 400
_QUOTED = 3


def answer(
    library: Library,
    models: SearchModels,
    writer: ChatModel | None,
    question: Question,
    stop: threading.Event,
) -> Generator[Event, None, None]:
    started = time.perf_counter()
    results = search(library, models, question, _PASSAGES)
    excerpts = [] if stop.is_set() else choosing.scored(results, models)
    evidence = time.perf_counter() - started
    first_token = None

    scope = question.scope
    result = None
    if stop.is_set():
        result = Answer("", "model", stopped=True)
    elif (found := strength(question, results, excerpts)) is not Strength.NONE:
        yield Evidence(excerpts[0].quote)
        if writer:
            events = _or_quoted(_written(writer, models, question, results, excerpts, stop), results, excerpts)
        else:
            events = iter([_quoted(results, excerpts)])
        for event in _once_supported(events) if found is Strength.DOUBTFUL else events:
            if isinstance(event, Answer):
                result = event
            else:
                first_token = first_token or time.perf_counter() - started
                yield event
    if result is None or not result.found:
        unread = sum(map(library.files.count_unsearchable, scope.collections))
        result = replace(result or Answer("", "not_found"), text=refusal(results, scope.described(), unread))

    elif not result.notice and (waiting := sum(map(library.files.count_unread, scope.collections))):
        result = replace(result, notice=f"Files still to be read: {waiting:,}. This answer could not draw on them.")

    total = time.perf_counter() - started
    ranked = tuple(Quote.of(hit.source, hit.passage) for hit in results.hits)
    nearest = {excerpt.hit.passage.id: excerpt.quote for excerpt in reversed(excerpts)}
    yield replace(
        result,
        nearest=tuple(e.quote for e in excerpts if nearest[e.hit.passage.id] == e.quote)[:_QUOTED],
        older=tuple(older_versions(result.citations, excerpts)),
        seconds=Seconds(evidence, first_token or total, total),
        trace=Trace(scope, tuple(results.queries), ranked, result.trace.prompt),
    )


def _written(
    writer: ChatModel,
    models: SearchModels,
    question: Question,
    results: Results,
    excerpts: Sequence[Excerpt],
    stop: threading.Event,
) -> Iterator[Event]:
    try:
        budget = writer.reading_speed(prompt.OPENING, stop) * _READING_SECONDS * _CHARACTERS_A_TOKEN
    except Stopped:
        yield Answer("", "model", stopped=True)
        return
    context = choosing.within_budget(excerpts, results, int(min(max(budget, _BUDGET[0]), _BUDGET[1])))
    messages = prompt.messages(
        question.text, results.thread.subject if results.thread.is_needed else "", results.language, context
    )
    sources = prompt.leaned_on(results.language, context, excerpts[0].score)
    draft = Draft(Citer(results.asked, results.language, context, models), results.language)
    prompt_tokens = written = 0
    stopped = False
    try:
        with closing(writer.write(messages, longest=_LONGEST_ANSWER, sources=sources, stop=stop)) as stream:
            for piece in stream:
                if isinstance(piece, int):
                    prompt_tokens += piece
                    continue
                written += 1
                if shown := draft.add(piece):
                    yield Token(shown)
                    yield from draft.check()
                if draft.is_over:
                    break
    except Stopped:
        stopped = True
    yield from draft.check(finished=True)
    is_answer = stopped or not draft.declines
    yield Answer(
        draft.text,
        "model" if is_answer else "not_found",
        tuple(draft.sentences) if is_answer else (),
        _joined(context),
        notice="The answer reached its length limit here. Ask about a part of it." * (written == _LONGEST_ANSWER),
        stopped=stopped,
        model=writer.path.stem,
        prompt_tokens=prompt_tokens,
        trace=Trace(prompt=prompt.transcript(messages)),
    )


def _or_quoted(events: Iterator[Event], results: Results, excerpts: Sequence[Excerpt]) -> Iterator[Event]:
    """A model that fails costs the user only its wording."""
    try:
        yield from events
    except ModelError as error:
        yield replace(_quoted(results, excerpts), notice=str(error))


def _once_supported(events: Iterator[Event]) -> Iterator[Event]:
    """Hold an answer back until a sentence of it is cited. If none ever is, there is no answer."""
    held: list[Event] = []
    for event in events:
        held.append(event)
        if isinstance(event, Sentence) and event.citations:
            yield from held
            yield from events
        elif isinstance(event, Answer):
            is_kept = event.citations or event.stopped
            yield event if is_kept else replace(event, origin="not_found", sentences=())


def _quoted(results: Results, excerpts: Sequence[Excerpt]) -> Answer:
    """With no model to write, the best quotes are the answer."""
    chosen = choosing.within_budget(excerpts, results, _BUDGET[0])
    best = sorted(chosen, key=lambda excerpt: -excerpt.score)[:_QUOTED]
    texts = [f"“{excerpt.readable}”" for excerpt in best]
    starts = itertools.accumulate((len(text) + 2 for text in texts), initial=0)
    sentences = (Sentence(text, start, True, (e.quote,)) for e, text, start in zip(best, texts, starts, strict=False))
    return Answer("\n\n".join(texts), "quotes", tuple(sentences))


def _joined(context: Sequence[Excerpt]) -> tuple[Quote, ...]:
    """Neighbouring sentences as one quote."""
    quotes = []
    for _, pairs in itertools.groupby(enumerate(context), lambda pair: (pair[1].place[0], pair[1].number - pair[0])):
        run = [excerpt for _, excerpt in pairs]
        quotes.append(Quote.of(run[0].hit.source, run[0].hit.passage, (run[0].span[0], run[-1].span[1])))
    return tuple(quotes)
