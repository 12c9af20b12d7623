"""Find every document that has a word or phrase, in any of its grammatical forms."""

from collections.abc import Sequence

from citelight.domain.answer import Quote
from citelight.domain.documents import Source
from citelight.storage.library import Library
from citelight.text.terms import squeezed, terms, words


def mentions(library: Library, phrase: str, sources: Sequence[Source]) -> dict[int, Quote]:
    """Return the first sentence with the phrase in each document that has it."""
    found: dict[int, Quote] = {}
    for language in sorted({source.language for source in sources}):
        found |= _found(library, phrase, language, [source for source in sources if source.language == language])
    return found


def _sequence(text: str, language: str) -> str:
    """Return the text's terms with a space on either side of each, so that only whole terms match."""
    return f" {' '.join(term for word in words(text) for term in terms(word, language))} "


def _found(library: Library, phrase: str, language: str, sources: list[Source]) -> dict[int, Quote]:
    wanted = _sequence(phrase, language)
    # In a script without spaces, such as Chinese, a phrase may stand inside a longer run of characters.
    is_unspaced = len(terms(phrase, language)) > len(words(phrase)) and not squeezed(phrase).isascii()

    def has_phrase(quote: Quote) -> bool:
        return wanted in _sequence(quote.text, language) or (is_unspaced and squeezed(phrase) in squeezed(quote.text))

    by_document = {source.document: source for source in sources}
    found: dict[int, Quote] = {}
    for document, ids in library.passages.holding_all(wanted.split(), by_document).items():
        passages = (passage for id_ in ids for passage in library.passages.get([id_]).values())
        quotes = (Quote.of(by_document[document], passage, span) for passage in passages for span in passage.sentences)
        if first := next(filter(has_phrase, quotes), None):
            found[document] = first
    return found
