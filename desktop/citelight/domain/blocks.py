"""Define what every reader produces: blocks of text, each with its place in the file."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

from citelight.system import limits

CELL = "\t"
"""This stands between the cells of a table row, and nowhere else but in code."""

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff\ufdd0\ufdd1]+")

SUPERSCRIPTS = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_TO_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS)
_DIGITS_AND_SIGNS = re.compile(r"[\d\s+\-−–=(),.*†‡]*")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    CODE = "code"
    HEADER_ROW = "header_row"
    ROW = "row"
    NAMES = "names"
    """This is the row of a sheet that names its columns."""
    RECORD = "record"
    """A record is a row of a sheet: its filled cells, each after the name of its column."""
    MARGIN = "margin"
    """A running header or footer is part of the text, but is not searched."""


ROWS = (Kind.HEADER_ROW, Kind.ROW)
_TOGETHER = {
    (Kind.HEADER_ROW, Kind.ROW),
    (Kind.ROW, Kind.ROW),
    (Kind.NAMES, Kind.RECORD),
    (Kind.RECORD, Kind.RECORD),
    (Kind.ITEM, Kind.ITEM),
}
Style = Literal["bold", "italic", "code", "raised"]
Run = tuple[str, Sequence[Style]]
"""A run is a piece of text with the styles that apply to all of it."""


class Mark(NamedTuple):
    """A mark gives a style to the characters between two offsets within a block."""

    start: int
    end: int
    style: Style


class Anchor(NamedTuple):
    """From `offset` in the block, `length` characters are the PDF page's own from `character` on."""

    offset: int
    character: int
    length: int


class Box(NamedTuple):
    """A box is measured in fractions of the page as it is shown, from the top left, so it holds at any zoom."""

    left: float
    top: float
    right: float
    bottom: float


class Patch(NamedTuple):
    """A patch locates characters that are not a PDF page's own, such as scanned words and the values of a form."""

    start: int
    end: int
    box: Box


Value = float | str | None
"""Behind its display, a cell holds a number, a date in ISO form, or None for text."""


class Row(NamedTuple):
    """A row gives a block's place in a sheet. The tuples have an entry for each filled cell."""

    number: int
    columns: tuple[int, ...]
    """Columns are numbered from 0."""
    labels: tuple[int, ...]
    """Each says how many characters of the cell's text are its column's name."""
    values: tuple[Value, ...]


class Part(NamedTuple):
    """A part is a stretch of a document that is shown in one way: a sheet, an attachment, or all of it."""

    look: Literal["text", "pages", "slides", "grid"] = "text"
    name: str = ""
    member: tuple[int, ...] = ()
    """These numbers lead from the file to the attachment that the part is in, one for each level of nesting."""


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
    """This is the depth of a heading or a list item, from 1."""
    marks: tuple[Mark, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    patches: tuple[Patch, ...] = ()
    row: Row | None = None
    part: Part = PLAIN
    start: int = 0
    """This is the block's offset in the document's text, which `assemble` sets."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def place(self) -> str:
        """Name the block's sheet, attachment, page or slide, if it has any."""
        page = f"{'slide' if self.part.look == 'slides' else 'page'} {self.page}" if self.page else ""
        return ", ".join(filter(None, (self.part.name, page)))

    def cells(self) -> list[tuple[int, str, str, Value]]:
        """Return the column, its name, the displayed text and the value of each filled cell of a sheet's row."""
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
    """These sentences say what could not be read."""
    unscanned: tuple[PageId, ...] = ()
    """These pages are pictures, whose text is still to be recognised."""
    locked: int = 0
    """This many attachments need a password."""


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


def styled(runs: Iterable[Run]) -> tuple[str, tuple[Mark, ...]]:
    """Join runs of formatted text into one line and its marks."""
    text = ""
    marks: list[Mark] = []
    for raw, styles in with_superscripts(runs):
        piece = _BLANKS.sub(" ", raw)
        if not text or text.endswith(" "):
            piece = piece.lstrip()
        if piece.strip():
            marks += [Mark(len(text), len(text) + len(piece.rstrip()), style) for style in styles]
        text += piece
    return text.rstrip(), tuple(marks)


def with_superscripts(runs: Iterable[Run]) -> list[Run]:
    """Write raised digits and signs as superscript characters, so that 10⁶ does not read as 106.

    Raised letters stay plain, as in "1st". So does a line that is raised from end to end.
    """
    filled = [(text, styles) for text, styles in runs if text]
    if len({"raised" in styles for text, styles in filled if text.strip()}) < 2:
        return filled
    written: list[Run] = []
    for is_raised, group in itertools.groupby(filled, lambda run: "raised" in run[1]):
        own = list(group)
        text = "".join(piece for piece, _ in own)
        follows_digit = bool(written) and written[-1][0][-1].isdigit()
        if is_raised and (_DIGITS_AND_SIGNS.fullmatch(text) or (follows_digit and text.lstrip("-−")[:1].isdigit())):
            written.append((text.translate(_TO_SUPERSCRIPT), [style for style in own[0][1] if style != "raised"]))
        else:
            written += own
    return written


Span = tuple[int, int]


@dataclass(frozen=True)
class Picture:
    """A picture has four bytes for each pixel: blue, green, red and one unused."""

    width: int
    height: int
    pixels: bytes
