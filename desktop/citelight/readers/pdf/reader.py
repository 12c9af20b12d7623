"""Read a PDF. PDFium gives its text and geometry, and pypdf its outline and what its forms hold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pypdfium2 as pdfium

from citelight.domain.blocks import Document
from citelight.readers.columns import in_reading_order, is_out_of_order
from citelight.readers.original import Original
from citelight.readers.pdf import outline
from citelight.readers.pdf.file import opened
from citelight.readers.pdf.forms import Field, block_of, fields_of, typed_on
from citelight.readers.pdf.geometry import displayed_box, picture_share
from citelight.readers.pdf.text import is_garbled, page_lines, upright_text
from citelight.readers.printed_document import Page, document_of
from citelight.system import limits
from citelight.system.translation import tr

_STAMP = 400
"""Characters that a court, a scanner app or a signing service may print over a scan."""
_LETTER_SEGMENTS = 12
_XFA_FORM = tr("It is a form that only Adobe Reader shows. Print it to a new PDF there.")


def read(original: Original) -> Document:
    with opened(original) as pdf:
        limits.PAGES.check(len(pdf))
        has_outline = bool(pdfium.raw.FPDFBookmark_GetFirstChild(pdf, None))
        form = pdf.get_formtype()
        titles, fields = _outline_and_fields(original) if has_outline or form else ({}, {})
        pages = [_page(pdf, index, fields.get(index + 1, ())) for index in range(len(pdf))]
    document = document_of(original, pages)
    gaps = document.gaps
    if form == pdfium.raw.FORMTYPE_XFA_FULL:
        gaps += (_XFA_FORM,)
    return replace(document, blocks=tuple(outline.with_level(block, titles) for block in document.blocks), gaps=gaps)


def _outline_and_fields(original: Original) -> tuple[outline.Titles, dict[int, list[Field]]]:
    import pypdf

    try:
        reader = pypdf.PdfReader(original.stream)
        if reader.is_encrypted:
            any(map(reader.decrypt, ("", *original.passwords)))
        return outline.titles_of(reader), fields_of(reader)
    except Exception:  # pypdf fails in many ways on damage that PDFium reads past
        return {}, {}


def _page(pdf: Any, index: int, fields: Sequence[Field]) -> Page:
    try:
        page = pdf[index]
        text_page = upright_text(page)
    except pdfium.PdfiumError:
        return Page(is_damaged=True)
    try:
        filled = [block_of(field, page, text_page) for field in (*fields, *typed_on(page))]
        if is_garbled(text_page):
            return Page(needs_scan=True, fields=filled)
        lines, has_text_layer = page_lines(page, text_page)
        if is_out_of_order(lines):
            lines = list(in_reading_order([cell for line in lines for cell in line.cells()]))
        if has_text_layer or not _is_picture_of_text(page, sum(len(line.units) for line in lines)):
            return Page(lines, fields=filled)
        covered = [displayed_box(page, text_page.get_rect(i)) for i in range(text_page.count_rects())]
        return Page(lines, needs_scan=True, covered=covered, fields=filled)
    finally:
        page.close()


def _is_picture_of_text(page: Any, characters: int) -> bool:
    if characters > _STAMP:
        return False
    if picture_share(page) > (0.3 if characters else 0.03):
        return True
    # Some printers turn each letter, or each line, into a drawing.
    paths = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_PATH]) if characters < 20 else ()
    segments: list[int] = [pdfium.raw.FPDFPath_CountSegments(path) for path in paths]
    return sum(count for count in segments if count > _LETTER_SEGMENTS) > 40 * _LETTER_SEGMENTS
