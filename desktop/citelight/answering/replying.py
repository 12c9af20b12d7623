"""Reply from the sentences that were found: in the model's words, or else with quotes."""

import itertools
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from citelight.answering import choosing, prompt
from citelight.answering.answer import Answer, Event, Quote, Sentence, Token, Trace
from citelight.answering.choosing import Excerpt
from citelight.answering.citing import Citer
from citelight.answering.writing import Draft
from citelight.errors import ModelError
from citelight.models.chat import ChatModel
from citelight.models.message import Message
from citelight.models.searchers import SearchModels
from citelight.process import Stopped
from citelight.search.finder import Results
from citelight.search.question import Question

_READING_SECONDS = 1.0
_BYTES_A_TOKEN = 4
_LEEWAY = 1.4
"""The sources may come to so many times the budget's tokens, with their labels or for an explanation."""
_BUDGET = (900, 4500)
"""The least and the most source text for a prompt, in bytes, however slow or fast the model reads."""
_LONGEST_ANSWER = 400
_QUOTED = 3


def reply(
    writer: ChatModel | None,
    models: SearchModels,
    question: Question,
    results: Results,
    excerpts: Sequence[Excerpt],
    stop: threading.Event,
) -> Iterator[Event]:
    try:
        yield from (
            _written(writer, models, question, results, excerpts, stop) if writer else [_quoted(results, excerpts)]
        )
    except ModelError as error:  # which costs the user only the model's wording
        yield replace(_quoted(results, excerpts), notice=str(error))


def source_budget(writer: ChatModel | None, stop: threading.Event) -> float:
    """Bytes of source text that the model reads in about a second."""
    tokens = writer.reading_speed(prompt.OPENING, stop) * _READING_SECONDS if writer else 0
    return min(max(tokens * _BYTES_A_TOKEN, _BUDGET[0]), _BUDGET[1])


def _prompt(
    writer: ChatModel, question: Question, results: Results, excerpts: Sequence[Excerpt], stop: threading.Event
) -> tuple[list[Excerpt], list[Message]]:
    """What the model can read in the time, and has room for. Figures and tables take many tokens for their bytes."""
    budget = source_budget(writer, stop)
    earlier = results.thread.subject if results.thread.is_needed else ""
    room = writer.room_after(prompt.messages(question.text, earlier, results.language, []), stop)
    to_spare = max(room - _LEEWAY * budget / _BYTES_A_TOKEN, _LONGEST_ANSWER)
    while True:
        context = choosing.within_budget(excerpts, results, int(budget))
        messages = prompt.messages(question.text, earlier, results.language, context)
        if len(context) == 1 or writer.room_after(messages, stop) >= to_spare:
            return context, messages
        budget *= 0.85


def _written(
    writer: ChatModel,
    models: SearchModels,
    question: Question,
    results: Results,
    excerpts: Sequence[Excerpt],
    stop: threading.Event,
) -> Iterator[Event]:
    try:
        context, messages = _prompt(writer, question, results, excerpts, stop)
    except Stopped:
        yield Answer("", "model", stopped=True)
        return
    sources = prompt.leaned_on(question.text, results.language, context, excerpts[0].score)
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
        joined(context),
        notice="The answer reached its length limit here. Ask about a part of it." * (written == _LONGEST_ANSWER),
        stopped=stopped,
        model=writer.path.stem,
        device=writer.placement.device if writer.placement else "",
        prompt_tokens=prompt_tokens,
        trace=Trace(prompt=prompt.transcript(messages)),
    )


def _quoted(results: Results, excerpts: Sequence[Excerpt]) -> Answer:
    """With no model to write, the best quotes are the answer."""
    chosen = choosing.within_budget(excerpts, results, _BUDGET[0])
    best = sorted(chosen, key=lambda excerpt: -excerpt.score)[:_QUOTED]
    texts = [f"“{excerpt.readable}”" for excerpt in best]
    starts = itertools.accumulate((len(text) + 2 for text in texts), initial=0)
    sentences = (Sentence(text, start, True, (e.quote,)) for e, text, start in zip(best, texts, starts, strict=False))
    return Answer("\n\n".join(texts), "quotes", tuple(sentences))


def joined(context: Sequence[Excerpt]) -> tuple[Quote, ...]:
    """Neighbouring sentences as one quote."""
    quotes = []
    for _, pairs in itertools.groupby(enumerate(context), lambda pair: (pair[1].place[0], pair[1].number - pair[0])):
        run = [excerpt for _, excerpt in pairs]
        quotes.append(Quote.of(run[0].hit.source, run[0].hit.passage, (run[0].span[0], run[-1].span[1])))
    return tuple(quotes)
