"""Read Word's and PowerPoint's old binary formats, DOC and PPT, from the outline that office-oxide gives of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import office_oxide

from citelight.domain.blocks import Block, Document, Kind, Part, Run, Style, assemble, styled
from citelight.readers.geometry import named
from citelight.readers.original import Original
from citelight.readers.tables import Cell, cell_text, names_columns, table_blocks
from citelight.readers.visibility import WHITE, blanked, blends_in
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

Element = dict[str, Any]

_EMPHASIS: tuple[Style, ...] = ("bold", "italic")
_MARGINS = ("header", "footer", "first_page_header", "first_page_footer", "even_page_header", "even_page_footer")


def read(original: Original) -> Document:
    is_show = original.suffix in (".ppt", ".pps")
    try:
        sections = office_oxide.Document.from_bytes(original.data(), "ppt" if is_show else "doc").to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        if "encrypt" in str(error).lower():
            raise UnreadableError(tr("It has a password. Save a copy without one.")) from error
        raise UnreadableError(
            tr(
                "It is damaged, or in a very old format. Save a copy as {suffix}.",
                suffix=".pptx" if is_show else ".docx",
            )
        ) from error
    return _slides(sections) if is_show else _text(sections)


def _text(sections: list[Element]) -> Document:
    blocks = [block for section in sections for block in _blocks(section["elements"], is_on_white=True)]
    around = (section[name] for section in sections for name in _MARGINS if section.get(name))
    margins = {b.text: b for margin in around for b in _blocks(margin["content"]) if any(map(str.isalpha, b.text))}
    if margins:
        blocks += [Block(Kind.HEADING, "Headers and footers", level=1), *margins.values()]
    return assemble(blocks)


def _slides(sections: list[Element]) -> Document:
    limits.PAGES.check(len(sections))
    blocks, empty = [], []
    for number, section in enumerate(sections, 1):
        own = [block for block in _blocks(section["elements"]) if block.text]
        if notes := cell_text(_blocks(section.get("speaker_notes") or ())):
            own.append(Block(Kind.PARAGRAPH, f"Notes: {notes}"))
        if not own:
            empty.append(number)
        elif own[0].kind is not Kind.HEADING:
            own.insert(0, Block(Kind.HEADING, f"Slide {number}", level=1))
        blocks += [replace(block, page=number, part=Part("slides")) for block in own]
    gap = tr("{slides}: no text. Save it as .pptx to have its pictures read.", slides=named(empty, are_slides=True))
    return assemble(blocks, len(sections), [gap] if empty else [])


def _blocks(elements: Iterable[Element], *, is_on_white: bool = False, depth: int = 0) -> Iterator[Block]:
    """Yield the blocks of these elements. Only in a document's plain paragraphs is the background known."""
    for element in elements:
        kind, content = element["type"], element.get("content") or []
        if kind == "heading":
            yield Block(Kind.HEADING, styled(_runs(content, is_on_white=False))[0], level=element["level"])
        elif kind == "paragraph":
            text, marks = styled(_runs(content, is_on_white=is_on_white and not element.get("background_color")))
            yield Block(Kind.PARAGRAPH, text, marks=marks)
        elif kind == "list":
            yield from _items(element, is_on_white, depth + 1)
        elif kind == "table":
            rows = [[_cell(cell) for cell in row["cells"]] for row in element["rows"]]
            yield from table_blocks(rows, has_header=bool(rows) and names_columns(rows[0], is_marked=False))
        elif kind in ("footnote", "endnote"):
            by = f" by {element['author']}" if element.get("author") else ""
            label = f"Comment{by}" if element.get("marker") == "comment" else "Note"
            yield Block(Kind.PARAGRAPH, styled([(f"{label}: {cell_text(_blocks(content))}", ())])[0])
        elif kind == "text_box":
            yield from _blocks(content)


def _items(element: Element, is_on_white: bool, depth: int) -> Iterator[Block]:
    """Yield a list's items as bullets. The outline does not say how a list is numbered, and a wrong number misleads."""
    for item in element["items"]:
        if text := cell_text(_blocks(item["content"], is_on_white=is_on_white, depth=depth)):
            yield Block(Kind.ITEM, f"• {text}", level=depth)
        if item.get("nested"):
            yield from _items(item["nested"], is_on_white, depth + 1)


def _cell(cell: Element) -> Cell:
    return Cell(cell_text(_blocks(cell["content"])), cell.get("col_span", 1), cell.get("row_span", 1))


def _runs(content: Iterable[Element], *, is_on_white: bool) -> Iterator[Run]:
    for run in content:
        text = run.get("text", " " if run["type"] == "line_break" else "")
        ink = tuple(channel / 255 for channel in run["color"]) if run.get("color") else None
        if run.get("strikethrough") or (is_on_white and not run.get("highlight") and blends_in(ink, WHITE)):
            yield blanked(text), ()
            continue
        styles = [style for style in _EMPHASIS if run.get(style)]
        if run.get("vertical_align") == "superscript":
            styles.append("raised")
        yield text, styles
