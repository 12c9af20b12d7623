"""Read XLSX a row at a time.

The markup is read directly. openpyxl's streaming sheets do not tell what is hidden or struck out, and it refuses a
whole workbook for one style, filter or page setting that is out of the ordinary.
"""

import functools
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from citelight.domain.blocks import Document, one_line
from citelight.readers import drawingml, office
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.embedded import Embedded
from citelight.readers.embedded import members as members
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Area, Cell, CellCounter, Sheet
from citelight.readers.sheets.display import EPOCH, MAC_EPOCH
from citelight.readers.sheets.excel_styles import Styles
from citelight.readers.sheets.formatting import CellFormat, RichText, shown
from citelight.readers.sheets.records import workbook
from citelight.readers.visibility import blends_in
from citelight.system import limits
from citelight.system.translation import tr

_WIDEST = 16_384
_SHEET_TAGS = ("col", "row", "mergeCell", "filterColumn", "conditionalFormatting", "picture")
_UNCALCULATED = tr("Some formulas have no saved result. Open it in a spreadsheet program, and save it again.")


class _Relation(NamedTuple):
    id: str
    kind: str
    path: str


class _Place(NamedTuple):
    row: int
    column: int


def read(original: Original) -> Document:
    book = _Book(zipfile.ZipFile(office.package(original, is_streamed=True)))
    sheets, hidden, embedded = [], [], Embedded(original)
    for entry in book.root.iterfind("{*}sheets/{*}sheet"):
        relation = book.relations.get(office.reference(entry) or "")
        if relation is None or relation.kind == "chartsheet":
            continue
        if entry.get("state", "visible") == "visible":
            sheets.append(_SheetReader(book, entry.get("name", ""), relation.path).read())
            _collect_pictures(book, relation.path, sheets[-1].name, embedded)
        else:
            hidden.append(entry.get("name", ""))
    return embedded.after(workbook(sheets, hidden, [_UNCALCULATED] if book.has_uncalculated else []))


class _Book:
    """Holds what the sheets of a workbook share."""

    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed, self._names = packed, set(packed.namelist())
        path = next(relation.path for relation in self.related("") if relation.kind == "officeDocument")
        self.root = self.parsed(path)
        self.relations = {relation.id: relation for relation in self.related(path)}
        paths = {relation.kind: relation.path for relation in self.relations.values()}
        self.styles = Styles(*(self.parsed(paths[kind]) if kind in paths else None for kind in ("styles", "theme")))
        strings = self.streamed(paths["sharedStrings"], "si") if "sharedStrings" in paths else ()
        self.strings = [self.styles.text_of(string) for string in strings]
        is_from_mac = any(found.get("date1904") in drawingml.ON for found in self.root.findall("{*}workbookPr"))
        self.epoch = MAC_EPOCH if is_from_mac else EPOCH
        self.counter, self.has_uncalculated = CellCounter(), False

    def parsed(self, path: str) -> Element:
        limits.MARKUP.check(self._packed.getinfo(path).file_size)
        return parsed(self._packed.read(path))

    def streamed(self, path: str, *names: str) -> Iterator[Element]:
        """Yield the elements of a part that have these names, and free each once it has been used."""
        with self._packed.open(path) as markup:
            tags = [f"{{*}}{name}" for name in names]
            for _, element in etree.iterparse(markup, tag=tags, resolve_entities=False, remove_comments=True):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def related(self, path: str) -> list[_Relation]:
        """Return the parts that a part refers to. An empty path stands for the package itself."""
        index = get_rels_path(path)
        found = get_dependents(self._packed, index) if index in self._names else ()
        return [
            _Relation(one.Id, one.Type.rpartition("/")[2], one.target) for one in found if one.target in self._names
        ]


