"""Read ODS a row at a time, since a long sheet's markup would not fit in memory. Each cell holds its own display."""

from collections.abc import Iterator

from lxml import etree
from openpyxl.utils import get_column_letter

from citelight.domain.blocks import Document, Value
from citelight.readers import archive
from citelight.readers.archive import Element, name_of
from citelight.readers.opendocument import require_no_password
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Cell, CellCounter, Merge, Sheet
from citelight.readers.sheets.records import workbook
from citelight.system import limits

_TABLE, _OFFICE, _STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("table", "office", "style"))
_WIDEST = 16_384


def read(original: Original) -> Document:
    packed = archive.opened(original, is_streamed=True)
    require_no_password(packed)
    tags = [f"{_TABLE}table", f"{_TABLE}table-row", f"{_TABLE}table-column", f"{_STYLE}table-properties"]
    counter, sheets, hidden, hidden_styles = CellCounter(), [], [], set()
    sheet, number, columns = Sheet(""), 1, list[bool]()
    with packed.open("content.xml") as markup:
        for _, element in etree.iterparse(markup, tag=tags, resolve_entities=False):
            name = name_of(element)
            if name == "table-properties" and element.get(f"{_TABLE}display") == "false":
                hidden_styles.add(element.getparent().get(f"{_STYLE}name"))
            elif name == "table-column":
                columns += [_is_hidden(element)] * min(_count(element, "columns-repeated"), _WIDEST - len(columns))
            elif name == "table-row":
                times = _count(element, "rows-repeated")
                cells = [] if _is_hidden(element) else list(_cells(element, sheet, number, columns))
                limits.CELLS.check(times * len(cells))
                for repeat in range(times if cells else 0):
                    counter.add(sheet, number + repeat, cells)
                number += times
                element.clear()
            elif name == "table":
                sheet.name = element.get(f"{_TABLE}name", "")
                if element.get(f"{_TABLE}style-name") in hidden_styles:
                    hidden.append(sheet.name)
                elif element.find(f"{_TABLE}table-source") is None or not sheet.name.startswith("'"):
                    sheets.append(sheet)  # the others are copies of linked files' cells
                sheet, number, columns = Sheet(""), 1, []
    return workbook(sheets, hidden)


def _count(element: Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def _is_hidden(element: Element) -> bool:
    """Say whether a row or column is hidden. One that is only filtered out, or folded into a group, is not."""
    return element.get(f"{_TABLE}visibility") == "collapse" and not name_of(element.getparent()).endswith("group")


def _cells(row: Element, sheet: Sheet, number: int, hidden: list[bool]) -> Iterator[tuple[int, Cell]]:
    start = 0
    for element in row:
        end = min(start + _count(element, "columns-repeated"), _WIDEST)
        if len(element) and name_of(element) == "table-cell":
            for note in element.findall("{*}annotation"):
                sheet.remarks.append(f"Comment on {get_column_letter(min(start + 1, _WIDEST))}{number}: {_text(note)}")
            down, across = _count(element, "rows-spanned"), _count(element, "columns-spanned")
            if down * across > 1:
                sheet.merges.append(Merge(range(number, number + down), range(start, start + across)))
            if text := _text(element):
                cell = Cell(text, _value(element))
                yield from ((column, cell) for column in range(start, end) if not any(hidden[column : column + 1]))
        start = end


def _text(holder: Element) -> str:
    for space in holder.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return " ".join("".join(paragraph.itertext()) for paragraph in holder.findall("{*}p"))


def _value(cell: Element) -> Value:
    number, day = cell.get(f"{_OFFICE}value"), cell.get(f"{_OFFICE}date-value")
    if number:
        return float(number)
    return str(day).removesuffix("T00:00:00") if day else None
