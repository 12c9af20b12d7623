"""Open a citation at its place in the source."""

import functools
import itertools
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, TypeVarTuple

from citelight.app import page_selection
from citelight.domain.answer import Quote
from citelight.domain.blocks import Block, Box, Picture, Span
from citelight.domain.documents import Source
from citelight.domain.files import File, Stamp
from citelight.indexing import reader
from citelight.readers import page_process
from citelight.readers.geometry import characters_of, named, patches_of, turned
from citelight.readers.original import Address
from citelight.storage.blocks import Stretch
from citelight.storage.library import Library
from citelight.system.cloud import is_placeholder
from citelight.system.errors import CitelightError, LockedError
from citelight.system.paths import printable
from citelight.system.process import Child
from citelight.system.translation import tr

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_PART = 30_000
"""A document without pages is shown this many characters at a time."""
MOST_MATCHES = 1000
_GONE = tr("This document has changed or was removed since the answer was written.")
_READ_AGAIN = tr("This document has been read again since the answer was written, and these words have changed.")


class SourceGoneError(CitelightError):
    """The cited version of a document can no longer be shown."""


@dataclass(frozen=True)
class PagePlace:
    """A place in a document with pages. Sizes and highlights are those of the pages once turned upright."""

    source: Source
    member: tuple[int, ...]
    sizes: list[tuple[float, float]]
    page: int
    highlights: list[Box]
    turns: Mapping[int, int]
    others: Mapping[int, list[Box]] = field(default_factory=dict)
    """Further highlights, by page."""


