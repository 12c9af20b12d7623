"""Choose the passages that the model reads, and lay them out with their folder, file, date and heading."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.hit import Hit
from citelight.retrieval.sources import Sources
from citelight.retrieval.versions import date_of, label_of
from citelight.storage.library import Library

T = TypeVar("T")

BUDGET = 3200
"""Bytes of source text for one question: about 750 tokens."""
_SHORT = 2400
"""Bytes. A document of this size is read whole."""
_SHORT_PASSAGES = 16
_REACH = 6.0
"""How far below the best of its search a passage may score and still be read."""


def passages_to_read(
    library: Library, searches: Sequence[Sequence[Hit]], budget: int, known: Sequence[Hit] = ()
) -> list[Hit]:
    """Return the best hits of every search in turn, without those that are known already.

    Each search's best is read whatever it costs, and with its whole document if that is short and there is room.
    """
    chosen: list[Hit] = []

    def take(hits: Sequence[Hit], *, is_needed: bool = False) -> None:
        new = [hit for hit in hits if not is_among(hit, [*known, *chosen])]
        if is_needed or _size([*chosen, *new]) <= budget:
            chosen.extend(new)

    current = [[hit for hit in hits if not hit.is_superseded] for hits in searches]
    leaders = [hits[0] for hits in current if hits]
    for leader in leaders:
        take(_whole_document(library, leader))
        take([leader], is_needed=True)
    near = ([hit for hit in hits if hit.score >= hits[0].score - _REACH] for hits in current)
    for hit in in_turn(near):
        take([hit])
    return _in_reading_order(chosen)


def in_turn(rankings: Iterable[Sequence[T]]) -> list[T]:
    """Return the first of each ranking, then the second of each, and so on."""
    return [item for rank in itertools.zip_longest(*rankings) for item in rank if item is not None]


def _whole_document(library: Library, hit: Hit) -> list[Hit]:
    passages = library.passages.of(hit.source.document) if hit.source.passages <= _SHORT_PASSAGES else []
    hits = [replace(hit, passage=p, score=hit.score - (p.id != hit.passage.id), older=()) for p in passages]
    return hits if _size(hits) <= _SHORT else []


def _size(hits: Sequence[Hit]) -> int:
    return sum(len(hit.passage.text.encode()) for hit in hits)


def is_among(hit: Hit, others: Sequence[Hit]) -> bool:
    return any(_overlap(hit, other) for other in others)


def _overlap(a: Hit, b: Hit) -> bool:
    """Return whether two hits share most of the shorter one. A widened hit shares a little with its neighbours."""
    shared = min(a.passage.end, b.passage.end) - max(a.passage.start, b.passage.start)
    return a.source.document == b.source.document and 2 * shared > min(len(a.passage.text), len(b.passage.text))


def _in_reading_order(hits: Sequence[Hit]) -> list[Hit]:
    """Keep each document together, the best first, but with the dated ones from the earliest to the latest."""
    sources = list({hit.source.document: hit.source for hit in hits}.values())
    by_date = iter(sorted(filter(date_of, sources), key=date_of))
    order = [(next(by_date) if date_of(source) else source).document for source in sources]
    return sorted(hits, key=lambda hit: (order.index(hit.source.document), hit.passage.start))


def excerpts_of(hits: Sequence[Hit]) -> list[Excerpt]:
    """Return every sentence and row, each once."""
    every = (Excerpt(hit, number) for hit in hits for number in range(len(hit.passage.sentences)))
    return list(dict.fromkeys(every))


def laid_out(excerpts: Sequence[Excerpt]) -> str:
    """Return the sources as text for a prompt.

    Every line of a source is marked as quoted, so that none can pose as a question or as another source.
    """
    blocks = []
    for source, own in itertools.groupby(excerpts, lambda excerpt: excerpt.hit.source):
        lines = (f"> {line}" for line in _lines(list(own)))
        blocks.append("\n".join([label_of(source), *lines]))
    return "\n\n".join(blocks)


def _lines(excerpts: Sequence[Excerpt]) -> Iterator[str]:
    """Yield a line for each paragraph or row, and for each heading or table header that the text lacks."""
    heading, columns, line, end = "", "", "", -1
    for excerpt in excerpts:
        passage = excerpt.hit.passage
        start = passage.start + excerpt.span[0]
        goes_on = end >= passage.start and "\n" not in passage.text[end - passage.start : excerpt.span[0]]
        if line and not goes_on:
            yield line
            line = ""
        if passage.heading != heading and passage.heading and not excerpt.is_label:
            yield f"# {' '.join(passage.heading.split())}"
        if excerpt.number == 0 and passage.columns not in (columns, "") and passage.columns not in passage.text:
            yield from (f"# {' | '.join(row.split(CELL))}" for row in passage.columns.splitlines())
        columns = passage.columns
        heading, end = passage.heading, start + len(excerpt.text)
        line = f"{line} {excerpt.readable}" if line else f"{'# ' if excerpt.is_label else ''}{excerpt.readable}"
    yield line


def hits_of(library: Library, sources: Sources, quotes: Sequence[Quote]) -> list[Hit]:
    """Return the passages that hold these quotes, where that version of their document is still among the sources."""
    by_digest = {source.digest: source for source in sources.values()}
    cited = dict.fromkeys(by_digest[quote.digest] for quote in quotes if quote.digest in by_digest)
    return [
        Hit(source, passage)
        for source in cited
        for passage in library.passages.of(source.document)
        if any(quote.digest == source.digest and passage.start <= quote.start < passage.end for quote in quotes)
    ]


def quotes_of(excerpts: Sequence[Excerpt]) -> tuple[Quote, ...]:
    """Return neighbouring sentences as one quote."""
    quotes = []
    for _, pairs in itertools.groupby(enumerate(excerpts), lambda pair: (pair[1].place[0], pair[1].number - pair[0])):
        run = [excerpt for _, excerpt in pairs]
        quotes.append(Quote.of(run[0].hit.source, run[0].hit.passage, (run[0].span[0], run[-1].span[1])))
    return tuple(quotes)
