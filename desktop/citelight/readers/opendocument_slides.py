"""Read OpenDocument slides: each slide's title, its shapes from the top, and then its notes and comments."""

import io
from collections.abc import Iterator
from dataclasses import replace

import odfdo

from citelight.domain.blocks import ROWS, Block, Document, Kind, Part, assemble, one_line
from citelight.readers import archive
from citelight.readers.archive import Element
from citelight.readers.embedded import Embedded, size_in_points
from citelight.readers.embedded import members as members
from citelight.readers.opendocument import TextWalker, require_no_password
from citelight.readers.original import Original
from citelight.readers.tables import cell_text
from citelight.system import limits

_NOT_CONTENT = ("page-number", "date-time", "header", "page")
_LEVEL = 15
"""Shapes whose tops are within about this many points stand side by side."""


def read(original: Original) -> Document:
    require_no_password(archive.opened(original))
    show, embedded = odfdo.Document(io.BytesIO(original.data())), Embedded(original)
    slides = show.body.get_elements("draw:page")
    limits.PAGES.check(len(slides))
    walker, blocks = TextWalker(show, embedded), []
    for number, slide in enumerate(slides, 1):
        walker.place = f"slide {number}"
        titles = slide.get_elements("draw:*[@presentation:class='title']")[:1]
        heading = cell_text(block for title in titles for block in walker.blocks(title))
        own = [_without_bullets(block) for block in _shapes(walker, slide, titles) if block.text.strip()]
        own += _remarks(walker, slide)
        if heading or own:
            own.insert(0, Block(Kind.HEADING, heading or f"Slide {number}", level=1))
        blocks += [replace(block, page=number, part=Part("slides")) for block in own]
    return embedded.after(assemble(blocks, len(slides)))


def _shapes(walker: TextWalker, parent: Element, titles: list[Element]) -> Iterator[Block]:
    left_out = [title._xml_element for title in titles]
    for shape in sorted(parent.get_elements("draw:*"), key=_position):
        is_hidden = shape.get_attribute_string("draw:display") in ("none", "printer")
        is_content = shape.get_attribute_string("presentation:class") not in _NOT_CONTENT
        if is_content and not is_hidden and shape._xml_element not in left_out:
            yield from _shapes(walker, shape, titles) if shape.tag in ("draw:g", "draw:a") else walker.blocks(shape)


def _without_bullets(block: Block) -> Block:
    """Return a table's row without bullets, since PowerPoint writes the text of each cell as a list."""
    return replace(block, text=block.text.replace("• ", "")) if block.kind in ROWS else block


def _position(shape: Element) -> tuple[int, float]:
    """Return the row and the left edge of a shape, or of the first shape in a group."""
    for placed in shape.get_elements("descendant-or-self::draw:*[@svg:x]")[:1]:
        left, top = size_in_points(*(placed.get_attribute_string(f"svg:{axis}") or "" for axis in "xy")) or (0, 0)
        return round(top / _LEVEL), left
    return 0, 0


def _remarks(walker: TextWalker, slide: Element) -> Iterator[Block]:
    for page in slide.get_elements("presentation:notes"):
        if notes := cell_text(_shapes(walker, page, [])):
            yield Block(Kind.PARAGRAPH, f"Notes: {notes}")
    for comment in slide.get_elements("*[local-name()='annotation']"):
        yield Block(Kind.PARAGRAPH, one_line(f"Comment: {cell_text(walker.blocks(comment))}"))
