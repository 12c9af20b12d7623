"""Notice when a question points at a place: a page, or a numbered table, figure or section."""

import regex

from citelight.retrieval.sources import Sources
from citelight.storage.library import Library
from citelight.text.terms import terms

_PAGE = regex.compile(
    r"\b(?:(?:page|p\.|slide|seite|página) ?(?P<number>\d{1,5})"
    r"|(?:(?P<last>last|final)|first|front|cover|title) (?:page|slide))\b",
    regex.IGNORECASE,
)
_LABEL = regex.compile(
    r"\b(?i:table|figure|chart|appendix|annex|exhibit|schedule|section|chapter|clause|article|tabelle|abbildung|anhang"
    r"|tabla|figura|anexo) (?:\d+(?:\.\d+)*|\p{Lu})(?!\w|\.\d)"
)
_MOST_DOCUMENTS = 3
"""Among more, a page number alone points nowhere."""
_MOST_PLACES = 4
_MENTIONS = 50


def referenced_passages(library: Library, question: str, sources: Sources) -> set[int]:
    """Return the passages on a page that the question names, and those that a label in it captions or heads."""
    found: set[int] = set()
    for page in list(_PAGE.finditer(question))[:_MOST_PLACES] if len(sources) <= _MOST_DOCUMENTS else ():
        for source in sources.values():
            number = source.pages if page["last"] else int(page["number"] or 1)
            found.update(library.passages.on_page(source.document, number or 0))
    for label in _LABEL.findall(question)[:_MOST_PLACES]:
        phrases = sorted({" ".join(terms(label, language)) for language in sources.languages})
        begins = regex.compile(
            rf"^{regex.escape(label)}(?!\w|\.\d| (?-i:\p{{Ll}}))", regex.IGNORECASE | regex.MULTILINE
        )
        mentions = library.passages.get(id_ for id_, _ in library.passages.matching([phrases], sources, _MENTIONS))
        found.update([id_ for id_, passage in mentions.items() if begins.search(passage.text)][:_MOST_PLACES])
    return found
