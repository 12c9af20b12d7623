"""Apply an Excel cell's formatting to its value: its number format, and the fonts that hide or raise its text."""

from datetime import datetime
from typing import NamedTuple

from citelight.domain.blocks import Run, styled
from citelight.readers.sheets.cells import Cell
from citelight.readers.sheets.display import displayed
from citelight.readers.visibility import Colour, blanked, blends_in


class Font(NamedTuple):
    is_struck: bool = False
    is_raised: bool = False
    ink: Colour = None


class CellFormat(NamedTuple):
    code: str = ""
    """This is the number format, such as "0.00%"."""
    font: Font = Font()
    paper: Colour = None


RichText = tuple[tuple[str, Font | None], ...]
"""Each piece of a cell's text has a font of its own, or None for the cell's font."""


def shown(value: str | float | RichText, style: CellFormat, epoch: datetime) -> Cell:
    """Return a cell as it is displayed, without what is struck out or has the colour of its background."""
    if style.code == ";;;":  # the usual way to hide a cell
        return Cell("")
    if isinstance(value, tuple):
        return Cell(styled(_run(text, font or style.font, style) for text, font in value)[0])
    if _is_left_out(style.font, style):
        return Cell("")
    return Cell(value) if isinstance(value, str) else Cell(*displayed(float(value), style.code, epoch))


def _is_left_out(font: Font, style: CellFormat) -> bool:
    may_recolour = "[" in style.code.replace("[$", "")  # as [Red] does
    return font.is_struck or (not may_recolour and blends_in(font.ink, style.paper))


def _run(text: str, font: Font, style: CellFormat) -> Run:
    if _is_left_out(font, style):
        return blanked(text), ()
    return text, ("raised",) if font.is_raised else ()
