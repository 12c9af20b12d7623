"""Read ODS a row at a time, since a long sheet's markup would not fit in memory. Each cell holds its own display."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from openpyxl.utils import get_column_letter

from citelight.domain.blocks import Document, Run, Value, styled
from citelight.readers import archive
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.opendocument import require_no_password
from citelight.readers.opendocument_styles import Properties, Styles, run_of
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Area, Cell, CellCounter, Sheet
from citelight.readers.sheets.records import workbook
from citelight.system import limits

_TABLE, _OFFICE, _STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("table", "office", "style"))
_WIDEST = 16_384
_SPACES = ("s", "tab", "line-break")


class _Column(NamedTuple):
    is_hidden: bool = False
    style: str | None = None
    """This is the style of those of its cells that name none."""


def read(original: Original) -> Document:
    packed = archive.opened(original, is_streamed=True)
    require_no_password(packed)
    shared = [parsed(packed.read("styles.xml"))] if "styles.xml" in packed.namelist() else []
    texts = _Texts(Styles(shared))
    tags = [
        f"{_OFFICE}automatic-styles",
        f"{_TABLE}table",
        f"{_TABLE}table-row",
        f"{_TABLE}table-column",
        f"{_STYLE}table-properties",
    ]
    counter, sheets, hidden, hidden_styles = CellCounter(), [], [], set()
    sheet, number, columns = Sheet(""), 1, list[_Column]()
    with packed.open("content.xml") as markup:
        for _, element in etree.iterparse(markup, tag=tags, resolve_entities=False):
            name = name_of(element)
            if name == "automatic-styles":
                texts = _Texts(Styles([*shared, element]))
            elif name == "table-properties" and element.get(f"{_TABLE}display") == "false":
                hidden_styles.add(element.getparent().get(f"{_STYLE}name"))
            elif name == "table-column":
                column = _Column(_is_hidden(element), element.get(f"{_TABLE}default-cell-style-name"))
                columns += [column] * min(_count(element, "columns-repeated"), _WIDEST - len(columns))
            elif name == "table-row":
                times = _count(element, "rows-repeated")
                cells = [] if _is_hidden(element) else list(_cells(element, sheet, number, columns, texts))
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


def _cells(
    row: Element, sheet: Sheet, number: int, columns: list[_Column], texts: "_Texts"
) -> Iterator[tuple[int, Cell]]:
    start, row_style = 0, row.get(f"{_TABLE}default-cell-style-name")
    for element in row:
        end = min(start + _count(element, "columns-repeated"), _WIDEST)
        if len(element) and name_of(element) == "table-cell":
            for note in element.findall("{*}annotation"):
                sheet.remarks.append(
                    f"Comment on {get_column_letter(min(start + 1, _WIDEST))}{number}: {texts.of(note, None)}"
                )
            down, across = _count(element, "rows-spanned"), _count(element, "columns-spanned")
            if down * across > 1:
                sheet.merges.append(Area(range(number, number + down), range(start, start + across)))
            style = element.get(f"{_TABLE}style-name") or row_style
            for index in range(start, end):
                column = columns[index] if index < len(columns) else _Column()
                if not column.is_hidden and (text := texts.of(element, style or column.style)):
                    yield index, Cell(text, _value(element))
        start = end


class _Texts:
    """Reads the text of cells and comments, without what is struck out or cannot be seen."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._shows_text = functools.cache(lambda style: styles.emphasis(styles.named(style)) is not None)

    def of(self, holder: Element, style: str | None) -> str:
        paragraphs = holder.findall("{*}p")
        if any(map(len, paragraphs)):
            return " ".join(styled(self._runs(paragraph, self._styles.named(style)))[0] for paragraph in paragraphs)
        return " ".join(paragraph.text or "" for paragraph in paragraphs) if self._shows_text(style) else ""

    def _runs(self, element: Element, outer: Properties) -> Iterator[Run]:
        properties = outer | self._styles.of(element)
        emphasis = self._styles.emphasis(properties)
        yield run_of(element.text, emphasis)
        for child in element:
            if name_of(child) in _SPACES:
                yield " ", ()
            elif name_of(child):
                yield from self._runs(child, properties)
            yield run_of(child.tail, emphasis)


def _value(cell: Element) -> Value:
    number, day = cell.get(f"{_OFFICE}value"), cell.get(f"{_OFFICE}date-value")
    if number:
        return float(number)
    return str(day).removesuffix("T00:00:00") if day else None
