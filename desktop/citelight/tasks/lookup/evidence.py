"""Let the model read and quote, and search again while its quotes do not settle the question."""

from collections.abc import Generator
from dataclasses import dataclass

from citelight.domain.answer import Older
from citelight.domain.events import Event, Status
from citelight.domain.request import Lookup
from citelight.generation.reading import Reading
from citelight.models.chat import ChatModel
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.named_documents import named_in
from citelight.retrieval.versions import date_of
from citelight.system.translation import tr
from citelight.tasks.gather import Gathered
from citelight.tasks.lookup.multi_hop import link_from
from citelight.tasks.lookup.query_rewriting import search_further
from citelight.text.dates import shown_date

LIKELY = 0.5
GUESSED_QUOTE = 0.4
"""Below these odds, the model saw no sentence that stood out as the answer."""
_FURTHER_SEARCHES = 2
_FURTHER_BYTES = 1000
_BEST_RANKED = 2
"""Sentences that are quoted on the reranker's word, which errs in other places than the model does."""
_RIVAL_WITHIN, _RIVAL_LOG_ODDS = 4.0, -3.0
"""How near to the best, and how relevant, another document's sentence must be to be quoted beside the first."""


@dataclass(frozen=True)
class Findings:
    reading: Reading
    odds: float
    """That the quotes answer the question."""
    older: tuple[Older, ...] = ()
    is_of_several: bool = False
    """Whether each of two documents has an answer of its own."""


def find_evidence(writer: ChatModel, gathered: Gathered, request: Lookup) -> Generator[Event, None, Findings]:
    """Have the model quote what was found, and search further while that settles nothing."""
    findings = _read(writer, gathered, request)
    while findings.odds < LIKELY and (further := (yield from _find_more(gathered, request, findings))):
        findings = further
    return findings


def find_other_evidence(
    gathered: Gathered, request: Lookup, failed: Findings
) -> Generator[Event, None, Findings | None]:
    """Search again after writing has shown that the quotes held no answer. Return None unless a new quote leads."""
    findings = (yield from _find_more(gathered, request, failed)) if gathered.job.judge else None
    is_new = findings and findings.reading.quoted and findings.reading.quoted[0] not in failed.reading.quoted
    return findings if is_new else None


def _find_more(gathered: Gathered, request: Lookup, findings: Findings) -> Generator[Event, None, Findings | None]:
    """Search in other words, and read again. Return None if that finds nothing new, or has been tried enough."""
    if gathered.further_searches >= _FURTHER_SEARCHES:
        return None
    yield Status(tr("Searching further…"))
    further = search_further(gathered, findings.reading, translates=not gathered.further_searches)
    is_new = gathered.add([[hit] for hit in further.hits], _FURTHER_BYTES) or further.sentence
    gathered.further_searches = gathered.further_searches + 1 if is_new else _FURTHER_SEARCHES
    return _read(findings.reading.model, gathered, request, further.sentence) if is_new else None


def _read(writer: ChatModel, gathered: Gathered, request: Lookup, leader: Excerpt | None = None) -> Findings:
    """Have the model quote and judge. The first quote is its own choice, unless a leader is given."""

    def new_reading() -> Reading:
        return Reading(writer, gathered.excerpts, gathered.job.question.text, request.in_full, gathered.job.stop)

    reading = new_reading()
    first = reading.quote("The sources say:", [e for e in reading.excerpts if e == leader] or reading.excerpts)
    if not first:
        return Findings(reading, 0)
    if first.is_title:  # which may name the answer, but seldom states it
        first = (
            reading.quote("And further on:", [e for e in reading.excerpts if e.hit.source == first.hit.source]) or first
        )
    odds = reading.settles()
    is_one_sided = len(gathered.sides) < 2
    if request.is_of_several and is_one_sided and odds >= LIKELY and _has_second_answer(reading, first):
        return Findings(reading, odds, is_of_several=True)
    if odds >= LIKELY and is_one_sided and (older := _overridden(gathered, reading, first)):
        return Findings(reading, odds, (older,))
    link = link_from(gathered, first, reading.question, odds)
    if link and gathered.add([[link.hit]], _FURTHER_BYTES):
        earlier, reading = reading, new_reading()
        reading.text, reading.quoted, reading.quote_odds = earlier.text, earlier.quoted, earlier.quote_odds
    for excerpt in gathered.ranked[:_BEST_RANKED]:
        if excerpt in reading.excerpts and (excerpt.relevance or 0) > 0:
            reading.quote("They also say:", [excerpt])
    if link:
        reading.quote_from(f"The file on {link.name} says:", {link.hit.source.document})
    for documents in _unheard(gathered, first, is_linked=bool(link)):
        reading.quote_from("Another file says:", documents)
    if odds >= LIKELY:
        if is_one_sided and not link:
            reading.end_with(first)
        return Findings(reading, odds)
    if len(reading.quoted) <= (2 if link else 1):
        reading.quote("They also say:", reading.excerpts)
    return Findings(reading, reading.settles() if len(reading.quoted) > 1 else odds)


def _has_second_answer(reading: Reading, first: Excerpt) -> bool:
    """Quote another document, and keep that quote if the model was sure of it and it answers the question too."""

    def answers() -> bool:
        return reading.quote_odds[reading.quoted[-1]] >= GUESSED_QUOTE and reading.last_answers() >= LIKELY

    others = [excerpt for excerpt in reading.excerpts if excerpt.hit.source != first.hit.source]
    return bool(reading.quote_if("Another file says:", others, answers))


def _unheard(gathered: Gathered, first: Excerpt, *, is_linked: bool) -> list[set[int]]:
    """Return the documents of each side that must have its say: each name, and a close rival of the first quote."""
    ranked = [] if is_linked else gathered.ranked
    others = {hit.source for hit in gathered.to_read} - {first.hit.source}
    close = (e for e in ranked if e.score >= ranked[0].score - _RIVAL_WITHIN and e.hit.source in others)
    rival = next((e for e in close if e.relevance is not None and e.relevance >= _RIVAL_LOG_ODDS), None)
    return [*gathered.sides.values(), *([{rival.hit.source.document}] if rival else [])]


def _overridden(gathered: Gathered, reading: Reading, first: Excerpt) -> Older | None:
    """Quote a later mail, or else an earlier one, and keep that quote if the later changes what the earlier says.

    A document that the question singles out, as by its date, is not overridden.
    """
    named = named_in(reading.question, gathered.job.sources).strength
    rivals = [
        e for e in reading.excerpts if named.get(e.hit.source.document, 0) >= named.get(first.hit.source.document, 0)
    ]
    dates = {excerpt.hit.source: date_of(excerpt.hit.source) for excerpt in reading.excerpts}
    own = dates[first.hit.source]
    later = [e for e in rivals if own and dates[e.hit.source] > own]
    earlier = [e for e in rivals if () < dates[e.hit.source] < own]
    other = reading.quote_if(
        "A later file says:" if later else "An earlier file says:",
        later or earlier,
        lambda: reading.chance("The later one", "changes the answer", rather_than="does not") >= LIKELY,
    )
    if not other:
        return None
    reading.add("The later one", "changes the answer, so I state the new answer first, and then what it was before.")
    old, new = (first, other) if later else (other, first)
    return Older(old.quote, shown_date(dates[old.hit.source]), shown_date(dates[new.hit.source]), new.quote.document)
