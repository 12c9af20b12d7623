"""Read workbooks in Excel's old binary format, XLS."""

import functools
import io
import itertools
from typing import Any

import xlrd

from citelight.domain.blocks import Document
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Area, Cell, CellCounter, Sheet
from citelight.readers.sheets.display import EPOCH, MAC_EPOCH, SHORT_DATE, SHORT_DATE_AND_TIME
from citelight.readers.sheets.formatting import CellFormat, Font, RichText, shown
from citelight.readers.sheets.records import workbook
from citelight.readers.visibility import WHITE, Colour
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_CODES = {14: SHORT_DATE, 22: SHORT_DATE_AND_TIME}
_NO_FILL, _SOLID_FILL, _SUPERSCRIPT = 0, 1, 1


def read(original: Original) -> Document:
    try:
        book = xlrd.open_workbook(
            file_contents=original.data(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(tr("It has a password. Save a plain .xlsx copy without one.")) from error
        raise UnreadableError(
            tr(
                "It is not really in the Excel format of its name. Open it in a spreadsheet "
                "program, and save it as .xlsx."
            )
        ) from error
    counter = CellCounter()
    sheets = [_sheet(book, source, counter) for source in book.sheets() if not source.visibility]
    return workbook(sheets, [source.name for source in book.sheets() if source.visibility])


def _sheet(book: Any, source: Any, counter: CellCounter) -> Sheet:
    format_of, epoch = functools.cache(functools.partial(_format, book)), MAC_EPOCH if book.datemode else EPOCH

    def displayed(cell: Any, row: int, column: int) -> Cell:
        value = _value(book, cell, source.rich_text_runlist_map.get((row, column)))
        return shown(value, format_of(cell.xf_index, cell.ctype == xlrd.XL_CELL_DATE), epoch)

    sheet = Sheet(source.name)
    is_filtered = any(name.scope == source.number for name in book.name_map.get("_filterdatabase", ()))
    for index, cells in enumerate(source.get_rows()):
        if is_filtered or not _is_hidden(source.rowinfo_map.get(index)):
            seen = ((i, cell) for i, cell in enumerate(cells) if not _is_hidden(source.colinfo_map.get(i)))
            counter.add(sheet, index + 1, ((column, displayed(cell, index, column)) for column, cell in seen))
    sheet.merges = [Area(range(top + 1, end + 1), range(left, right)) for top, end, left, right in source.merged_cells]
    sheet.remarks = [f"Comment on {xlrd.cellname(*place)}: {note.text}" for place, note in source.cell_note_map.items()]
    return sheet


def _is_hidden(dimension: Any) -> bool:
    return bool(dimension and dimension.hidden and not dimension.outline_level)


def _value(book: Any, cell: Any, runs: list[tuple[int, int]] | None) -> str | float | RichText:
    """Return what a cell holds. `runs` gives the offset at which each of its fonts begins, if it has several."""
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    value: str | float = cell.value
    if not (runs and isinstance(value, str)):
        return value
    edges = itertools.pairwise([0, *(start for start, _ in runs), len(value)])
    fonts = [None, *(_font(book, number) for _, number in runs)]
    return tuple((value[start:end], font) for (start, end), font in zip(edges, fonts, strict=True))


def _format(book: Any, number: int | None, is_date: bool) -> CellFormat:
    if number is None or not 0 <= number < len(book.xf_list):
        return CellFormat()
    stated = book.xf_list[number]
    code = _CODES.get(stated.format_key) or getattr(book.format_map.get(stated.format_key), "format_str", "")
    papers = {_NO_FILL: WHITE, _SOLID_FILL: _colour(book, stated.background.pattern_colour_index)}
    usual = SHORT_DATE if is_date else ""
    return CellFormat(code or usual, _font(book, stated.font_index), papers.get(stated.background.fill_pattern))


def _font(book: Any, number: int) -> Font:
    if number >= len(book.font_list):
        return Font()
    font = book.font_list[number]
    return Font(bool(font.struck_out), font.escapement == _SUPERSCRIPT, _colour(book, font.colour_index))


def _colour(book: Any, number: int) -> Colour:
    channels = book.colour_map.get(number)
    return tuple(channel / 255 for channel in channels) if channels else None
