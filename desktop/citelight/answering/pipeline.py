"""Answer a question: search, choose sentences, write, cite."""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from citelight.answering import choosing
from citelight.answering.answer import Answer, Event, Evidence, Quote, Seconds, Sentence, Token, Trace
from citelight.answering.choosing import Excerpt
from citelight.answering.differing import older_versions
from citelight.answering.refusing import Strength, refusal, strength
from citelight.answering.replying import reply
from citelight.library.store import Library
from citelight.models.chat import ChatModel
from citelight.models.searchers import SearchModels
from citelight.search.finder import Results, search
from citelight.search.question import Question, Scope

_PASSAGES = 4
_NEAREST = 3


def answer(
    library: Library,
    models: SearchModels,
    writer: ChatModel | None,
    question: Question,
    stop: threading.Event,
    *,
    is_strict: bool = False,
) -> Generator[Event, None, None]:
    started = time.perf_counter()
    results = search(library, models, question, _PASSAGES)
    excerpts = [] if stop.is_set() else choosing.scored(results, models)
    found = strength(question, results, excerpts, is_strict=is_strict)
    evidence, first_token = time.perf_counter() - started, None

    result = Answer("", "model", stopped=True) if stop.is_set() else Answer("", "not_found")
    if found is not Strength.NONE and not result.stopped:
        yield Evidence(excerpts[0].quote)
        events = reply(writer, models, question, results, excerpts, stop)
        for event in _as_draft(events) if found is Strength.DOUBTFUL else events:
            if isinstance(event, Answer):
                result = event
            else:
                first_token = first_token or time.perf_counter() - started
                yield event

    total = time.perf_counter() - started
    ranked = tuple(Quote.of(hit.source, hit.passage) for hit in results.hits)
    yield replace(
        _with_what_was_unread(result, library, question.scope, results),
        nearest=_nearest(excerpts),
        older=tuple(older_versions(result.citations, excerpts)),
        seconds=Seconds(evidence, first_token or total, total),
        trace=Trace(question.scope, tuple(results.queries), ranked, result.trace.prompt),
    )


def _as_draft(events: Iterator[Event]) -> Iterator[Event]:
    """An answer is a draft until a sentence of it is cited. If none ever is, there is no answer."""
    for event in events:
        if isinstance(event, Token):
            yield replace(event, is_draft=True)
        elif isinstance(event, Answer) and not (event.citations or event.stopped):
            yield replace(event, origin="not_found", sentences=())
        else:
            yield event
            if isinstance(event, Sentence) and event.citations:
                yield from events


def _with_what_was_unread(result: Answer, library: Library, scope: Scope, results: Results) -> Answer:
    if not result.found:
        unread = sum(map(library.files.count_unsearchable, scope.collections))
        return replace(result, text=refusal(results, scope.described(), unread))
    if not result.notice and (waiting := sum(map(library.files.count_unfinished, scope.collections))):
        return replace(result, notice=f"Files still to be read: {waiting:,}. This answer could not draw on them.")
    return result


def _nearest(excerpts: Sequence[Excerpt]) -> tuple[Quote, ...]:
    """The best sentence of each of the best passages."""
    best: dict[int, Quote] = {}
    for excerpt in excerpts:
        best.setdefault(excerpt.hit.passage.id, excerpt.quote)
    return tuple(best.values())[:_NEAREST]
