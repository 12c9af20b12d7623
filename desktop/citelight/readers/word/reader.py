"""Read a Word document by walking its XML, since python-docx's paragraphs leave too much out."""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.oxml.ns import qn

from citelight.domain.blocks import Block, Document, Kind, Run, assemble, one_line, styled
from citelight.readers import office
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.embedded import Embedded
from citelight.readers.embedded import members as members
from citelight.readers.original import Original
from citelight.readers.tables import Cell, cell_text, names_columns, table_blocks
from citelight.readers.word.colours import Colours
from citelight.readers.word.numbering import Numbering
from citelight.readers.word.runs import nearest, runs_of
from citelight.readers.word.styles import Styles, value
from citelight.system.translation import tr

_PARAGRAPH, _TABLE, _ROW, _CELL, _BOX, _ID = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:txbxContent", "w:id"))
_WORD_ART = "{urn:schemas-microsoft-com:vml}textpath"
_INSERTED = qn("w:altChunk")
_DRAWINGS = tuple(map(qn, ("w:drawing", "w:pict", "w:object")))
_MISSING = tr("A part that was inserted from another file is not read. Open it in Word, and save it again.")


def read(original: Original) -> Document:
    document, embedded = docx.Document(office.package(original)), Embedded(original)
    body, walker = document.element.body, _Walker(document, embedded)
    blocks = [*walker.blocks(body), *walker.unanchored_comments()]
    if margins := list(walker.headers_and_footers(body)):
        blocks += [Block(Kind.HEADING, "Headers and footers", level=1), *margins]
    return embedded.after(assemble(blocks, gaps=[_MISSING] if walker.lacks_a_part else []))