@dataclass(frozen=True)
class TextPlace:
    source: Source
    blocks: list[Block]
    part: int
    parts: int
    highlight: Span
    captions: Mapping[int, str] = field(default_factory=dict)
    """What to say above the block that starts at an offset."""
    is_locked: bool = False
    """Its pages cannot be drawn without its password."""
    count: int = 1
    """How many parts the blocks are of, from `part` on."""
    others: tuple[Span, ...] = ()
    """Further highlights."""

    def part_at(self, offset: int) -> int:
        return max(offset // _PART + 1, self.part)


@dataclass(frozen=True)
class GridPlace:
    source: Source
    sheets: list[Stretch]
    sheet: Stretch
    highlights: frozenset[int]
    """These are row numbers."""


Place = PagePlace | TextPlace | GridPlace


class Viewer:
    def __init__(self, library: Library, stop: threading.Event) -> None:
        self._library, self._layout, self._stop = library, library.layout, stop
        self._child = Child()  # PDFium is not thread-safe, and a page can crash it
        self._words_on = functools.lru_cache(maxsize=8)(self._find_words)

    def at_quote(self, quote: Quote) -> Place:
        if not (sources := self._library.documents.sources_with(quote.digest)):
            raise SourceGoneError(_GONE)
        source = min(
            sources, key=lambda s: (quote.page is not None and not _is_current(s), printable(s.path) != quote.document)
        )
        span = self._span_of(quote, source)
        place = self.at(source, span)
        if isinstance(place, GridPlace) and quote.rows:
            return replace(place, highlights=frozenset(n for first, last in quote.rows for n in range(first, last + 1)))
        others = self._other_rows(quote, source, span[0])
        if isinstance(place, PagePlace) and others:
            return replace(place, others=self._boxes_by_page(place, others))
        return replace(place, others=others) if isinstance(place, TextPlace) else place

    def at_start(self, file: File) -> Place:
        sources = [s for s in self._library.documents.sources_of(file.document or 0) if s.path == file.path]
        if not sources:
            raise SourceGoneError(file.reason or tr("This document has not been read yet."))
        return self.at(sources[0], (0, 0))

    def text_part(self, source: Source, part: int, highlight: Span, is_locked: bool, count: int = 1) -> TextPlace:
        start, end = (part - 1) * _PART, (part + count - 1) * _PART
        blocks = self._layout.blocks(source.document, start, max(end, highlight[1] if highlight[0] < end else 0))
        stretches = self._stretches(source)
        captions = {
            block.start: named([block.page], are_slides=_holding(stretches, block.start).part.look == "slides")
            for before, block in zip([None, *blocks], blocks, strict=False)
            if block.page and (before is None or before.page != block.page)
        }
        parts = (stretches[-1].end - 1) // _PART + 1
        return TextPlace(source, blocks, part, parts, highlight, captions, is_locked, count)

    def other_part(self, place: TextPlace, part: int, count: int = 1) -> TextPlace:
        return replace(self.text_part(place.source, part, place.highlight, place.is_locked, count), others=place.others)

    def find(self, source: Source, typed: str) -> list[Span]:
        """Return the spans that match the typed words, in any letter case and with any kind of space, quote or dash."""
        alike = {c: f"[{kind}]" for kind in ("'’‘", '"“”„', "-‐‑–—") for c in kind}
        words = ("".join(alike.get(c) or re.escape(c) for c in word) for word in typed.split())
        wanted = re.compile(r"\s+".join(words) or "(?!)", re.IGNORECASE)
        texts = self._layout.texts(source.document)
        spans = ((start + m.start(), start + m.end()) for start, text in texts for m in wanted.finditer(text))
        return list(itertools.islice(spans, MOST_MATCHES))

    def select(
        self, place: PagePlace, first: page_selection.Point, last: page_selection.Point
    ) -> page_selection.Selection:
        return page_selection.between(
            first,
            last,
            lambda page: self._words_on(place.source, place.member, page, place.turns.get(page, 0)),
            functools.partial(self._layout.text, place.source.document),
        )

    def rows(self, place: GridPlace, numbers: range) -> list[Block]:
        return self._layout.rows(place.source.document, place.sheet, numbers)

    def picture(self, place: PagePlace, page: int, size: tuple[int, int]) -> Picture:
        return self._call(page_process.render, place.source, place.member, page, size, place.turns.get(page, 0))

    def close(self) -> None:
        self._child.close()

    def _find_words(
        self, source: Source, member: tuple[int, ...], page: int, quarters: int
    ) -> list[page_selection.Word]:
        own = (s for s in self._stretches(source) if s.part.member == member and s.part.look == "pages")
        extents = (self._layout.page_span(source.document, stretch, page) for stretch in own)
        blocks = (block for extent in extents for block in self._layout.blocks(source.document, *extent))
        spans = [([block], span) for block in blocks for span in page_selection.spans_of_words(block)]
        groups = [characters_of(block, *span) for block, span in spans]
        printed = self._call(page_process.boxes_of, source, member, page, groups) if any(groups) else [[]] * len(groups)
        words = (
            page_selection.Word(span, [turned(box, quarters) for box in (*patches_of(block, *span), *boxes)])
            for (block, span), boxes in zip(spans, printed, strict=True)
        )
        return [word for word in words if word.boxes]

    def _span_of(self, quote: Quote, source: Source) -> Span:
        """Return where a quote's words are now, since the same file may have been read again and given other text.

        Elsewhere than at their offset, they count only if they stand once on the quote's page or below its heading.
        """
        document = source.document
        if self._layout.text(document, quote.start, quote.end) == quote.text:
            return quote.start, quote.end
        words = re.compile(r"\s+".join(map(re.escape, quote.text.split())))
        matches = itertools.islice(words.finditer(self._layout.text(document)), MOST_MATCHES)
        spans = [match.span() for match in matches if self._fits(quote, source, match.start())]
        if quote.heading and not quote.page:
            below = [passage for passage in self._library.passages.of(document) if passage.heading == quote.heading]
            spans = [span for span in spans if any(passage.start <= span[0] < passage.end for passage in below)]
        if len(spans) != 1:
            raise SourceGoneError(_READ_AGAIN)
        return spans[0]

    def _fits(self, quote: Quote, source: Source, start: int) -> bool:
        """Return whether an offset is on the page, and in the sheet or attachment, that a quote names."""
        part = _holding(self._stretches(source), start).part
        page = self._layout.blocks(source.document, start, start + 1)[0].page
        return quote.place.startswith(part.name) and quote.page in (None, page)

    def _other_rows(self, quote: Quote, source: Source, start: int) -> tuple[Span, ...]:
        """Return a quote's further spans, unless the text has changed so that they are no longer whole rows."""
        others = tuple((start + low, start + high) for low, high in quote.others)
        blocks = self._layout.blocks(source.document, start, others[-1][1]) if others else ()
        return others if {(block.start, block.end) for block in blocks}.issuperset(others) else ()

    def _stretches(self, source: Source) -> list[Stretch]:
        if not (stretches := self._layout.stretches(source.document)):
            raise SourceGoneError(_GONE)
        return stretches

    def at(self, source: Source, span: Span) -> Place:
        stretches = self._stretches(source)
        stretch = _holding(stretches, span[0])
        blocks = self._layout.blocks(source.document, *span)
        if stretch.part.look == "grid":
            sheets = [s for s in stretches if s.part.look == "grid" and s.part.member == stretch.part.member]
            return GridPlace(source, sheets, stretch, frozenset(block.row.number for block in blocks if block.row))
        try:
            if stretch.part.look == "pages":
                return self._pages(source, stretch.part.member, blocks, span)
        except LockedError:
            return self.text_part(source, span[0] // _PART + 1, span, True)
        return self.text_part(source, span[0] // _PART + 1, span, False)

    def _pages(self, source: Source, member: tuple[int, ...], blocks: list[Block], span: Span) -> PagePlace:
        page = (blocks[0].page or 1) if blocks else 1
        turns = self._library.scans.turns(source.digest, member)
        sizes = self._call(page_process.page_sizes, source, member)
        sizes = [size[::-1] if turns.get(number, 0) % 2 else size for number, size in enumerate(sizes, 1)]
        place = PagePlace(source, member, sizes, page, [], turns)
        return replace(place, highlights=self._boxes(place, page, blocks, [span]))

    def _boxes_by_page(self, place: PagePlace, spans: Sequence[Span]) -> dict[int, list[Box]]:
        blocks = self._layout.blocks(place.source.document, spans[0][0], spans[-1][1])
        pages = ((page, list(own)) for page, own in itertools.groupby(blocks, lambda block: block.page))
        return {page: self._boxes(place, page, own, spans) for page, own in pages if page}

    def _boxes(self, place: PagePlace, page: int, blocks: list[Block], spans: Sequence[Span]) -> list[Box]:
        boxes = [box for span in spans for box in patches_of(blocks, *span)]
        if groups := list(filter(None, (characters_of(blocks, *span) for span in spans))):
            boxes += itertools.chain.from_iterable(
                self._call(page_process.boxes_of, place.source, place.member, page, groups)
            )
        return [turned(box, place.turns.get(page, 0)) for box in boxes]

    def _call(
        self,
        function: Callable[[Address, *Arguments], T],
        source: Source,
        member: tuple[int, ...],
        *arguments: *Arguments,
    ) -> T:
        """Call a function on the original file in the child process, if it is still the file that was read."""
        if not _is_current(source):
            raise SourceGoneError(tr("The file has changed since it was read, or is no longer here."))
        address = Address(source.path, member, self._library.passwords.get(source.digest, ()))
        return reader.guarded(self._child, function, address, *arguments, stop=self._stop)


def _holding(stretches: list[Stretch], offset: int) -> Stretch:
    return next(stretch for stretch in reversed(stretches) if stretch.start <= offset)


def _is_current(source: Source) -> bool:
    try:
        about = source.path.stat()
        return not is_placeholder(about) and (
            Stamp.of(about) == source.stamp or reader.digest(source.path) == source.digest
        )
    except OSError:
        return False
