"""What every reader produces: blocks of text, each with its place in the file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

from citelight.system import limits

CELL = "\t"
"""Stands between the cells of a table row, and nowhere else but in code."""

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\ufdd0\ufdd1]+")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    CODE = "code"
    HEADER_ROW = "header_row"
    ROW = "row"
    NAMES = "names"
    """The row of a sheet that names its columns."""
    RECORD = "record"
    """A row of a sheet: its filled cells, each after the name of its column."""
    MARGIN = "margin"
    """A running header or footer: part of the text, but not searched."""


ROWS = (Kind.HEADER_ROW, Kind.ROW)
_TOGETHER = {
    (Kind.HEADER_ROW, Kind.ROW),
    (Kind.ROW, Kind.ROW),
    (Kind.NAMES, Kind.RECORD),
    (Kind.RECORD, Kind.RECORD),
    (Kind.ITEM, Kind.ITEM),
}
Style = Literal["bold", "italic", "code", "raised"]


class Mark(NamedTuple):
    """Formatting, at offsets within the block."""

    start: int
    end: int
    style: Style


class Anchor(NamedTuple):
    """From `offset` in the block, `length` characters are the PDF page's own from `character` on."""

    offset: int
    character: int
    length: int


class Box(NamedTuple):
    """Fractions of the page as it is shown, from its top left corner, so good at any zoom."""

    left: float
    top: float
    right: float
    bottom: float


class Patch(NamedTuple):
    """Where characters of the block lie that are not a PDF page's own: scanned words, and what a form holds."""

    start: int
    end: int
    box: Box


Value = float | str | None
"""What a cell holds behind its display: a number, a date in ISO form, or None for text."""


class Row(NamedTuple):
    """A block's place in a sheet. The tuples have an entry for each filled cell."""

    number: int
    columns: tuple[int, ...]
    """From 0."""
    labels: tuple[int, ...]
    """How many characters of the cell's text are its column's name."""
    values: tuple[Value, ...]


class Part(NamedTuple):
    """A stretch of a document that is shown in one way: a sheet, an attachment, or all of it."""

    look: Literal["text", "pages", "slides", "grid"] = "text"
    name: str = ""
    member: tuple[int, ...] = ()
    """Which attachment, of which attachment, it is in."""


class PageId(NamedTuple):
    member: tuple[int, ...]
    number: int


PLAIN = Part()


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    page: int | None = None
    level: int = 0
    """A heading's or list item's depth, from 1."""
    marks: tuple[Mark, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    patches: tuple[Patch, ...] = ()
    row: Row | None = None
    part: Part = PLAIN
    start: int = 0
    """Offset in the document's text; set by `assemble`."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def place(self) -> str:
        """In words, where it has more of a place than a heading."""
        page = f"{'slide' if self.part.look == 'slides' else 'page'} {self.page}" if self.page else ""
        return ", ".join(filter(None, (self.part.name, page)))

    def cells(self) -> list[tuple[int, str, str, Value]]:
        """(column, its name, what is displayed, value) of a sheet's row."""
        if not self.row:
            return []
        cells = zip(self.text.split(CELL), self.row.columns, self.row.labels, self.row.values, strict=True)
        return [(column, text[: max(label - 2, 0)], text[label:], value) for text, column, label, value in cells]


@dataclass(frozen=True)
class Document:
    text: str
    blocks: tuple[Block, ...]
    pages: int | None = None
    gaps: tuple[str, ...] = ()
    """Sentences that say what could not be read."""
    unscanned: tuple[PageId, ...] = ()
    """Pages that are pictures, and whose text is still to be recognised."""
    locked: int = 0
    """How many attachments need a password."""


def assemble(
    blocks: Iterable[Block], pages: int | None = None, gaps: Iterable[str] = (), unscanned: Iterable[PageId] = ()
) -> Document:
    """Lay the blocks end to end, a blank line between them except within a table or a list."""
    placed: list[Block] = []
    parts: list[str] = []
    for block in blocks:
        if not block.text.strip():
            continue
        start = 0
        if placed:
            last = placed[-1]
            parts.append("\n" if (last.kind, block.kind) in _TOGETHER else "\n\n")
            start = last.end + len(parts[-1])
        limits.CHARACTERS.check(start + len(block.text))
        placed.append(replace(block, start=start))
        parts.append(block.text)
    return Document("".join(parts), tuple(placed), pages, tuple(gaps), tuple(unscanned))


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def styled(runs: Iterable[tuple[str, Sequence[Style]]]) -> tuple[str, tuple[Mark, ...]]:
    """Join runs of formatted text into one line and its marks."""
    text = ""
    marks: list[Mark] = []
    was_raised = False
    for raw, styles in runs:
        piece = _BLANKS.sub(" ", raw)
        if not text or text.endswith(" "):
            piece = piece.lstrip()
        if "raised" in styles and not was_raised and text[-1:].isdigit() and piece.lstrip("-−")[:1].isdigit():
            piece = f"^{piece}"  # or 10² would read as 102
        was_raised = "raised" in styles if piece else was_raised
        if piece.strip():
            marks += [Mark(len(text), len(text) + len(piece.rstrip()), style) for style in styles]
        text += piece
    return text.rstrip(), tuple(marks)


Span = tuple[int, int]


@dataclass(frozen=True)
class Picture:
    """Four bytes a pixel: blue, green, red and one unused."""

    width: int
    height: int
    pixels: bytes
