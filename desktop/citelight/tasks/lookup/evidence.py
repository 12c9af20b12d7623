"""Let the model read and quote, and search again while its quotes do not settle the question."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import regex

from citelight.answering.answer import Event, Older, Status
from citelight.answering.choosing import Excerpt
from citelight.domain.request import Lookup
from citelight.generation import context
from citelight.generation.reading import Reading
from citelight.language.detect import NAMES
from citelight.language.terms import squeezed
from citelight.models.chat import ChatModel
from citelight.search.file_names import date_in_words
from citelight.search.hit import Hit
from citelight.tasks.lookup.gathering import Gathered
from citelight.tasks.selection import is_called
from citelight.translation import tr

LIKELY = 0.5
_FURTHER_SEARCHES = 2
_FURTHER_BYTES = 1000
_OTHER_LANGUAGES = 2
_RIVAL_WITHIN, _RIVAL_LOG_ODDS = 4.0, -3.0
"""How near to the best, and how relevant, another document's sentence must be to be quoted beside the first."""
_CAPITALISED_RUN = regex.compile(r"\p{Lu}[\w'’.-]*(?: \p{Lu}[\w'’.-]*)*")


@dataclass(frozen=True)
class Findings:
    reading: Reading
    odds: float
    """That the quotes answer the question."""
    older: tuple[Older, ...] = ()


def find_evidence(writer: ChatModel, gathered: Gathered, request: Lookup) -> Generator[Event, None, Findings]:
    findings = _read(writer, gathered, request)
    for number in range(_FURTHER_SEARCHES):
        if findings.odds >= LIKELY:
            break
        yield Status(tr("Searching further…"))
        languages = [] if number else _other_languages(gathered)
        if not gathered.add(list(_further_hits(gathered, findings.reading, languages)), _FURTHER_BYTES):
            break
        findings = _read(writer, gathered, request)
    return findings


def _read(writer: ChatModel, gathered: Gathered, request: Lookup) -> Findings:
    excerpts = gathered.excerpts
    reading = Reading(writer, excerpts, gathered.job.question.text, request.in_full, gathered.job.stop)
    first = reading.quote("The sources say:", excerpts)
    if not first:
        return Findings(reading, 0)
    odds = reading.settles()
    if older := _overridden(reading, first) if odds >= LIKELY else None:
        return Findings(reading, odds, (older,))
    for documents in _unheard(gathered, first):
        if documents.isdisjoint(excerpt.hit.source.document for excerpt in reading.quoted):
            reading.quote("Another file says:", [e for e in excerpts if e.hit.source.document in documents])
    if odds < LIKELY and not reading.quoted[1:]:
        reading.quote("They also say:", excerpts)
    return Findings(reading, reading.settles() if odds < LIKELY else odds)


def _unheard(gathered: Gathered, first: Excerpt) -> list[set[int]]:
    """Return the documents of each side that must have its say: each name, and a close rival of the first quote."""
    ranked = gathered.ranked
    close = (e for e in ranked if e.score >= ranked[0].score - _RIVAL_WITHIN and e.hit.source != first.hit.source)
    rival = next((e for e in close if e.relevance is not None and e.relevance >= _RIVAL_LOG_ODDS), None)
    return [*gathered.sides.values(), *([{rival.hit.source.document}] if rival else [])]


def _overridden(reading: Reading, first: Excerpt) -> Older | None:
    """Quote a later mail, or else an earlier one, and keep that quote if the later changes what the earlier says."""
    dates = {excerpt.hit.source: context.date_of(excerpt.hit.source) for excerpt in reading.excerpts}
    own = dates[first.hit.source]
    later = [e for e in reading.excerpts if own and dates[e.hit.source] > own]
    earlier = [e for e in reading.excerpts if () < dates[e.hit.source] < own]
    before = reading.text
    other = reading.quote("A later file says:" if later else "An earlier file says:", later or earlier)
    if not other:
        return None
    if reading.chance("The later one", "changes the answer", rather_than="does not") < LIKELY:
        reading.text, reading.quoted = before, [first]
        return None
    reading.add("The later one", "changes the answer, so I state the new answer first, and then what it was before.")
    old, new = (first, other) if later else (other, first)
    return Older(old.quote, date_in_words(dates[old.hit.source]), date_in_words(dates[new.hit.source]))


def _further_hits(gathered: Gathered, reading: Reading, languages: list[str]) -> Iterator[list[Hit]]:
    """Search for what the model says is missing, in the documents' words and languages."""
    tried = {squeezed(query) for results in gathered.results for query in results.queries}
    before = reading.text
    if reading.quoted:
        reading.add("That does not", "answer it yet. I will look up the name just learnt, or try other words.")
    queries = [reading.line("Next search:", longest=20).strip('"')]
    queries += (reading.line(f"In {NAMES[code]}:", longest=24).strip('"') for code in languages)
    reading.text = before
    for query in queries:
        if squeezed(query) and squeezed(query) not in tried:
            tried.add(squeezed(query))
            found = gathered.search(query, (*gathered.limit, *_learnt(gathered, query)) if gathered.limit else ())
            unread = [
                hit for hit in found.hits[:2] if found.is_strong(hit) and not context.is_among(hit, gathered.to_read)
            ]
            yield unread[:1]


def _other_languages(gathered: Gathered) -> list[str]:
    if gathered.job.models.is_multilingual:
        return []
    sources, limited = gathered.job.sources, set[int]().union(*gathered.sides.values())
    counts = Counter(sources[document].language for document in (limited if gathered.limit else sources))
    del counts[gathered.results[0].language]
    return [code for code, _ in counts.most_common(_OTHER_LANGUAGES)]


def _learnt(gathered: Gathered, query: str) -> list[str]:
    """Return the query's names that were read just now and that some document is called by. Only they widen a limit."""
    read = " ".join(hit.passage.text for hit in gathered.to_read)
    sources = gathered.job.sources.values()
    return [
        name
        for name in _CAPITALISED_RUN.findall(regex.sub(r"['’]s\b", "", query))
        if name in read
        and squeezed(name) not in squeezed(gathered.results[0].asked)
        and any(name in f"{s.title_in_folder} {s.opening}" and is_called(name, s.path, s) for s in sources)
    ]
