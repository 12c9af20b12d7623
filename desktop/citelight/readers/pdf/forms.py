"""Read what was typed or ticked in a PDF's form, and find each field's label."""

import ctypes
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Block, Kind, Patch, one_line
from citelight.readers.pdf.geometry import Rectangle, displayed_box

if TYPE_CHECKING:
    from pypdf import PdfReader

_HIDDEN = 2 | 32
_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_REACH = 220
"""Points from a field to the far end of its label."""


class Field(NamedTuple):
    name: str
    caption: str
    value: str
    area: Rectangle
    is_box: bool


def fields_of(reader: "PdfReader") -> dict[int, list[Field]]:
    """Return the filled fields of each page, from the top down."""
    found: dict[int, list[Field]] = {}
    for number, page in enumerate(reader.pages if "/AcroForm" in reader.root_object else (), 1):
        widgets = (annotation.get_object() for annotation in page.annotations or ())
        fields = [field for widget in widgets if (field := _field(widget))]
        found[number] = sorted(fields, key=lambda field: (-round(field.area[3] / 6), field.area[0]))
    return found


def _field(widget: Any) -> Field | None:
    if not hasattr(widget, "get_inherited") or widget.get("/Subtype") != "/Widget" or "/Rect" not in widget:
        return None
    flags, kind, value = (widget.get_inherited(key) for key in ("/Ff", "/FT", "/V"))
    if widget.get_inherited("/F", 0) & _HIDDEN or (flags or 0) & (_PASSWORD | _PUSH_BUTTON) or kind == "/Sig":
        return None
    if kind == "/Btn":
        is_on = str(widget.get("/AS", value) or "/Off") != "/Off"
        when_off = "" if (flags or 0) & _RADIO else "not ticked"
        text = "ticked" if is_on else when_off
    else:
        options = [option.get_object() for option in widget.get_inherited("/Opt", [])]
        displayed = {str(pair[0]): str(pair[1]) for pair in options if isinstance(pair, list) and len(pair) > 1}
        chosen = value if isinstance(value, list) else [value] if isinstance(value, str) else []
        text = one_line(", ".join(displayed.get(str(item), str(item)) for item in chosen))
    x, y, other_x, other_y = map(float, widget["/Rect"])
    area = min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)
    name, caption = (one_line(str(widget.get_inherited(key, ""))) for key in ("/T", "/TU"))
    return Field(name, "" if (flags or 0) & _RADIO else caption, text, area, kind == "/Btn") if text else None


def typed_on(page: Any) -> Iterator[Field]:
    """Yield what was added with a viewer's text tool, as on a form that has no fields."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note = pdfium.FPDFPage_GetAnnot(page.raw, index)
        if (
            pdfium.FPDFAnnot_GetSubtype(note) == pdfium.FPDF_ANNOT_FREETEXT
            and not pdfium.FPDFAnnot_GetFlags(note) & _HIDDEN
        ):
            size, area = pdfium.FPDFAnnot_GetStringValue(note, b"Contents", None, 0), pdfium.FS_RECTF()
            units = (ctypes.c_ushort * (size // 2))()
            pdfium.FPDFAnnot_GetStringValue(note, b"Contents", units, size)
            pdfium.FPDFAnnot_GetRect(note, area)
            if text := one_line(bytes(units).decode("utf-16-le", "replace")):
                yield Field("", "", text, (area.left, area.bottom, area.right, area.top), False)
        pdfium.FPDFPage_CloseAnnot(note)


def block_of(field: Field, page: Any, text_page: Any) -> Block:
    label = (field.caption or _printed_label(field, text_page) or field.name).rstrip(" :._")
    text = f"{label}: {field.value}" if label else field.value
    return Block(Kind.PARAGRAPH, text, patches=(Patch(0, len(text), displayed_box(page, field.area)),))


def _printed_label(field: Field, text_page: Any) -> str:
    """Find the words that label a field. A box's label usually follows it, and any other stands before it or above."""
    left, bottom, right, top = field.area
    low, high = max(bottom, top - 16) + 2, top - 2
    before, after = (left - _REACH, low, left + 1, high), (right - 1, low, right + _REACH, high)
    for area in (after, before) if field.is_box else (before, (left - 2, top, right, top + 12)):
        # Only as far as the first wide gap, past which lies another field's label.
        words = _phrases(text_page, area)
        if words:
            return words[-1] if area is before else words[0]
    return ""


def _phrases(text_page: Any, area: Rectangle) -> list[str]:
    left, bottom, right, top = area
    rectangles = (text_page.get_rect(i) for i in range(text_page.count_rects()))
    runs: list[list[float]] = []
    for x, _, end, _ in sorted(r for r in rectangles if r[0] < right and r[2] > left and r[1] < top and r[3] > bottom):
        if runs and x - runs[-1][1] < 10:
            runs[-1][1] = max(end, runs[-1][1])
        else:
            runs.append([x, end])
    texts = (one_line(text_page.get_text_bounded(max(x, left), bottom, min(end, right), top)) for x, end in runs)
    return [text for text in texts if re.search(r"[^\W_]", text)]
