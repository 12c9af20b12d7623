"""Read a PDF. PDFium gives its text and geometry, and pypdf its outline and what its forms hold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from citelight.domain.blocks import Box, Document
from citelight.readers.columns import in_reading_order, is_out_of_order
from citelight.readers.members import Member, with_members
from citelight.readers.original import Original
from citelight.readers.pdf import forms, outline
from citelight.readers.pdf.annotations import annotations_of, comments_of
from citelight.readers.pdf.attachments import attachments_of, pins_on
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.file import opened
from citelight.readers.pdf.forms import Field
from citelight.readers.pdf.garbling import is_garbled
from citelight.readers.pdf.geometry import displayed_box, transformed_areas
from citelight.readers.pdf.hidden_text import hidden_text_of
from citelight.readers.pdf.line_breaks import false_breaks
from citelight.readers.pdf.pictures import Illustrations, is_picture_of_text
from citelight.readers.pdf.rules import rules_of
from citelight.readers.pdf.strikeouts import struck_out
from citelight.readers.pdf.superscripts import superscripts_of
from citelight.readers.pdf.text import page_lines
from citelight.readers.pdf.watermarks import closing_over, watermarks_of
from citelight.readers.printed_document import Page, document_of
from citelight.readers.printed_lines import OMITTED
from citelight.system import limits
from citelight.system.translation import tr

_XFA_FORM = tr("It is a form that only Adobe Reader shows. Print it to a new PDF there.")


def read(original: Original) -> Document:
    with opened(original) as pdf:
        limits.PAGES.check(len(pdf))
        has_outline = bool(pdfium.raw.FPDFBookmark_GetFirstChild(pdf, None))
        form = pdf.get_formtype()
        titles, fields = _outline_and_fields(original) if has_outline or form else ({}, {})
        illustrations = Illustrations()
        pages = [_page(pdf, index, fields.get(index + 1, ()), illustrations) for index in range(len(pdf))]
        attachments = attachments_of(original, pdf, (index for index, page in enumerate(pages) if page.has_attachments))
    document = document_of(original, pages)
    gaps = document.gaps
    if form == pdfium.raw.FORMTYPE_XFA_FULL:
        gaps += (_XFA_FORM,)
    document = replace(
        document, blocks=tuple(outline.with_level(block, titles) for block in document.blocks), gaps=gaps
    )
    return with_members(document, original, attachments, level=1) if attachments else document


def members(original: Original) -> list[Member]:
    with opened(original) as pdf:
        return attachments_of(original, pdf, range(len(pdf)))


def _outline_and_fields(original: Original) -> tuple[outline.Titles, dict[int, list[Field]]]:
    import pypdf

    try:
        reader = pypdf.PdfReader(original.stream)
        if reader.is_encrypted:
            any(map(reader.decrypt, ("", *original.passwords)))
        return outline.titles_of(reader), forms.fields_of(reader)
    except Exception:  # pypdf fails in many ways on damage that PDFium reads past
        return {}, {}


def _page(pdf: Any, index: int, fields: Sequence[Field], illustrations: Illustrations) -> Page:
    try:
        characters = Characters(pdf[index])
    except pdfium.PdfiumError:
        return Page(is_damaged=True)
    try:
        page = _read_page(characters, fields, illustrations)
        return replace(page, has_attachments=True) if pins_on(characters.page) else page
    finally:
        characters.page.close()


def _read_page(characters: Characters, fields: Sequence[Field], illustrations: Illustrations) -> Page:
    objects, annotations, rules = characters.objects, annotations_of(characters), rules_of(characters.objects)
    hidden = hidden_text_of(characters, annotations)
    omitted = {*hidden.characters, *struck_out(characters, rules.across, annotations)}
    added = comments_of(annotations, characters, omitted)
    fields = [*fields, *forms.typed_text(annotations)]
    if is_garbled(characters):
        added = forms.blocks_of(fields, [], characters) + added
        return Page(needs_scan=True, added=added, garbled_characters=len(characters.printed))
    watermarks = watermarks_of(characters, omitted)
    replacements = {} if hidden.has_text_layer else superscripts_of(characters) | false_breaks(characters)
    replacements |= dict.fromkeys(omitted, OMITTED) | closing_over(watermarks, characters)
    lines = page_lines(characters, rules, replacements, hidden.overtyped)
    added = forms.blocks_of(fields, lines, characters) + added + watermarks
    if is_out_of_order(lines):
        lines = list(in_reading_order([cell for line in lines for cell in line.cells()]))
    length = sum(len(line.units) for line in lines)
    if hidden.has_text_layer or not (is_picture_of_text(objects, length) or illustrations.has_new(objects)):
        return Page(lines, added=added)
    return Page(lines, needs_scan=True, covered=_text_boxes(characters, hidden.characters), added=added)


def _text_boxes(characters: Characters, hidden: Sequence[int]) -> list[Box]:
    """Return where the page's visible text lies."""
    shown = np.setdiff1d(characters.printed, hidden).astype(np.intp)
    areas = characters.objects.areas[np.unique(characters.owners[shown])]
    return [displayed_box(characters.page, area) for area in transformed_areas(areas, characters.upright).tolist()]
