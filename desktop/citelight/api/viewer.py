"""Open a citation at its place in the source."""

import threading
from dataclasses import dataclass
from typing import Any

from citelight.answering.answer import Quote
from citelight.errors import CitelightError
from citelight.folders import printable
from citelight.indexing import reader
from citelight.language.sentences import Span
from citelight.library.documents import Source
from citelight.library.files import File, Stamp
from citelight.library.store import Library
from citelight.process import Child, Remote
from citelight.reading.blocks import Block
from citelight.reading.cloud import is_placeholder
from citelight.reading.page import Box, Picture, characters_of

_PART = 30_000
"""Characters of a document without pages that are shown at a time."""


class SourceGoneError(CitelightError):
    """The cited version of a document can no longer be shown."""


@dataclass(frozen=True)
class PdfPlace:
    source: Source
    sizes: list[tuple[float, float]]
    page: int
    highlights: list[Box]


@dataclass(frozen=True)
class TextPlace:
    source: Source
    blocks: list[Block]
    part: int
    parts: int
    highlight: Span


Place = PdfPlace | TextPlace


class Viewer:
    def __init__(self, library: Library, stop: threading.Event) -> None:
        self._library, self._stop = library, stop
        self._child = Child()  # PDFium is not thread-safe, and a page can crash it

    def at_quote(self, quote: Quote) -> Place:
        sources = self._library.documents.sources_with(quote.digest)
        if not sources:
            raise SourceGoneError("This document has changed or was removed since the answer was written.")
        source = min(
            sources, key=lambda s: (s.pages is not None and not _is_current(s), printable(s.path) != quote.document)
        )
        blocks = self._library.documents.blocks(source.document, quote.start, quote.end)
        if self._library.documents.text(source.document, quote.start, quote.end) != quote.text:
            raise SourceGoneError("This document has been read again since the answer was written.")
        if quote.page is None:
            return self.text_part(source, blocks[0].start // _PART + 1, (quote.start, quote.end))
        return self._pdf(source, quote.page, characters_of(blocks, quote.start, quote.end))

    def at_start(self, file: File) -> Place:
        sources = [s for s in self._library.documents.sources_of(file.document or 0) if s.path == file.path]
        if not sources:
            raise SourceGoneError(file.reason or "This document has not been read yet.")
        return self._pdf(sources[0], 1, []) if sources[0].pages else self.text_part(sources[0], 1, (0, 0))

    def text_part(self, source: Source, part: int, highlight: Span) -> TextPlace:
        documents = self._library.documents
        start, end = (part - 1) * _PART, part * _PART
        blocks = documents.blocks(source.document, start, max(end, highlight[1] if highlight[0] < end + _PART else 0))
        parts = max(documents.length(source.document) - 1, 0) // _PART + 1
        return TextPlace(source, blocks, part, parts, highlight)

    def picture(self, source: Source, page: int, width: int) -> Picture:
        _require_current(source)
        picture: Picture = self._call("render", source.path, page, width)
        return picture

    def close(self) -> None:
        self._child.close()

    def _pdf(self, source: Source, page: int, characters: list[range]) -> PdfPlace:
        _require_current(source)
        sizes = self._call("page_sizes", source.path)
        boxes = self._call("boxes_of", source.path, page, characters)
        return PdfPlace(source, sizes, page, boxes)

    def _call(self, name: str, *arguments: object) -> Any:
        return reader.guarded(self._child, Remote("citelight.reading.pdf_page", name), *arguments, stop=self._stop)


def _is_current(source: Source) -> bool:
    try:
        about = source.path.stat()
        return not is_placeholder(about) and (
            Stamp.of(about) == source.stamp or reader.digest(source.path) == source.digest
        )
    except OSError:
        return False


def _require_current(source: Source) -> None:
    """A page is drawn from the file itself, which must still be the one that was read."""
    if not _is_current(source):
        raise SourceGoneError("The file has changed since it was read, or is no longer here.")
