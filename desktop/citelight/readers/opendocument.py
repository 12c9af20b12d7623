"""Read OpenDocument text, with tracked changes accepted and struck-out text left out."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import odfdo

from citelight.domain.blocks import Block, Document, Kind, Run, assemble, one_line, styled
from citelight.readers import archive
from citelight.readers.embedded import Embedded, Figure, size_in_points
from citelight.readers.embedded import members as members
from citelight.readers.file_types import is_picture
from citelight.readers.numerals import list_number
from citelight.readers.opendocument_styles import Properties, Styles, run_of
from citelight.readers.original import Original
from citelight.readers.tables import Cell, cell_text, names_columns, table_blocks
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

Element = Any

_NOT_SHOWN = {
    *("text:tracked-changes", "text:hidden-text", "text:script", "office:forms", "office:binary-data"),
    *("svg:title", "svg:desc", "text:number", "text:table-of-content-source", "dc:creator", "dc:date"),
}
_SPACES = {"text:s", "text:tab", "text:line-break"}
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
_MOST_REPEATS = 64


def require_no_password(packed: zipfile.ZipFile) -> None:
    if b"encryption-data" in packed.read("META-INF/manifest.xml"):
        raise UnreadableError(tr("It has a password. Save a copy without one."))


def read(original: Original) -> Document:
    require_no_password(archive.opened(original))
    document = odfdo.Document(io.BytesIO(original.data()))
    embedded = Embedded(original)
    walker = TextWalker(document, embedded)
    blocks = list(walker.blocks(document.body))
    walker.embedded = None  # the pictures of headers and footers are logos
    pages = document.styles.get_elements("//style:master-page")
    margins = {b.text: b for page in pages for b in walker.blocks(page) if any(map(str.isalpha, b.text))}
    if margins:
        blocks += [Block(Kind.HEADING, "Headers and footers", level=1), *margins.values()]
    return embedded.after(assemble(blocks))


def _get(element: Element, name: str) -> str:
    return "" if element is None else element.get_attribute_string(name) or ""


class TextWalker:
    def __init__(self, document: Any, embedded: Embedded | None = None) -> None:
        self.embedded, self.place = embedded, ""
        """Pictures are collected in `embedded`, and cited under `place`, such as "slide 3"."""
        self._heading = ""
        styles = "//style:style | //text:list-style | //text:outline-style"
        found = [*document.styles.get_elements(styles), *document.content.get_elements(styles)]
        self._styles = {_get(style, "style:name"): style for style in found}
        self._outline = next((_get(s, "style:name") for s in found if s.tag == "text:outline-style"), "")
        self._counts: dict[str, list[int]] = {}
        self._text_styles = Styles(part.root._xml_element for part in (document.styles, document.content))

    def blocks(self, parent: Element, list_style: str = "", depth: int = 0) -> Iterator[Block]:
        if parent.tag == "draw:frame" and self.embedded:
            self._collect(parent, self.embedded)
        for element in parent.children:
            if element.tag in _NOT_SHOWN or _get(element, "text:display") == "none":
                continue
            if element.tag in ("text:p", "text:h"):
                yield from self._paragraph(element, is_in_list=depth > 0)
            elif element.tag == "text:list":
                yield from self._list(element, _get(element, "text:style-name") or list_style, depth + 1)
            elif element.tag == "table:table":
                yield from self._table(element)
            else:
                yield from self.blocks(element, list_style, depth)

    def _collect(self, frame: Element, embedded: Embedded) -> None:
        """Add the object or else the picture in a frame, which may hold the same thing in several formats."""
        paths = [_get(child, "xlink:href").removeprefix("./") for child in frame.get_elements("draw:image")]
        if not paths or frame.get_element("table:table") is not None:
            return
        if frame.get_elements("draw:object | draw:object-ole"):
            embedded.add_file(paths[0], self.place, self._heading)
        else:
            size = size_in_points(_get(frame, "svg:width"), _get(frame, "svg:height"))
            embedded.add_picture(Figure(max(paths, key=is_picture), size), self.place, self._heading)

    def _paragraph(self, paragraph: Element, *, is_in_list: bool) -> Iterator[Block]:
        following: list[Block] = []
        runs = list(self._runs(paragraph, {}, following))
        name = _get(paragraph, "text:style-name")
        level = int(_get(paragraph, "text:outline-level") or 1) + 1 if paragraph.tag == "text:h" else 0
        has_text = any(text.strip() for text, _ in runs)
        if level and not is_in_list and _get(paragraph, "text:is-list-header") != "true":
            runs.insert(0, (f"{self._label(self._outline, level - 1)} ", []))
        text, marks = styled(runs if has_text else [])
        if not level and "Title" in (name, _get(self._styles.get(name), "style:parent-style-name")):
            level = 1
        if level and len(text) <= 150:
            self._heading = text or self._heading
            yield Block(Kind.HEADING, text, level=level)
        else:
            yield Block(Kind.PARAGRAPH, text, marks=marks)
        yield from following

    def _runs(self, element: Element, outer: Properties, following: list[Block]) -> Iterator[Run]:
        """Yield an element's visible runs, and put its notes, comments and frames in `following`."""
        properties = outer | self._text_styles.of(element._xml_element)
        if properties.get("display") == "none":
            return
        emphasis = self._text_styles.emphasis(properties, element._xml_element)
        yield run_of(element.text, emphasis)
        for child in element.children:
            if child.tag in _SPACES:
                yield " ", []
            elif child.tag == "text:note" and emphasis is not None:
                yield (mark := f"[{child.get_element('text:note-citation').text}]"), []
                following.append(Block(Kind.PARAGRAPH, f"{mark} {cell_text(self.blocks(child))}"))
            elif child.tag == "office:annotation":
                by = "".join(f" by {creator.text}" for creator in child.get_elements("dc:creator"))
                following.append(Block(Kind.PARAGRAPH, one_line(f"Comment{by}: {cell_text(self.blocks(child))}")))
            elif child.tag.startswith("draw:"):
                following += self.blocks(child)
            elif child.tag not in (*_NOT_SHOWN, "text:note"):
                yield from self._runs(child, properties, following)
            yield run_of(child.tail, emphasis)

    def _list(self, element: Element, style: str, depth: int) -> Iterator[Block]:
        goes_on = _get(element, "text:continue-numbering") == "true" or _get(element, "text:continue-list")
        if depth == 1 and not goes_on:
            self._counts.pop(style, None)
        for item in element.children:
            has_text = item.tag == "text:list-item" and any(child.tag != "text:list" for child in item.children[:1])
            label = self._label(style, depth, _get(item, "text:start-value")) if has_text else ""
            for block in self.blocks(item, style, depth):
                if label and block.text:
                    shift = len(label) + 1
                    marks = tuple(mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in block.marks)
                    kind, level = (block.kind, block.level) if block.kind is Kind.HEADING else (Kind.ITEM, depth)
                    block, label = replace(block, kind=kind, level=level, text=f"{label} {block.text}", marks=marks), ""
                yield block

    def _label(self, name: str, depth: int, start: str = "") -> str:
        """Count one more item of a list, and return its number or bullet."""
        levels = {
            int(_get(level, "text:level") or 0): level for level in getattr(self._styles.get(name), "children", ())
        }
        level = levels.get(depth)
        if level is None or not level.tag.endswith(("number", "outline-level-style")):
            return "" if name == self._outline else "•"
        counts = self._counts.setdefault(name, [])
        if len(counts) >= depth:
            counts[depth - 1 :] = [counts[depth - 1] + 1]
        counts += [int(_get(levels.get(n), "text:start-value") or 1) for n in range(len(counts) + 1, depth + 1)]
        counts[-1] = int(start or counts[-1])
        shown = range(max(depth - int(_get(level, "text:display-levels") or 1), 0) + 1, depth + 1)
        numbers = (
            list_number(counts[n - 1], _NUMBER_STYLES.get(_get(levels.get(n), "style:num-format"), "")) for n in shown
        )
        return _get(level, "style:num-prefix") + ".".join(filter(None, numbers)) + _get(level, "style:num-suffix")

    def _table(self, table: Element) -> Iterator[Block]:
        found = table.get_elements("table:table-row | *[not(self::table:table-row)]/table:table-row")
        elements = [row.get_elements("table:table-cell") for row in found]
        rows = [[cell for element in cells for cell in self._cells(element)] for cells in elements]
        is_marked = table.get_element("table:table-header-rows") is not None
        return table_blocks(rows, has_header=bool(rows) and names_columns(rows[0], is_marked=is_marked))

    def _cells(self, cell: Element) -> list[Cell]:
        columns, rows, times = (
            int(_get(cell, f"table:number-{name}") or 1)
            for name in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        return [Cell(cell_text(self.blocks(cell)), columns, rows)] * min(times, _MOST_REPEATS)
