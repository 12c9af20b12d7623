"""Search again when the quotes settle nothing: for a name just learnt, in other words, or in another language."""

from collections import Counter
from collections.abc import Iterator

import regex

from citelight.generation import context
from citelight.generation.reading import Reading
from citelight.language.detect import NAMES
from citelight.language.terms import content_terms, squeezed
from citelight.library.documents import Source
from citelight.search.hit import Hit
from citelight.tasks.lookup.gathering import Gathered

_OTHER_LANGUAGES = 2
_MOST_LEADS = 20
_MOST_CALLED = 2
"""A name that more documents are called by is a kind of document, such as Agreement, and leads to none."""
_TITLE = 80
_NOTHING = "nothing"
_PROPER_NAME = regex.compile(r"\p{Lu}[\w-]+(?: \p{Lu}[\w-]+)*")


def further_hits(gathered: Gathered, reading: Reading, *, translates: bool) -> list[Hit]:
    """Return the best passage of each new search, if it has not been read. The model's notes stay as they are."""
    notes = reading.text
    if reading.quoted:
        reading.add("That does not", "answer it yet.")
    hits = list(_for_a_name(gathered, reading)) or list(_in_other_words(gathered, reading, translates))
    reading.text = notes
    return hits


def _for_a_name(gathered: Gathered, reading: Reading) -> Iterator[Hit]:
    """This is the only way past the names in the question, and it stays inside the user's scope."""
    leads = _leads(gathered, reading.question)
    if not leads:
        return
    name = reading.choose("To answer it, I need the file on", {name: name for name in (*leads, _NOTHING)})
    if name in leads:
        hits = gathered.search(f"{name}: {reading.question}", [name]).hits
        yield from [hit for hit in hits if hit.source.document in leads[name]][:1]


def _leads(gathered: Gathered, question: str) -> dict[str, set[int]]:
    """Return the new names in what was read that an unread document is called by, each with those documents."""
    job = gathered.job
    read = {hit.source.document for hit in gathered.to_read}
    leads = {}
    for name in dict.fromkeys(_PROPER_NAME.findall("\n".join(hit.passage.text for hit in gathered.to_read))):
        terms = content_terms(name, "en")
        if terms and squeezed(name) not in squeezed(question):
            holders = {*job.library.passages.holding_all(terms, job.sources), *job.sources.by_name.get(terms[0], ())}
            called = {document for document in holders if _is_called(job.sources[document], name)}
            if 0 < len(called) <= _MOST_CALLED and called.isdisjoint(read):
                leads[name] = called
    return dict(list(leads.items())[:_MOST_LEADS])


def _is_called(source: Source, name: str) -> bool:
    title = source.opening.partition("\n")[0][:_TITLE]
    return bool(regex.search(rf"\b{regex.escape(name)}\b", f"{source.title_in_folder}\n{title}"))


def _in_other_words(gathered: Gathered, reading: Reading, translates: bool) -> Iterator[Hit]:
    tried = {squeezed(query) for results in gathered.results for query in results.queries}
    reading.add("I will search again,", "with the words that such a document would use.")
    leads = ["Next search:", *(f"In {NAMES[code]}:" for code in _other_languages(gathered) if translates)]
    for lead in leads:
        query = reading.line(lead, longest=20).strip('"')
        if squeezed(query) and squeezed(query) not in tried:
            tried.add(squeezed(query))
            found = gathered.search(query, gathered.limit)
            strong = filter(found.is_strong, found.hits[:2])
            yield from [hit for hit in strong if not context.is_among(hit, gathered.to_read)][:1]


def _other_languages(gathered: Gathered) -> list[str]:
    if gathered.job.models.is_multilingual:
        return []
    sources = gathered.job.sources
    counts = Counter(sources[document].language for document in (gathered.named if gathered.limit else sources))
    del counts[gathered.results[0].language]
    return [code for code, _ in counts.most_common(_OTHER_LANGUAGES)]
