"""Read the markup that sites and programs export for Excel: a web page of tables, or Excel 2003's XML."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from citelight.domain.blocks import CELL, ROWS, Block, Document, Kind
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Area, Cell, CellCounter, Sheet
from citelight.readers.sheets.display import EPOCH, SHORT_DATE, SHORT_DATE_AND_TIME
from citelight.readers.sheets.formatting import CellFormat, Font, RichText, shown
from citelight.readers.sheets.records import workbook
from citelight.readers.visibility import WHITE, from_hex
from citelight.readers.web import mhtml, page
from citelight.system import limits

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {
    "General": "",
    "General Number": "",
    "General Date": SHORT_DATE_AND_TIME,
    "Short Date": SHORT_DATE,
    "Medium Date": "d-mmm-yy",
    "Long Date": "dddd, mmmm d, yyyy",
    "Short Time": "h:mm",
    "Medium Time": "h:mm AM/PM",
    "Long Time": "h:mm:ss AM/PM",
    "Currency": "#,##0.00",
    "Euro Currency": "[$€]#,##0.00",
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "Yes/No": '"Yes";"Yes";"No"',
    "True/False": '"True";"True";"False"',
    "On/Off": '"On";"On";"Off"',
}


def read(original: Original) -> Document:
    if original.suffix in (".html", ".mhtml"):
        document = (page if original.suffix == ".html" else mhtml).read(original)
        has_table = any(block.kind in ROWS for block in document.blocks)
        return workbook([_sheet_of_page(document.blocks)]) if has_table else document
    limits.TEXT_FILE.check(original.size)
    root, counter = parsed(original.data().lstrip()), CellCounter()
    formats = _formats(root)
    sheets, hidden = [], []
    for source in root.iterfind("{*}Worksheet"):
        if "Hidden" in (source.findtext("{*}WorksheetOptions/{*}Visible") or ""):
            hidden.append(_get(source, "Name"))
        else:
            sheets.append(_sheet(source, formats, counter))
    return workbook(sheets, hidden)


def _sheet_of_page(blocks: Iterable[Block]) -> Sheet:
    """Give each block a row, with an empty one where a table ends."""
    sheet, counter = Sheet(""), CellCounter()
    number, previous = 0, None
    for block in blocks:
        ends_table = previous is Kind.ROW and block.kind is not Kind.ROW
        number += 2 if ends_table else 1
        counter.add(sheet, number, enumerate(map(Cell, block.text.split(CELL))))
        previous = block.kind
    return sheet


def _get(element: Element, name: str) -> str:
    return "" if element is None else element.get(f"{_SS}{name}") or element.get(name) or ""


def _formats(root: Element) -> dict[str, CellFormat]:
    formats: dict[str, CellFormat] = {}
    for style in root.iterfind("{*}Styles/{*}Style"):
        own = formats.get(_get(style, "Parent"), CellFormat(paper=WHITE))
        if code := _get(style.find("{*}NumberFormat"), "Format"):
            own = own._replace(code=_NAMED_FORMATS.get(code, code))
        if (font := style.find("{*}Font")) is not None:
            is_struck, is_raised = _get(font, "StrikeThrough") == "1", _get(font, "VerticalAlign") == "Superscript"
            own = own._replace(font=Font(is_struck, is_raised, from_hex(_get(font, "Color"))))
        if paper := _get(style.find("{*}Interior"), "Color"):
            own = own._replace(paper=from_hex(paper))
        formats[_get(style, "ID")] = own
    return formats


def _numbered(parent: Element, path: str) -> Iterator[tuple[range, Element]]:
    """Yield rows, columns or cells, each with the numbers from 1 that it takes up."""
    end = 1
    for element in parent.iterfind(path):
        start = int(_get(element, "Index") or end)
        end = start + 1 + int(_get(element, "Span") or _get(element, "MergeAcross") or 0)
        yield range(start, end), element


def _sheet(source: Element, formats: dict[str, CellFormat], counter: CellCounter) -> Sheet:
    sheet = Sheet(_get(source, "Name"))
    columns = list(_numbered(source, "{*}Table/{*}Column"))
    is_filtered = source.find("{*}AutoFilter") is not None
    for rows, row in _numbered(source, "{*}Table/{*}Row"):
        if _get(row, "Hidden") == "1" and not is_filtered:
            continue
        cells = []
        for span, cell in _numbered(row, "{*}Cell"):
            column = next((element for numbers, element in columns if span.start in numbers), None)
            style = _get(cell, "StyleID") or _get(row, "StyleID") or _get(column, "StyleID") or "Default"
            if (data := cell.find("{*}Data")) is not None and _get(column, "Hidden") != "1":
                cells.append((span.start - 1, _cell(data, formats.get(style, CellFormat()))))
            if (down := int(_get(cell, "MergeDown") or 0)) or len(span) > 1:
                sheet.merges.append(Area(range(rows.start, rows.start + down + 1), range(span.start - 1, span[-1])))
            for comment in cell.iterfind("{*}Comment"):
                sheet.remarks.append(f"Comment on row {rows.start}: {''.join(comment.itertext())}")
        counter.add(sheet, rows.start, cells)
    return sheet


def _cell(data: Element, style: CellFormat) -> Cell:
    kind, text = _get(data, "Type"), "".join(data.itertext()).strip()
    try:
        if kind == "Number":
            return shown(float(text), style, EPOCH)
        if kind == "DateTime":
            days = (datetime.fromisoformat(text).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
            usual = SHORT_DATE if days.is_integer() else SHORT_DATE_AND_TIME
            return shown(days, style._replace(code=style.code or usual), EPOCH)
    except ValueError:  # exports put text in such cells, and it is shown as it stands
        return shown(text, style, EPOCH)
    if kind == "Boolean":
        text = "TRUE" if text == "1" else "FALSE"
    return shown(_rich_text(data, style.font) if len(data) else text, style, EPOCH)


def _rich_text(element: Element, font: Font) -> RichText:
    name = name_of(element)
    font = font._replace(is_struck=font.is_struck or name == "S", is_raised=font.is_raised or name == "Sup")
    pieces: list[tuple[str, Font | None]] = [(element.text or "", font)]
    for child in element:
        pieces += [*_rich_text(child, font), (child.tail or "", font)]
    return tuple(pieces)
