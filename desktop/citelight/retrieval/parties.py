"""Find the documents that belong to a name: a party, a folder, or the document's own."""

import itertools

import regex

from citelight.retrieval.named_documents import named_in
from citelight.retrieval.sources import Sources
from citelight.storage.library import Library
from citelight.text.terms import content_terms

_SAMPLED = 8
"""Passages in which to see how a word is written."""


def documents_about(library: Library, sources: Sources, name: str) -> Sources:
    """Return the documents with the name's rarest word in their path or text, and as many of its others as any has.

    There are none unless some word of it is in a path, or is written as a proper name in a text.
    """
    if name not in sources.by_party:
        sources.by_party[name] = _documents_about(library, sources, name)
    return sources.by_party[name]


def _documents_about(library: Library, sources: Sources, name: str) -> Sources:
    words = [word for word in name.split() if _is_name(library, sources, word)]
    holders = sorted(filter(None, (_holding(library, sources, word) for word in words)), key=len)
    found = holders[0] if holders else set()
    for documents in holders[1:]:
        found = found & documents or found
    # A path can spell a name in other ways than a text does: a date in figures, or words run together.
    named = named_in(name, sources)
    if named.best and not any(map(str.isalpha, named.rest)):
        found |= named.best
    return sources.only(sorted(found))


def is_mentioned(library: Library, sources: Sources, name: str) -> bool:
    """Return whether any word of the name is in any document's path or text."""
    return any(_holding(library, sources, word) for word in name.split())


def _spellings(sources: Sources, word: str) -> set[tuple[str, ...]]:
    return {tuple(content_terms(word, language)) for language in sources.languages} - {()}


def _is_name(library: Library, sources: Sources, word: str) -> bool:
    """Return whether the word is in a path, or is written as a proper name.

    A common word limits nothing, since the document that answers may use another.
    """
    spellings = _spellings(sources, word)
    if any(terms[0] in sources.by_name for terms in spellings):
        return True
    for terms in () if word.islower() else spellings:
        ids = itertools.chain.from_iterable(library.passages.holding_all(terms, sources).values())
        texts = (passage.text for passage in library.passages.get(itertools.islice(ids, _SAMPLED)).values())
        words = {found for text in texts for found in regex.findall(r"\p{L}+", text)}
        written = [found for found in words if terms[:1] in _spellings(sources, found)]
        if written and not any(map(str.islower, written)):
            return True
    return False


def _holding(library: Library, sources: Sources, word: str) -> set[int]:
    found: set[int] = set()
    for terms in _spellings(sources, word):
        found.update(library.passages.holding_all(terms, sources), sources.by_name.get(terms[0], ()))
    return found
