"""Follow a name in a quote to the document that is called by it, for a question that needs two steps."""

from dataclasses import dataclass

import regex

from citelight.domain.documents import Source
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.hit import Hit
from citelight.retrieval.parties import documents_about
from citelight.tasks.gather import Gathered
from citelight.text.dates import month_number
from citelight.text.terms import content_terms

_MOST_NAMES = 20
_MOST_CALLED = 2
"""A name that more documents are called by is a kind of document, such as Agreement, and leads to none."""
_LONGEST_TITLE = 80
_SETTLED, _SURE = 0.5, 0.9
_PROPER_NAME = regex.compile(r"\p{Lu}[\w-]+(?: (?:\p{Lu}\. |& )?\p{Lu}[\w-]+)*")


@dataclass(frozen=True)
class Link:
    name: str
    hit: Hit
    """The passage that suits the question best, of all the documents that were named."""


def link_from(gathered: Gathered, quote: Excerpt, question: str, odds: float) -> Link | None:
    """Return the document that a name in the quote leads to. This may pass the question's names, but not its scope.

    `odds` are those that the quote answers the question. The lower they are, the fainter a name may be: a full title,
    a name that few documents mention, or any name near the quote.
    """
    is_settled = odds >= _SETTLED
    names = _documents_named(gathered, quote.text, quote.hit.source, in_full=is_settled)
    if not (names or is_settled):
        names = _documents_named(gathered, quote.hit.passage.text, quote.hit.source, in_full=False)
    if not (names or gathered.limit) and odds < _SURE:
        names = _documents_mentioning(gathered, quote, question)
    hits = gathered.search(question, names).hits if names else []
    return next((Link(name, hit) for hit in hits for name in names if hit.source.document in names[name]), None)


def _names_in(text: str) -> list[str]:
    """Return the proper names but for months, by which many a file is called."""
    return [name for name in dict.fromkeys(_PROPER_NAME.findall(text)) if not month_number(name)][:_MOST_NAMES]


def _documents_named(gathered: Gathered, text: str, own: Source, *, in_full: bool) -> dict[str, set[int]]:
    library, sources = gathered.job.library, gathered.job.sources
    found = {}
    for name in _names_in(text):
        terms = content_terms(name, "en")
        if not terms or _is_called(own, name):
            continue
        holders = {*library.passages.holding_all(terms, sources), *sources.by_name.get(terms[0], ())}
        called = {document for document in holders if _is_called(sources[document], name)}
        exactly = {document for document in called if name in _titles(sources[document])}
        if in_full and " " not in name:
            called = exactly
        if 0 < len(exactly or called) <= _MOST_CALLED:
            found[name] = exactly or called
    return found


def _documents_mentioning(gathered: Gathered, quote: Excerpt, question: str) -> dict[str, set[int]]:
    found = {}
    for name in _names_in(quote.text):
        others = set(documents_about(gathered.job.library, gathered.job.sources, name)) - {quote.hit.source.document}
        if 0 < len(others) <= _MOST_CALLED and name.casefold() not in question.casefold():
            found[name] = others
    return found


def _titles(source: Source) -> list[str]:
    """Return the parts of its path and of its first line, so that "Rusalka (opera)" is called Rusalka."""
    first_line = source.opening.partition("\n")[0][:_LONGEST_TITLE]
    return [part.strip() for part in regex.split(r"[,(:]", f"{source.title_in_folder},{first_line}")]


def _is_called(source: Source, name: str) -> bool:
    return any(regex.search(rf"\b{regex.escape(name)}\b", title) for title in _titles(source))
