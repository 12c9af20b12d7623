"""Read what was added to a PDF page in a viewer: comments, typed text, and marks over its text."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Block, Kind, Patch, one_line
from citelight.readers.pdf.batch import Indexes, Numbers, address, outputs
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import Rectangle, centres, displayed_box, overlapping, transformed_areas
from citelight.text.terms import squeezed

HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TEXT_MARKUP = (
    *(pdfium.FPDF_ANNOT_HIGHLIGHT, pdfium.FPDF_ANNOT_UNDERLINE),
    *(pdfium.FPDF_ANNOT_SQUIGGLY, pdfium.FPDF_ANNOT_STRIKEOUT),
)
_MARKUP = (
    *_TEXT_MARKUP,
    *(pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_CARET, pdfium.FPDF_ANNOT_STAMP),
    *(pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_CIRCLE, pdfium.FPDF_ANNOT_INK),
    *(pdfium.FPDF_ANNOT_POLYGON, pdfium.FPDF_ANNOT_POLYLINE, pdfium.FPDF_ANNOT_FILEATTACHMENT),
)
_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Annotation:
    kind: int
    """One of PDFium's annotation subtypes."""
    text: str
    author: str
    rectangle: Rectangle
    areas: Numbers
    """The stretches of text that it marks, the strokes that it draws, or else its whole area, once upright."""


def annotations_of(characters: Characters) -> list[Annotation]:
    """Return the page's visible markup. Links and form fields are not markup."""
    page, found = characters.page.raw, []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        handle = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(handle)
        if kind in _MARKUP and not pdfium.FPDFAnnot_GetFlags(handle) & HIDDEN:
            area = pdfium.FS_RECTF()
            pdfium.FPDFAnnot_GetRect(handle, area)
            rectangle = area.left, area.bottom, area.right, area.top
            corners = [(*points.min(axis=0), *points.max(axis=0)) for points in _shapes(handle, kind) if len(points)]
            areas = transformed_areas(np.array(corners or [rectangle]), characters.upright)
            found.append(Annotation(kind, _string(handle, b"Contents"), _string(handle, b"T"), rectangle, areas))
        pdfium.FPDFPage_CloseAnnot(handle)
    return found


def marked_by(annotation: Annotation, characters: Characters) -> Indexes:
    """Return the characters that a highlight, an underline or a strike-out applies to."""
    inside, _ = overlapping(centres(characters.areas(characters.printed)), annotation.areas)
    return characters.printed[np.unique(inside)]


def comments_of(annotations: list[Annotation], characters: Characters, omitted: set[int]) -> list[Block]:
    """Return each comment with its author, and with the words that it is about if it marks any."""
    blocks = []
    for annotation in annotations:
        if not annotation.text or annotation.kind == pdfium.FPDF_ANNOT_FREETEXT:
            continue
        marked = marked_by(annotation, characters).tolist() if annotation.kind in _TEXT_MARKUP else []
        if marked and squeezed(_words(marked, characters)) == squeezed(annotation.text):
            continue  # some viewers copy the marked words into the comment
        quote = _words([index for index in marked if index not in omitted], characters)
        by = f" by {annotation.author}" if annotation.author else ""
        on = f" on “{quote}”" if 0 < len(quote) <= _LONGEST_QUOTE else ""
        text = f"Comment{by}{on}: {annotation.text}"
        patch = Patch(0, len(text), displayed_box(characters.page, annotation.rectangle))
        blocks.append(Block(Kind.PARAGRAPH, text, patches=(patch,)))
    return blocks


def _words(indexes: list[int], characters: Characters) -> str:
    chosen = set(indexes)
    return one_line("".join(characters.units[i] + ("" if i + 1 in chosen else " ") for i in indexes))


def _shapes(handle: Any, kind: int) -> list[Numbers]:
    """Return the points of each marked stretch of text, or of each stroke."""
    if kind in _TEXT_MARKUP:
        quadrilaterals = range(pdfium.FPDFAnnot_CountAttachmentPoints(handle))
        return list(outputs(pdfium.FPDFAnnot_GetAttachmentPoints, address(handle), quadrilaterals).reshape(-1, 4, 2))
    if kind == pdfium.FPDF_ANNOT_LINE:
        return list(outputs(pdfium.FPDFAnnot_GetLine, [address(handle)]).reshape(1, 2, 2))
    strokes = []
    for stroke in range(pdfium.FPDFAnnot_GetInkListCount(handle)):
        points = (pdfium.FS_POINTF * pdfium.FPDFAnnot_GetInkListPath(handle, stroke, None, 0))()
        pdfium.FPDFAnnot_GetInkListPath(handle, stroke, points, len(points))
        strokes.append(np.array([(point.x, point.y) for point in points]))
    return strokes


def _string(handle: Any, key: bytes) -> str:
    size = pdfium.FPDFAnnot_GetStringValue(handle, key, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    pdfium.FPDFAnnot_GetStringValue(handle, key, units, size)
    return one_line(bytes(units).decode("utf-16-le", "replace"))
