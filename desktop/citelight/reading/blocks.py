"""What every reader produces: blocks of text, each with its place in the file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

CELL = "\t"
"""Stands between the cells of a table row, and nowhere else but in code."""

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff\ufdd0\ufdd1]+")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    CODE = "code"
    HEADER_ROW = "header_row"
    ROW = "row"
    MARGIN = "margin"
    """A running header or footer: part of the text, but not searched."""


ROWS = (Kind.HEADER_ROW, Kind.ROW)
Style = Literal["bold", "italic", "code"]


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


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    page: int | None = None
    level: int = 0
    """A heading's or list item's depth, from 1."""
    marks: tuple[Mark, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    start: int = 0
    """Offset in the document's text; set by `assemble`."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True)
class Document:
    text: str
    blocks: tuple[Block, ...]
    pages: int | None = None


def assemble(blocks: Iterable[Block], pages: int | None = None) -> Document:
    """Lay the blocks end to end, a blank line between them except within a table or a list."""
    placed: list[Block] = []
    parts: list[str] = []
    for block in blocks:
        if not block.text.strip():
            continue
        start = 0
        if placed:
            last = placed[-1]
            together = (last.kind in ROWS and block.kind is Kind.ROW) or last.kind is block.kind is Kind.ITEM
            parts.append("\n" if together else "\n\n")
            start = last.end + len(parts[-1])
        placed.append(replace(block, start=start))
        parts.append(block.text)
    return Document("".join(parts), tuple(placed), pages)


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def styled(runs: Iterable[tuple[str, Iterable[Style]]]) -> tuple[str, tuple[Mark, ...]]:
    """Join runs of formatted text into one line and its marks."""
    text = ""
    marks: list[Mark] = []
    for raw, styles in runs:
        piece = _BLANKS.sub(" ", raw)
        if not text or text.endswith(" "):
            piece = piece.lstrip()
        if piece.strip():
            marks += [Mark(len(text), len(text) + len(piece.rstrip()), style) for style in styles]
        text += piece
    return text.rstrip(), tuple(marks)
