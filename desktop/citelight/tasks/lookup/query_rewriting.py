"""Search again when the quotes settle nothing: in other words, or in another language."""

from collections import Counter
from collections.abc import Iterator

from citelight.generation import context
from citelight.generation.reading import Reading
from citelight.retrieval.hit import Hit
from citelight.tasks.gather import Gathered
from citelight.text.language import NAMES
from citelight.text.terms import squeezed

_OTHER_LANGUAGES = 2


def further_hits(gathered: Gathered, reading: Reading, *, translates: bool) -> list[Hit]:
    """Return the best passage of each new search, if it has not been read. The model's notes stay as they are."""
    notes = reading.text
    if reading.quoted:
        reading.add("That does not", "answer it yet.")
    hits = list(_in_other_words(gathered, reading, translates))
    reading.text = notes
    return hits


def _in_other_words(gathered: Gathered, reading: Reading, translates: bool) -> Iterator[Hit]:
    tried = {squeezed(query) for results in gathered.results for query in results.queries}
    reading.add("I will search again,", "with the words that such a document would use.")
    leads = ["Next search:", *(f"In {NAMES[code]}:" for code in other_languages(gathered) if translates)]
    for lead in leads:
        query = reading.line(lead, longest=20).strip('"')
        if squeezed(query) and squeezed(query) not in tried:
            tried.add(squeezed(query))
            found = gathered.search(query, gathered.sides if gathered.limit else {})
            # The first search could not see into another language at all, so its best is read even if it is weak.
            worthy = filter(found.is_strong if lead == leads[0] else found.is_related, found.hits[:2])
            yield from [hit for hit in worthy if not context.is_among(hit, gathered.to_read)][:1]


def other_languages(gathered: Gathered) -> list[str]:
    if gathered.job.models.is_multilingual:
        return []
    sources = gathered.job.sources
    counts = Counter(sources[document].language for document in (gathered.named if gathered.limit else sources))
    del counts[gathered.results[0].language]
    return [code for code, _ in counts.most_common(_OTHER_LANGUAGES)]
