"""Find every document that has a word or phrase, in any of its grammatical forms."""

import itertools
from collections.abc import Sequence

from citelight.domain.answer import Quote
from citelight.domain.documents import Source
from citelight.storage.library import Library
from citelight.text.terms import squeezed, terms, words


def mentions(library: Library, phrase: str, sources: Sequence[Source]) -> dict[int, Quote]:
    """Return each document's first mention."""
    by_language = itertools.groupby(sorted(sources, key=lambda source: source.language), lambda source: source.language)
    return {
        d: quote for language, own in by_language for d, quote in _found(library, phrase, language, list(own)).items()
    }


def _sequence(text: str, language: str) -> str:
    return f" {' '.join(term for word in words(text) for term in terms(word, language))} "


def _found(library: Library, phrase: str, language: str, sources: list[Source]) -> dict[int, Quote]:
    wanted, unspaced = (
        _sequence(phrase, language),
        squeezed(phrase) if len(terms(phrase, language)) > len(words(phrase)) else "",
    )
    by_document = {source.document: source for source in sources}
    found: dict[int, Quote] = {}
    for document, ids in library.passages.holding_all(wanted.split(), by_document).items():
        passages = (passage for id_ in ids for passage in library.passages.get([id_]).values())
        quotes = (Quote.of(by_document[document], passage, span) for passage in passages for span in passage.sentences)
        for quote in quotes:
            if wanted in _sequence(quote.text, language) or (
                not unspaced.isascii() and unspaced in squeezed(quote.text)
            ):
                found[document] = quote
                break
    return found
