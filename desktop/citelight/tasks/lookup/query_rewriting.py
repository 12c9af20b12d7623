"""Search again when the quotes settle nothing: in other words, or in another language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from citelight.generation import context
from citelight.generation.reading import Reading
from citelight.retrieval.excerpts import Excerpt, scored
from citelight.retrieval.hit import Hit
from citelight.retrieval.search import Results
from citelight.tasks.gather import Gathered
from citelight.text.language import NAMES
from citelight.text.terms import squeezed

_OTHER_LANGUAGES = 2


@dataclass
class Further:
    """What searching again has found."""

    hits: list[Hit] = field(default_factory=list)
    """The best passage of each new search, if it has not been read."""
    sentence: Excerpt | None = None
    """One that the reranker finds relevant now that the question is in its language."""


def search_further(gathered: Gathered, reading: Reading, *, translates: bool) -> Further:
    """Have the model word new searches, and make them. Its notes stay as they are."""
    notes, further = reading.text, Further()
    if reading.quoted:
        reading.add("That does not", "answer it yet.")
    reading.add("I will search again,", "with the words that such a document would use.")
    if found := _search(gathered, reading, "Next search:"):
        further.hits += _first_unread(gathered, filter(found.is_strong, found.hits[:2]))
    for code in other_languages(gathered) if translates else ():
        if found := _search(gathered, reading, f"In {NAMES[code]}:"):
            # The first search could not see into this language at all, so its best is read even if it is weak.
            further.hits += _first_unread(gathered, filter(found.is_related, found.hits[:2]))
            best = scored(found, gathered.job.models)[:1]
            if best and (best[0].relevance or 0) > 0 and best[0] not in reading.quoted:
                further.sentence = best[0]
    reading.text = notes
    return further


def _search(gathered: Gathered, reading: Reading, lead: str) -> Results | None:
    """Search for what the model writes after the lead, unless that has been tried."""
    query = reading.line(lead, longest=20).strip('"')
    tried = {squeezed(earlier) for results in gathered.results for earlier in results.queries}
    if not squeezed(query) or squeezed(query) in tried:
        return None
    return gathered.search(query, gathered.sides if gathered.limit else {})


def _first_unread(gathered: Gathered, hits: Iterable[Hit]) -> list[Hit]:
    return [hit for hit in hits if not context.is_among(hit, gathered.to_read)][:1]


def other_languages(gathered: Gathered) -> list[str]:
    if gathered.job.models.is_multilingual:
        return []
    sources = gathered.job.sources
    counts = Counter(sources[document].language for document in (gathered.named if gathered.limit else sources))
    del counts[gathered.results[0].language]
    return [code for code, _ in counts.most_common(_OTHER_LANGUAGES)]
