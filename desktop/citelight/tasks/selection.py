"""Pick documents by what they are called."""

from collections.abc import Iterable
from pathlib import Path

from citelight.domain.documents import Source
from citelight.domain.filtering import name_order
from citelight.retrieval.named_documents import named_in
from citelight.retrieval.sources import NAME_PART, Sources
from citelight.text.terms import content_terms, terms

_TITLE = 200
"""Characters at the start of a document that say what it is."""


def is_called(words: str, path: Path, source: Source | None) -> bool:
    """Return whether all these words are in the file's name, folders or title, in any grammatical form."""
    language = source.language if source else "en"
    names = " ".join([*(source.folders if source else ()), path.parent.name, path.name])
    known = f"{names} {' '.join(NAME_PART.findall(names))} {source.opening[:_TITLE] if source else ''}"
    return set(terms(known, language)).issuperset(content_terms(words, language))


def documents_called(sources: Sources, words: str) -> list[Source]:
    """Return the documents with exactly this file name, or else with all of these words, or else with most of them."""
    found = [source for source in sources.values() if source.name.casefold() == words.casefold()]
    found = found or [source for source in sources.values() if is_called(words, source.path, source)]
    return by_name(found or (sources[document] for document in named_in(words, sources).best))


def by_name(sources: Iterable[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: name_order(source.name))