class _Walker:
    """Turns a document's elements into blocks. A note or comment follows the paragraph or table that it belongs to."""

    def __init__(self, document: Any, embedded: Embedded) -> None:
        self.lacks_a_part = False
        self._part, self._embedded, self._heading = document.part, embedded, ""
        self._styles = Styles(document.styles.element)
        self._colours = Colours(document, self._styles)
        self._numbering = Numbering(document, self._styles)
        self._notes = {
            (name_of(note), note.get(_ID)): note
            for part in office.related(document.part, "footnotes", "endnotes", "comments")
            for note in parsed(part.blob)
        }
        self._numbered = 0
        self._due: list[tuple[str, Element]] = []

    def blocks(self, body: Element) -> Iterator[Block]:
        for blocks in self._elements(body):
            yield from blocks
            while self._due:
                yield self._note(*self._due.pop(0))

    def unanchored_comments(self) -> Iterator[Block]:
        """Yield the comments that no text points to."""
        referred = {("comment", e.get(_ID)) for e in self._part.element.iter(qn("w:commentReference"))}
        for key, note in list(self._notes.items()):
            if key[0] == "comment" and key not in referred:
                yield self._note(_comment_label(note), note)

    def headers_and_footers(self, body: Element) -> Iterator[Block]:
        """Yield the text of the headers and footers that are printed, each line once."""
        seen, has_title_page = set(), body.find(f".//{qn('w:titlePg')}") is not None
        for reference in body.iter(qn("w:headerReference"), qn("w:footerReference")):
            is_off = reference.get(qn("w:type")) == "first" and not has_title_page
            if not is_off and (part := self._part.related_parts.get(reference.get(qn("r:id")))):
                for block in self._inside(parsed(part.blob)):
                    if any(map(str.isalpha, block.text)) and block.text not in seen:
                        seen.add(block.text)
                        yield replace(block, kind=Kind.PARAGRAPH) if block.kind is Kind.HEADING else block

    def _inside(self, parent: Element) -> list[Block]:
        return [block for blocks in self._elements(parent) for block in blocks]

    def _elements(self, parent: Element) -> Iterator[list[Block]]:
        carried: list[Run] = []
        # The references of a header or a note lead to parts of their own, which are mostly logos.
        is_in_body = parent.getroottree().getroot() is self._part.element
        for element in nearest(parent, _PARAGRAPH, _TABLE, _INSERTED):
            if element.tag == _INSERTED:
                yield self._inserted(element, is_in_body)
                continue
            if element.tag == _TABLE:
                yield list(self._table(element))
                continue
            runs = [*carried, *runs_of(element, self._styles, self._colours, self._marker)]
            # A paragraph whose end was deleted runs on into the next.
            is_merged = any(value(element, f"w:pPr/w:rPr/{tag}") is not None for tag in ("w:del", "w:moveFrom"))
            if is_merged and element.getnext() is not None and element.getnext().tag == _PARAGRAPH:
                carried = runs
                continue
            carried = []
            if runs or not is_merged:
                block = self._paragraph(element, runs)
                if block.kind is Kind.HEADING and block.text:
                    self._heading = block.text
                yield [block, *self._shapes(element, is_in_body)]

    def _shapes(self, paragraph: Element, is_in_body: bool) -> Iterator[Block]:
        """Yield the text of a paragraph's text boxes, WordArt, charts and diagrams, and collect its pictures."""
        for drawing in nearest(paragraph, *_DRAWINGS, _BOX):
            for holder in [drawing] if drawing.tag == _BOX else nearest(drawing, _BOX, _WORD_ART):
                if holder.tag == _BOX:
                    yield from self._inside(holder)
                else:
                    yield Block(Kind.PARAGRAPH, one_line(holder.get("string", "")))
            if is_in_body:
                yield from office.graphic_blocks(drawing, self._part)
                path = functools.partial(office.path_of, self._part)
                office.collect(drawing, path, self._embedded, "", self._heading)

    def _inserted(self, chunk: Element, is_in_body: bool) -> list[Block]:
        """Read a web page or another document that a report tool has left for Word to merge in."""
        if not (is_in_body and (path := office.path_of(self._part, chunk))):
            self.lacks_a_part = True
            return []
        return list(self._embedded.inserted(path, level=0 if path.endswith(".docx") else 1))

    def _marker(self, kind: str, reference: Element) -> str:
        if (note := self._notes.pop((kind, reference.get(_ID)), None)) is None:
            return ""
        if kind == "comment":
            self._due.append((_comment_label(note), note))
            return ""
        self._numbered += 1
        self._due.append((f"[{self._numbered}]", note))
        return f"[{self._numbered}]"

    def _note(self, label: str, note: Element) -> Block:
        text = cell_text(self._inside(note))
        text, marks = styled([(f"{label} ", ["italic"]), (text, [])] if text else [])
        return Block(Kind.PARAGRAPH, text, marks=marks)

    def _paragraph(self, paragraph: Element, runs: list[Run]) -> Block:
        style = value(paragraph, "w:pPr/w:pStyle")

        def inherited(path: str) -> str | None:
            return value(paragraph, path) or self._styles.value(style, path)

        depth, label = self._numbering.next(
            inherited("w:pPr/w:numPr/w:numId"), inherited("w:pPr/w:numPr/w:ilvl"), style
        )
        if label and any(text.strip() for text, _ in runs):
            runs = [(f"{label} ", []), *runs]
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

    def _table(self, table: Element) -> Iterator[Block]:
        kept = [row for row in nearest(table, _ROW) if value(row, "w:trPr/w:del") is None]
        elements = [list(nearest(row, _CELL)) for row in kept]
        if all(len(cells) < 2 for cells in elements):  # a frame around ordinary text
            yield from (block for cells in elements for cell in cells for block in self._inside(cell))
            return
        rows: list[list[Cell]] = []
        above: dict[int, str] = {}
        for row, cells in zip(kept, elements, strict=True):
            column = int(value(row, "w:trPr/w:gridBefore") or 0)
            rows.append([Cell("", column)] if column else [])
            for cell in cells:
                if value(cell, "w:tcPr/w:vMerge") in (None, "restart"):
                    above[column] = cell_text(self._inside(cell))
                rows[-1].append(Cell(above.get(column, ""), int(value(cell, "w:tcPr/w:gridSpan") or 1)))
                column += rows[-1][-1].columns
        paragraphs = (paragraph for cell in elements[0][-1:] for paragraph in nearest(cell, _PARAGRAPH))
        last = [run for paragraph in paragraphs for run in runs_of(paragraph, self._styles, self._colours)]
        is_bold = bool(last) and all("bold" in styles for _, styles in last)
        is_marked = is_bold or value(kept[0], "w:trPr/w:tblHeader") is not None
        yield from table_blocks(rows, has_header=names_columns(rows[0], is_marked=is_marked))


def _comment_label(comment: Element) -> str:
    return f"Comment by {author}:" if (author := comment.get(qn("w:author"))) else "Comment:"
