"""Choose how a question is answered. Whatever no other route can account for is an ordinary search."""

import functools
import time
from collections.abc import Generator, Iterator
from dataclasses import replace

from citelight.answering import pipeline
from citelight.answering.answer import Answer, Event, Seconds, Trace
from citelight.models.searchers import SearchModels
from citelight.surveying import listing, paraphrases
from citelight.surveying.each import asking
from citelight.surveying.job import Job, Work
from citelight.surveying.summary import summarising
from citelight.surveying.tables import reckoning
from citelight.surveying.words import pattern

_RECOGNISERS = {
    "summary": summarising.recognised,
    "table": reckoning.recognised,
    "collection": listing.recognised,
    "each": asking.recognised,
}
_WANTS_ALL = pattern(
    r"list|enumerate|(name|show|give|find)( me| us)? (all|every)|(what|which|who) (are|were) (all|the)|all (of )?the"
    r"|every|each|complete|exhaustive|alle|todos|todas|tous|toutes"
)
_WANTS_TALLY = pattern(r"how many|total|sum|average|highest|lowest|largest|smallest|most|least|count")
_PARTIAL = "This comes from the few passages that matched best, so there may be more."
_FEW_ROWS = "This comes from the few rows that matched best, and not from a calculation over the whole sheet."


def warm_up(models: SearchModels) -> None:
    paraphrases.examples(models)


def answer(job: Job) -> Generator[Event, None, None]:
    started = time.perf_counter()
    if not (work := work_for(job)):
        yield from _searched(job)
        return
    first = None
    for event in work():
        now = time.perf_counter() - started
        first = first or now
        if isinstance(event, Answer):
            trace = Trace(job.question.scope, event.trace.queries, event.trace.passages, event.trace.prompt)
            event = replace(event, seconds=Seconds(first, first, now), trace=trace)
        yield event


def work_for(job: Job) -> Work | None:
    """None for an ordinary search."""
    route = job.way.route
    if route == "collection":
        return listing.recognised(job) or functools.partial(listing.listed, job, listing.Wish())
    if route == "search" or not job.sources:
        return None if route else listing.recognised(job)
    if route:
        return _RECOGNISERS[route](job)
    return next(filter(None, (recognised(job) for recognised in _RECOGNISERS.values())), None) or _by_likeness(job)


def _by_likeness(job: Job) -> Work | None:
    route = paraphrases.route_of(job)
    return work_for(replace(job, way=replace(job.way, route=route))) if route else None


def _searched(job: Job) -> Iterator[Event]:
    text = job.question.text
    for event in pipeline.answer(job.library, job.models, job.writer, job.question, job.stop):
        if isinstance(event, Answer) and event.citations:
            is_tally = _WANTS_TALLY.search(text) and any(map(_is_in_sheet, (q.place for q in event.citations)))
            caution = _FEW_ROWS if is_tally else _PARTIAL if _WANTS_ALL.search(text) else ""
            event = replace(event, notice=f"{event.notice} {caution}".strip())
        yield event


_is_in_sheet = pattern(r"rows? [\d–]+$").search
