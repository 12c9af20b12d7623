"""Suggest questions to start with, drawn from a collection's own documents."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from citelight.app import samples
from citelight.domain.blocks import Kind
from citelight.domain.documents import Source
from citelight.domain.library import Collection
from citelight.domain.query import Field, Operation, Query, Select
from citelight.domain.request import Calculate, Request, Summarise
from citelight.storage.library import Library
from citelight.system.paths import printable
from citelight.system.translation import tr

_COUNT = 3
_NUMBERING = re.compile(r"(?i)^((item|section|article|part|chapter|clause) )?([\dIVX]+[a-z]?[.:)]?)+\s+[-–—]?\s*")
_SAYS_NOTHING = re.compile(
    r"(?i)contents|introduction|overview|summary|abstract|index|appendix|references|general|other|notes?\b|page"
    r"|signatures?|definitions|conclusions?|background|[\d?!:]"
)
_LEAST_BODY = 120
_SMALL_SHEET = 500
"""A sheet with more passages than this would take too long to load."""


class Suggestion(NamedTuple):
    question: str
    documents: tuple[str, ...] = ()
    request: Request | None = None


def suggestions(library: Library, collection: Collection) -> list[Suggestion]:
    """Return a few questions about the documents that were changed last, taking one from each in turn."""
    if collection.name == samples.NAME and collection.files == samples.count():
        return [Suggestion(question) for question in samples.QUESTIONS]
    each = [
        [
            Suggestion(text, (printable(source.path),), request)
            for text, request in islice(_questions(library, source), _COUNT)
        ]
        for source in library.documents.newest(collection.id, _COUNT)
    ]
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*each)))))[:_COUNT]


def _sum_in(library: Library, source: Source) -> Iterator[tuple[str, Request]]:
    """Offer the sum of the last column of money."""
    from citelight.tasks.calculate.grids import grids_of

    for grid in grids_of(library, source)[:1] if source.passages <= _SMALL_SHEET else ():
        for column in [c for c in grid.columns if c.kind == "number" and c.quantities.is_money][-1:]:
            query = Query(grid.id, Select((Operation("sum", (Field(column.name),)),)))
            yield tr("What is the total {column} in {name}?", column=column.name, name=source.name), Calculate(query)


def _questions(library: Library, source: Source) -> Iterator[tuple[str, Request]]:
    records = [block for block in library.layout.blocks(source.document, 0, 2000) if block.kind is Kind.RECORD]
    if records:
        yield from _sum_in(library, source)
    headings = [] if records else library.layout.headings(source.document)[1:]  # the first is its title
    bodies = {_NUMBERING.sub("", this.text).strip(" ."): after.start - this.end for this, after in pairwise(headings)}
    topics = [
        topic
        for topic, length in bodies.items()
        if length >= _LEAST_BODY and 3 < len(topic) < 40 and not _SAYS_NOTHING.search(topic)
    ]
    for topic in sorted(topics, key=lambda topic: -bodies[topic])[: _COUNT - 1]:
        yield (
            tr("Summarise the section “{heading}” of {name}", heading=topic, name=source.name),
            Summarise(section=topic),
        )
    yield tr("Summarise {name}", name=source.name), Summarise()
