"""Word documents. The XML is walked directly, since python-docx's paragraphs leave too much out."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from citelight.errors import UnreadableError
from citelight.reading.blocks import CELL, Block, Document, Kind, Style, assemble, styled
from citelight.reading.word_numbering import Numbering, value

Element = Any

_PARAGRAPH, _TABLE, _ROW, _CELL, _RUN, _TEXT, _BOX = map(
    qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:r", "w:t", "w:txbxContent")
)
_SPACES = {qn("w:tab"), qn("w:br"), qn("w:cr"), qn("w:ptab")}
_HYPHEN = qn("w:noBreakHyphen")
# Tracked deletions, and the second copy of a text box that Word keeps for old versions.
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_STYLES: dict[str, Style] = {"w:b": "bold", "w:i": "italic"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read(path: Path) -> Document:
    data = path.read_bytes()
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError("It has a password, or is in the old Word format. Save a plain .docx copy.")
    try:
        document = docx.Document(io.BytesIO(data))
    except (OpcError, zipfile.BadZipFile, KeyError, ValueError, XMLSyntaxError) as error:
        raise UnreadableError("It is damaged, or not an ordinary Word document. Save it again in Word.") from error
    return assemble(_Walk(document).blocks(document.element.body))


class _Walk:
    def __init__(self, document: Any) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._numbering = Numbering(document)

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _nearest(parent, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from self._table(element)
            else:
                yield self._paragraph(element)
                for box in _nearest(element, _BOX):
                    yield from self.blocks(box)

    def _paragraph(self, paragraph: Element) -> Block:
        styles = self._style_chain(value(paragraph, "w:pPr/w:pStyle"))

        def inherited(path: str) -> str | None:
            return next(filter(None, (value(holder, path) for holder in (paragraph, *styles))), None)

        runs = list(_runs(paragraph))
        depth = int(inherited("w:pPr/w:numPr/w:ilvl") or 0)
        label = self._numbering.next_label(inherited("w:pPr/w:numPr/w:numId"), depth)
        if label and any(text.strip() for text, _ in runs):
            runs.insert(0, (f"{label} ", []))
        text, marks = styled(runs)
        name = (inherited("w:name") or "").lower()
        named = re.fullmatch(r"heading (\d)", name)
        outline = int(named[1]) if named else int(inherited("w:pPr/w:outlineLvl") or 9) + 1
        # Contracts give whole clauses a heading style for the sake of its numbering.
        if (name == "title" or outline < 10) and len(text) <= 150:
            return Block(Kind.HEADING, text, level=1 if name == "title" else outline + 1)
        if label:
            return Block(Kind.ITEM, text, level=depth + 1, marks=marks)
        return Block(Kind.PARAGRAPH, text, marks=marks)

    def _style_chain(self, name: str | None) -> list[Element]:
        chain: list[Element] = []
        while name and name in self._styles and self._styles[name] not in chain:
            chain.append(self._styles[name])
            name = value(chain[-1], "w:basedOn")
        return chain

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [list(_nearest(row, _CELL)) for row in _nearest(table, _ROW)]
        if all(len(cells) < 2 for cells in rows):  # a frame around ordinary text
            for cells in rows:
                for cell in cells:
                    yield from self.blocks(cell)
            return
        above: list[str] = []
        for number, cells in enumerate(rows):
            texts: list[str] = []
            for cell in cells:
                text = " ".join(block.text.replace(CELL, " ") for block in self.blocks(cell) if block.text)
                merged = value(cell, "w:tcPr/w:vMerge") not in (None, "restart")
                texts.append(above[len(texts)] if merged and len(texts) < len(above) else text)
                texts += [""] * (min(int(value(cell, "w:tcPr/w:gridSpan") or 1), 64) - 1)
            is_header = number == 0 and len(rows) > 1 and _names_columns(cells)
            yield Block(Kind.HEADER_ROW if is_header else Kind.ROW, CELL.join(texts))
            above = texts


def _names_columns(cells: list[Element]) -> bool:
    """Two plain cells are more often a label and its value than two column names."""
    if len(cells) != 2:
        return True
    is_marked = value(cells[0].getparent(), "w:trPr/w:tblHeader") is not None
    runs = [styles for paragraph in _nearest(cells[1], _PARAGRAPH) for _, styles in _runs(paragraph)]
    return is_marked or (bool(runs) and all("bold" in styles for styles in runs))


def _nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants with these tags, through content controls, links and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _nearest(child, *tags)


def _runs(paragraph: Element) -> Iterator[tuple[str, list[Style]]]:
    for run in _nearest(paragraph, _RUN):
        if not _is_on(run, "w:vanish"):
            text = "".join(map(_characters, run))
            yield text, [style for tag, style in _STYLES.items() if _is_on(run, tag)]


def _characters(element: Element) -> str:
    if element.tag == _TEXT:
        return element.text or ""
    return " " if element.tag in _SPACES else "-" if element.tag == _HYPHEN else ""


def _is_on(run: Element, tag: str) -> bool:
    return value(run, f"w:rPr/{tag}") not in (None, "0", "false", "off")
