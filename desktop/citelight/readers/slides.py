"""Read PowerPoint files: each slide's shapes from the top, then its notes and comments."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx

from citelight.domain.blocks import Block, Document, Kind, Part, assemble, one_line, styled
from citelight.readers import drawingml, office
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.embedded import Embedded
from citelight.readers.embedded import members as members
from citelight.readers.original import Original
from citelight.readers.slide_backgrounds import Background, with_templates
from citelight.readers.tables import Cell, cell_text, names_columns, table_blocks
from citelight.system import limits

_SLIDES = Part("slides")
_NOT_CONTENT = ("sldNum", "sldImg", "dt", "hdr")
_LEVEL = 200_000
"""Shapes whose tops are within about half a centimetre stand side by side."""


def read(original: Original) -> Document:
    slides = list(pptx.Presentation(office.package(original)).slides)
    limits.PAGES.check(len(slides))
    blocks, embedded = [], Embedded(original)
    for number, slide in enumerate(slides, 1):
        for wrapper in list(slide.element.iter("{*}AlternateContent")):  # around a shape with a formula, for one
            for shape in wrapper.findall("{*}Choice/{*}sp"):
                wrapper.addprevious(shape)
        title, walker = slide.shapes.title, _Walker(slide.part, Background(slide))
        heading = "" if title is None else cell_text(walker.blocks([title]))
        shapes = [shape for shape in slide.shapes if shape != title or not heading]
        own = [block for block in (*walker.blocks(shapes), *_remarks(slide)) if block.text.strip()]
        if heading or own:
            own.insert(0, Block(Kind.HEADING, heading or f"Slide {number}", level=1))
        path = functools.partial(office.path_of, slide.part)
        for drawing in (*slide.element.findall("{*}cSld/{*}bg"), *walker.shown):
            office.collect(drawing, path, embedded, f"slide {number}", heading)
        blocks += [replace(block, page=number, part=_SLIDES) for block in own]
    return embedded.after(assemble(blocks, len(slides)))


class _Walker:
    """Turns the shapes of a slide into blocks. Notes have no background, since they are read in a pane of their own."""

    def __init__(self, part: Any, background: Background | None = None) -> None:
        self._part, self._background = part, background
        self._theme = background.theme if background else {}
        self.shown: list[Element] = []
        """These are the elements of the visible shapes that have been walked, tables and groups aside."""

    def blocks(self, shapes: list[Any], group: Any = None) -> Iterator[Block]:
        for shape in sorted(shapes, key=lambda shape: (round((shape.top or 0) / _LEVEL), shape.left or 0)):
            element = shape.element
            placeholder = element.find("*/{*}nvPr/{*}ph")
            is_hidden = any(about.get("hidden") in drawingml.ON for about in element.findall("*/{*}cNvPr"))
            if is_hidden or (placeholder is not None and placeholder.get("type") in _NOT_CONTENT):
                continue
            if name_of(element) == "grpSp":
                yield from self.blocks(list(shape.shapes), group or shape)
            elif getattr(shape, "has_table", False):
                yield from self._table(shape.table)
            else:
                is_list = placeholder is not None and placeholder.get("type", "body") in ("body", "obj")
                yield from self._text(shape, group or shape, is_list)
                yield from office.graphic_blocks(element, self._part)
                self.shown.append(element)

    def _text(self, shape: Any, outermost: Any, is_list: bool) -> Iterator[Block]:
        if shape.element.find("{*}txBody//{*}t") is None:
            return
        font = shape.element.find("{*}style/{*}fontRef")
        ink = None if font is None else drawingml.colour_in(font, self._theme)
        templates = list(with_templates(shape))
        fills = (template.find("{*}txBody//{*}solidFill") for template in templates)
        has_colour = ink is not None or any(fill is not None for fill in fills)
        paper = self._background.behind(shape, outermost) if self._background and has_colour else None
        for paragraph in shape.element.findall("{*}txBody/{*}p"):
            depth = max((int(own.get("lvl", 0)) for own in paragraph.findall("{*}pPr")), default=0)
            path = f"{{*}}txBody/{{*}}lstStyle/{{*}}lvl{depth + 1}pPr/{{*}}defRPr"
            defaults = paragraph.findall("{*}pPr/{*}defRPr")
            defaults += [found for template in templates for found in template.findall(path)]
            text, marks = styled(drawingml.runs_of(paragraph, defaults, self._theme, ink, paper))
            yield Block(Kind.ITEM if is_list else Kind.PARAGRAPH, text, level=depth + 1 if is_list else 0, marks=marks)

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [[self._cell(cell) for cell in row.cells if not cell.is_spanned] for row in table.rows]
        return table_blocks(rows, has_header=bool(rows) and names_columns(rows[0], is_marked=table.first_row))

    def _cell(self, cell: Any) -> Cell:
        fill = drawingml.fill_of(cell._tc.find("{*}tcPr"))
        paper = None if fill is None else drawingml.colour_of(fill, self._theme)
        paragraphs = (drawingml.runs_of(p, theme=self._theme, paper=paper) for p in cell._tc.iter("{*}p"))
        return Cell(" ".join(styled(runs)[0] for runs in paragraphs), cell.span_width, cell.span_height)


def _remarks(slide: Any) -> Iterator[Block]:
    notes = list(slide.notes_slide.shapes) if slide.has_notes_slide else []
    texts = (block.text for block in _Walker(slide.part).blocks(notes) if block.text)
    yield from (Block(Kind.PARAGRAPH, f"Notes: {text}" if i == 0 else text) for i, text in enumerate(texts))
    for part in office.related(slide.part, "comments"):
        for comment in parsed(part.blob).iter("{*}text", "{*}txBody"):
            yield Block(Kind.PARAGRAPH, one_line(f"Comment: {''.join(comment.itertext())}"))