class _SheetReader:
    def __init__(self, book: _Book, name: str, path: str) -> None:
        self._book, self._path, self._sheet = book, path, Sheet(name)
        self._hidden_columns: set[int] = set()
        self._blending: dict[_Place, Cell] = {}
        """These cells show only this much, unless a table or a conditional format changes their colours."""
        self._format = functools.cache(book.styles.cell_format)
        self._shown = functools.lru_cache(maxsize=20_000, typed=True)(self._with_and_without_colours)

    def read(self) -> Sheet:
        kinds = ("table", "comments", "threadedComment", "drawing")
        related = [self._book.parsed(one.path) for one in self._book.related(self._path) if one.kind in kinds]
        tables = [root for root in related if name_of(root) == "table"]
        is_filtered = any(table.find("{*}autoFilter/{*}filterColumn") is not None for table in tables)
        recoloured = [table.get("ref", "") for table in tables]
        number, hidden_rows = 0, []
        for element in self._book.streamed(self._path, *_SHEET_TAGS):
            match name_of(element):
                case "row":
                    number = int(float(element.get("r", number + 1)))
                    self._book.counter.add(self._sheet, number, self._cells(element, number))
                    if _is_hidden(element):
                        hidden_rows.append(number)
                case "col" if _is_hidden(element):
                    self._hidden_columns.update(
                        range(int(element.get("min")) - 1, min(int(element.get("max")), _WIDEST))
                    )
                case "mergeCell":
                    self._sheet.merges.append(_area(element.get("ref")))
                case "filterColumn" if element.find("*") is not None:
                    is_filtered = True
                case "conditionalFormatting":
                    recoloured += (element.get("sqref") or element.findtext("{*}sqref") or "").split()
                case "picture":  # behind the whole sheet
                    recoloured.append("A:XFD")
        self._drop_invisible([_area(area) for area in recoloured if area])
        for number in () if is_filtered else hidden_rows:
            self._sheet.rows.pop(number, None)
        self._sheet.remarks = list(self._remarks(related))
        return self._sheet

    def _cells(self, row: Element, number: int) -> Iterator[tuple[int, Cell]]:
        column = -1
        for element in row:
            name = element.get("r")
            column = column_index_from_string(name.rstrip("0123456789")) - 1 if name else column + 1
            if column not in self._hidden_columns and (value := self._value(element)) is not None:
                cell, visible = self._shown(value, element.get("s", "0"))
                if visible != cell:
                    self._blending[_Place(number, column)] = visible
                yield column, cell

    def _value(self, cell: Element) -> str | float | RichText | None:
        kind, text, has_formula = cell.get("t", "n"), None, False
        for child in cell:
            if child.tag.endswith("}v"):
                text = child.text
            elif child.tag.endswith("}is"):
                return self._book.styles.text_of(child)
            elif child.tag.endswith("}f"):
                has_formula = True
        if not text:
            self._book.has_uncalculated |= has_formula and kind == "n"
            return None
        if kind == "n":
            return float(text)
        if kind == "s":
            return self._book.strings[int(text)]
        if kind == "b":
            return "TRUE" if text in drawingml.ON else "FALSE"
        return _serial_number(text, self._book.epoch) if kind == "d" else str(unescape(text))

    def _with_and_without_colours(self, value: str | float | RichText, style: str) -> tuple[Cell, Cell]:
        """Return all that a cell holds but for struck-out text, and what of that stands out from its background."""
        stated = self._format(style)
        cell = shown(value, CellFormat(stated.code, stated.font), self._book.epoch)
        may_blend = isinstance(value, tuple) or blends_in(stated.font.ink, stated.paper)
        return cell, shown(value, stated, self._book.epoch) if may_blend else cell

    def _drop_invisible(self, recoloured: list[Area]) -> None:
        rows = self._sheet.rows
        for place, visible in self._blending.items():
            is_recoloured = any(place.row in area.rows and place.column in area.columns for area in recoloured)
            if is_recoloured or place.column not in rows.get(place.row, ()):
                continue
            if visible.text:
                rows[place.row][place.column] = visible
            elif len(rows[place.row]) > 1:
                del rows[place.row][place.column]
            else:
                del rows[place.row]

    def _remarks(self, related: list[Element]) -> Iterator[str]:
        threads = [comment for root in related for comment in root.iter("{*}threadedComment")]
        threaded = {comment.get("ref") for comment in threads}  # each also has a stand-in for old versions of Excel
        notes = (note for root in related for note in root.iter("{*}comment") if note.get("ref") not in threaded)
        for note in notes:
            texts = (self._book.styles.text_of(text) for text in note.findall("{*}text"))
            yield f"Comment on {note.get('ref')}: {''.join(shown(text, CellFormat(), EPOCH).text for text in texts)}"
        yield from (f"Comment on {thread.get('ref')}: {thread.findtext('{*}text', '')}" for thread in threads)
        yield from (block.text for root in related for block in drawingml.paragraphs_in(root) if block.text)


def _collect_pictures(book: _Book, sheet_path: str, name: str, embedded: Embedded) -> None:
    def path(paths: dict[str, str], element: Element, attribute: str) -> str:
        return paths.get(office.reference(element, attribute) or "", "")

    for drawing in (relation.path for relation in book.related(sheet_path) if relation.kind == "drawing"):
        paths = {relation.id: relation.path for relation in book.related(drawing)}
        office.collect(book.parsed(drawing), functools.partial(path, paths), embedded, one_line(name), "")


def _serial_number(moment: str, epoch: datetime) -> float:
    return float(to_excel(from_ISO8601(moment), epoch))


def _area(reference: str) -> Area:
    """Return the rows and columns of a reference such as "A1:C4", or "A:C" for whole columns."""
    left, top, right, bottom = range_boundaries(reference)
    return Area(range(top or 1, (bottom or limits.ROWS.most) + 1), range((left or 1) - 1, right or _WIDEST))


def _is_hidden(dimension: Element) -> bool:
    """Say whether a row or column is hidden. One that is only folded into a group is not."""
    return dimension.get("hidden") in drawingml.ON and dimension.get("outlineLevel", "0") == "0"
