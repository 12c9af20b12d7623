"""Read XLSX a row at a time, with openpyxl's own parser, since its streaming sheets do not tell what is hidden."""

import functools
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from citelight.domain.blocks import Document
from citelight.readers import office
from citelight.readers.archive import parsed
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Cell, CellCounter, Merge, Sheet
from citelight.readers.sheets.display import SHORT_DATE, SHORT_DATE_AND_TIME, displayed
from citelight.readers.sheets.records import workbook
from citelight.system.translation import tr

_CODES = {BUILTIN_FORMATS[14]: SHORT_DATE, BUILTIN_FORMATS[22]: SHORT_DATE_AND_TIME}
# The built-in formats for East Asian dates, which openpyxl takes for General.
_EASTERN_DATES = {*range(27, 32), 36, *range(50, 59)}
_UNCALCULATED = tr("Some formulas have no saved result. Open it in a spreadsheet program, and save it again.")


class _Parser(WorkSheetParser):  # type: ignore[misc]
    has_uncalculated = False

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            self.has_uncalculated = True
        return cell


def read(original: Original) -> Document:
    stream = office.package(original, is_streamed=True)
    book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    counter, sheets, gaps = CellCounter(), [], set()
    for source in (source for source in book.worksheets if source.sheet_state == "visible"):
        with source._get_source() as markup:
            parser = _Parser(markup, source._shared_strings, data_only=True)
            sheets.append(_sheet(source, parser, counter))
        if parser.has_uncalculated:
            gaps.add(_UNCALCULATED)
    return workbook(sheets, [source.title for source in book.worksheets if source.sheet_state != "visible"], gaps)


def _sheet(source: Any, parser: _Parser, counter: CellCounter) -> Sheet:
    @functools.cache
    def code_of(style: int) -> str:
        if style >= len(source.parent._cell_styles):
            return ""
        cell = ReadOnlyCell(source, 0, 0, None, style_id=style)
        code: str = cell.number_format
        return SHORT_DATE if cell.style_array.numFmtId in _EASTERN_DATES else _CODES.get(code, code)

    @functools.lru_cache(maxsize=20_000, typed=True)
    def shown(value: Any, style: int) -> Cell:
        if code_of(style) == ";;;":  # the usual way to hide a cell
            return Cell("")
        if isinstance(value, str | bool):
            return Cell(unescape(value) if isinstance(value, str) else str(value).upper())
        number = to_excel(value, source.parent.epoch) if isinstance(value, date | time | timedelta) else value
        return Cell(*displayed(float(number), code_of(style), source.parent.epoch))

    sheet, hidden_rows, hidden_columns = Sheet(source.title), [], None
    for number, cells in parser.parse():
        if hidden_columns is None:
            spans = filter(_is_hidden, parser.column_dimensions.values())
            hidden_columns = {
                column for span in spans for column in range(int(span["min"]), min(int(span["max"]), 16_384) + 1)
            }
        if _is_hidden(parser.row_dimensions.pop(str(number), {})):
            hidden_rows.append(number)
        filled = (cell for cell in cells if cell["value"] is not None and cell["column"] not in hidden_columns)
        counter.add(
            sheet, number, ((cell["column"] - 1, shown(cell["value"], cell["style_id"] or 0)) for cell in filled)
        )
    related = list(_related(source))
    filters = [
        getattr(parser, "auto_filter", None),
        *(root.find("{*}autoFilter") for kind, root in related if kind == "table"),
    ]
    if not any(found is not None and len(getattr(found, "filterColumn", found)) for found in filters):
        for number in hidden_rows:
            sheet.rows.pop(number, None)
    for span in parser.merged_cells.mergeCell if parser.merged_cells else ():
        sheet.merges.append(Merge(range(span.min_row, span.max_row + 1), range(span.min_col - 1, span.max_col)))
    sheet.remarks = list(_remarks(related))
    return sheet


def _is_hidden(dimension: dict[str, str]) -> bool:
    """Say whether a row or column is hidden. One that is only folded into a group is not."""
    return dimension.get("hidden") in ("1", "true") and dimension.get("outlineLevel", "0") == "0"


def _related(source: Any) -> Iterator[tuple[str, Any]]:
    packed, path = source.parent._archive, get_rels_path(source._worksheet_path)
    names = set(packed.namelist())
    for relation in get_dependents(packed, path) if path in names else ():
        kind = relation.Type.rpartition("/")[2]
        if kind in ("table", "comments", "threadedComment", "drawing") and relation.target in names:
            yield kind, parsed(packed.read(relation.target))


def _remarks(related: list[tuple[str, Any]]) -> Iterator[str]:
    threads = [comment for _, root in related for comment in root.iter("{*}threadedComment")]
    threaded = {comment.get("ref") for comment in threads}  # each also has a stand-in for old versions of Excel
    notes = (note for _, root in related for note in root.iter("{*}comment") if note.get("ref") not in threaded)
    for comment in (*notes, *threads):
        yield f"Comment on {comment.get('ref')}: {''.join(e.text or '' for e in comment.iter('{*}t', '{*}text'))}"
    yield from (
        block.text for kind, root in related if kind == "drawing" for block in office.drawn_text(root) if block.text
    )
