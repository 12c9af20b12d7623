"""Read workbooks in Excel's old binary format, XLS."""

import io
from typing import Any

import xlrd

from citelight.domain.blocks import Document
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Cell, CellCounter, Merge, Sheet
from citelight.readers.sheets.display import EPOCH, MAC_EPOCH, SHORT_DATE, SHORT_DATE_AND_TIME, displayed
from citelight.readers.sheets.records import workbook
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_CODES = {14: SHORT_DATE, 22: SHORT_DATE_AND_TIME}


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
    sheet = Sheet(source.name)
    is_filtered = any(name.scope == source.number for name in book.name_map.get("_filterdatabase", ()))
    for index, cells in enumerate(source.get_rows()):
        if is_filtered or not _is_hidden(source.rowinfo_map.get(index)):
            seen = ((i, cell) for i, cell in enumerate(cells) if not _is_hidden(source.colinfo_map.get(i)))
            counter.add(sheet, index + 1, ((column, _shown(book, cell)) for column, cell in seen))
    sheet.merges = [Merge(range(top + 1, end + 1), range(left, right)) for top, end, left, right in source.merged_cells]
    sheet.remarks = [f"Comment on {xlrd.cellname(*place)}: {note.text}" for place, note in source.cell_note_map.items()]
    return sheet


def _is_hidden(dimension: Any) -> bool:
    return bool(dimension and dimension.hidden and not dimension.outline_level)


def _shown(book: Any, cell: Any) -> Cell:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index].format_key
        usual = SHORT_DATE if cell.ctype == xlrd.XL_CELL_DATE else ""
        code = _CODES.get(key) or getattr(book.format_map.get(key), "format_str", "") or usual
        return Cell(*displayed(cell.value, code, MAC_EPOCH if book.datemode else EPOCH))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return Cell(str(bool(cell.value)).upper())
    return Cell(xlrd.error_text_from_code.get(cell.value, "#N/A") if cell.ctype == xlrd.XL_CELL_ERROR else cell.value)
