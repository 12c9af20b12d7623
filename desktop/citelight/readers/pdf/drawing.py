"""Draw a PDF page, and find where characters lie on it."""

import ctypes
from typing import Any

from PIL.Image import Image
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Box
from citelight.readers.geometry import around
from citelight.readers.original import Original
from citelight.readers.pdf.batch import results
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.file import opened
from citelight.readers.pdf.garbling import is_garbled
from citelight.readers.pdf.geometry import Rectangle, displayed_box
from citelight.readers.pdf.pictures import is_picture_of_text


def page_sizes(original: Original) -> list[tuple[float, float]]:
    """Return the size of each page as it is shown, in points. No page is parsed, so this is quick for any length."""
    with opened(original) as pdf:
        return [pdf.get_page_size(index) for index in range(len(pdf))]


def boxes_of(original: Original, number: int, groups: list[list[range]]) -> list[list[Box]]:
    """Return, for each group of characters, one box for each printed line that they lie on."""
    with opened(original) as pdf:
        page = pdf[number - 1]
        text_page = Characters(page).text_page
        return [_line_boxes(page, text_page, characters) for characters in groups]


def _line_boxes(page: Any, text_page: Any, characters: list[range]) -> list[Box]:
    boxes: list[Box] = []
    for index in (index for run in characters for index in run):
        if not chr(pdfium.FPDFText_GetUnicode(text_page.raw, index)).isspace():
            box = displayed_box(page, _glyph_area(text_page, index))
            if boxes and _on_one_line(boxes[-1], box):
                box = around(boxes.pop(), box)
            boxes.append(box)
    return boxes


def render(original: Original, number: int, pixels: int) -> Image:
    with opened(original) as pdf:
        pdf.init_forms()
        return _drawn(pdf[number - 1], pixels)


def render_illustrations(original: Original, number: int, pixels: int) -> Image | None:
    """Draw a page of real text without that text, so that only its pictures are recognised. A scan gives None."""
    with opened(original) as pdf:
        characters = Characters(pdf[number - 1])
        objects = characters.objects
        if is_garbled(characters) or is_picture_of_text(objects, len(characters.printed)):
            return None
        results(pdfium.FPDFPageObj_SetIsActive, objects.handles_of(objects.texts), 0)
        return _drawn(characters.page, pixels, draw_annots=False)


def _drawn(page: Any, pixels: int, *, draw_annots: bool = True) -> Image:
    scale = (pixels / page.get_width() / page.get_height()) ** 0.5
    image: Image = page.render(scale, draw_annots=draw_annots).to_pil().convert("RGB")
    return image


def _glyph_area(text_page: Any, index: int) -> Rectangle:
    """Return a character's area at the full height of its line, trimmed if that would cover the neighbouring lines."""
    left, bottom, right, top = text_page.get_charbox(index, loose=True)
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text_page.raw, index, matrix)
    size = abs(pdfium.FPDFText_GetFontSize(text_page.raw, index) * matrix.d)
    if matrix.d > abs(matrix.b) and top - bottom > 1.2 * size > 0:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(text_page.raw, index, x, y)
        _, ink_bottom, _, ink_top = text_page.get_charbox(index)
        bottom, top = min(ink_bottom, y.value - 0.25 * size), max(ink_top, y.value + 0.85 * size)
    return left, bottom, right, top


def _on_one_line(line: Box, glyph: Box) -> bool:
    """Tell whether a glyph extends a line that runs across the page, or up or down it."""
    across = min(line.right, glyph.right) - max(line.left, glyph.left)
    down = min(line.bottom, glyph.bottom) - max(line.top, glyph.top)
    width, height = glyph.right - glyph.left, glyph.bottom - glyph.top
    line_width, line_height = line.right - line.left, line.bottom - line.top
    if down > 0.7 * min(height, line_height) and line_height < 2 * height + 1e-3:
        return across > -2 * line_height
    return across > 0.7 * max(width, line_width) and down > -line_width and width > 0.7 * height
