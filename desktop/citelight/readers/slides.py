"""Read PowerPoint files: each slide's shapes from the top, then its notes and comments."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx

from citelight.domain.blocks import Block, Document, Kind, Part, Style, assemble, one_line, styled
from citelight.readers import office
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.geometry import named
from citelight.readers.original import Original
from citelight.readers.tables import Cell, names_columns, table_blocks
from citelight.system import limits
from citelight.system.translation import tr

_SLIDES = Part("slides")
_STYLES: dict[str, Style] = {"b": "bold", "i": "italic", "baseline": "raised"}
_NOT_CONTENT = ("sldNum", "sldImg", "dt", "hdr")
_ON = ("1", "true")
_LEVEL = 200_000
"""Shapes whose tops are within about half a centimetre stand side by side."""


def read(original: Original) -> Document:
    slides = list(pptx.Presentation(office.package(original)).slides)
    limits.PAGES.check(len(slides))
    blocks, pictures = [], []
    for number, slide in enumerate(slides, 1):
        for wrapper in list(slide.element.iter("{*}AlternateContent")):  # around a shape with a formula, for one
            for shape in wrapper.findall("{*}Choice/{*}sp"):
                wrapper.addprevious(shape)
        title = slide.shapes.title
        heading = one_line(title.text_frame.text) if title is not None and title.has_text_frame else ""
        shapes = [shape for shape in slide.shapes if shape != title or not heading]
        own = [block for block in (*_blocks(shapes, slide.part), *_remarks(slide)) if block.text.strip()]
        if heading or own:
            own.insert(0, Block(Kind.HEADING, heading or f"Slide {number}", level=1))
        elif slide.element.find(".//{*}pic") is not None:
            pictures.append(number)
        blocks += [replace(block, page=number, part=_SLIDES) for block in own]
    gap = tr(
        "{slides}: only pictures, whose text is read if you save it as a PDF.",
        slides=named(pictures, are_slides=True),
    )
    return assemble(blocks, len(slides), [gap] if pictures else [])


def _blocks(shapes: list[Any], part: Any) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (round((shape.top or 0) / _LEVEL), shape.left or 0)):
        element = shape.element
        placeholder = element.find("*/{*}nvPr/{*}ph")
        is_hidden = any(about.get("hidden") in _ON for about in element.findall("*/{*}cNvPr"))
        if is_hidden or (placeholder is not None and placeholder.get("type") in _NOT_CONTENT):
            continue
        if name_of(element) == "grpSp":
            yield from _blocks(list(shape.shapes), part)
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table)
        else:
            is_list = placeholder is not None and placeholder.get("type", "body") in ("body", "obj")
            yield from (_paragraph(paragraph, is_list) for paragraph in element.findall("{*}txBody/{*}p"))
            yield from office.graphic_blocks(element, part)


def _paragraph(paragraph: Element, is_list: bool) -> Block:
    text, marks = styled(
        (
            " " if name_of(run) == "br" else "".join(text.text or "" for text in run.iter("{*}t")),
            [style for key, style in _STYLES.items() for own in run.findall("{*}rPr") if _is_set(own.get(key, "0"))],
        )
        for run in paragraph
    )
    depth = max((int(own.get("lvl", 0)) for own in paragraph.findall("{*}pPr")), default=0)
    return Block(Kind.ITEM if is_list else Kind.PARAGRAPH, text, level=depth + 1 if is_list else 0, marks=marks)


def _is_set(value: str) -> bool:
    return value not in ("0", "false") and not value.startswith("-")


def _table(table: Any) -> Iterator[Block]:
    rows = [
        [Cell(cell.text, cell.span_width, cell.span_height) for cell in row.cells if not cell.is_spanned]
        for row in table.rows
    ]
    return table_blocks(rows, has_header=bool(rows) and names_columns(rows[0], is_marked=table.first_row))


def _remarks(slide: Any) -> Iterator[Block]:
    notes = list(slide.notes_slide.shapes) if slide.has_notes_slide else []
    texts = (block.text for block in _blocks(notes, slide.part) if block.text)
    yield from (Block(Kind.PARAGRAPH, f"Notes: {text}" if i == 0 else text) for i, text in enumerate(texts))
    for relation in slide.part.rels.values():
        if relation.reltype.endswith("/comments") and not relation.is_external:
            for comment in parsed(relation.target_part.blob).iter("{*}text", "{*}txBody"):
                yield Block(Kind.PARAGRAPH, one_line(f"Comment: {''.join(comment.itertext())}"))
