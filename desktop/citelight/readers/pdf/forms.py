"""Read what was typed or ticked in a PDF's form, each value after its label."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Block, Kind, Patch, one_line
from citelight.readers.pdf import bidi
from citelight.readers.pdf.annotations import HIDDEN, Annotation
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import Rectangle, displayed_box, transformed_areas
from citelight.readers.pdf.labels import Area, Labels, Phrase, phrases_of
from citelight.readers.printed_lines import Line

if TYPE_CHECKING:
    from pypdf import PdfReader

_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_TICKED, _NOT_TICKED = "ticked", "not ticked"


class Field(NamedTuple):
    name: str
    caption: str
    value: str
    """Empty if nothing was typed, or for a radio button that was not chosen."""
    area: Rectangle
    kind: Literal["text", "check box", "radio button"] = "text"


class _Entry(NamedTuple):
    field: Field
    label: str
    area: Area


def fields_of(reader: "PdfReader") -> dict[int, list[Field]]:
    """Return the visible fields of each page."""
    found: dict[int, list[Field]] = {}
    for number, page in enumerate(reader.pages if "/AcroForm" in reader.root_object else (), 1):
        widgets = (annotation.get_object() for annotation in page.annotations or ())
        found[number] = list(filter(None, map(_field, widgets)))
    return found


def _field(widget: Any) -> Field | None:
    if not hasattr(widget, "get_inherited") or widget.get("/Subtype") != "/Widget" or "/Rect" not in widget:
        return None
    flags, kind, value = widget.get_inherited("/Ff") or 0, widget.get_inherited("/FT"), widget.get_inherited("/V")
    if widget.get_inherited("/F", 0) & HIDDEN or flags & (_PASSWORD | _PUSH_BUTTON) or kind == "/Sig":
        return None
    x, y, other_x, other_y = map(float, widget["/Rect"])
    area = min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)
    name, caption = (one_line(str(widget.get_inherited(key, ""))) for key in ("/T", "/TU"))
    if kind != "/Btn":
        options = [option.get_object() for option in widget.get_inherited("/Opt", [])]
        displayed = {str(pair[0]): str(pair[1]) for pair in options if isinstance(pair, list) and len(pair) > 1}
        values = value if isinstance(value, list) else [value]
        chosen = (displayed.get(str(item), str(item)) for item in values if isinstance(item, str))
        return Field(name, caption, one_line(", ".join(chosen)), area)
    is_on = _is_on(widget, value)
    if flags & _RADIO:
        return Field(name, caption, _TICKED if is_on else "", area, "radio button")
    return Field(name, caption, _TICKED if is_on else _NOT_TICKED, area, "check box")


def _is_on(widget: Any, value: Any) -> bool:
    """A button that does not state its own appearance is on if its field's value names one of its appearances."""
    state = str(widget.get("/AS", value) or "/Off")
    appearances = widget["/AP"]["/N"] if "/AP" in widget and "/N" in widget["/AP"] else None
    return state != "/Off" and ("/AS" in widget or appearances is None or state in appearances)


def typed_text(annotations: Sequence[Annotation]) -> list[Field]:
    """Return what was added with a viewer's text tool, as on a form that has no fields."""
    typed = (annotation for annotation in annotations if annotation.kind == pdfium.FPDF_ANNOT_FREETEXT)
    return [Field("", "", annotation.text, annotation.rectangle) for annotation in typed]


def blocks_of(fields: Sequence[Field], lines: Sequence[Line], characters: Characters) -> list[Block]:
    """Return a block for each filled field and for each question that boxes answer, from the top of the page."""
    if not any(field.value for field in fields):
        return []
    corners = np.array([field.area for field in fields])
    areas = [Area(*area) for area in transformed_areas(corners, characters.upright).tolist()]
    is_right_to_left = bidi.is_mostly_right_to_left(characters.units)
    labels = Labels(phrases_of(lines, characters, areas), areas, is_right_to_left=is_right_to_left)
    placed = sorted(zip(fields, areas, strict=True), key=lambda pair: _position(pair[1]))
    groups = [
        ("", [_Entry(field, field.caption or labels.of_text_field(area) or field.name, area)])
        for field, area in placed
        if field.kind == "text" and field.value
    ]
    groups += _questions([(field, area) for field, area in placed if field.kind != "text"], labels)
    groups.sort(key=lambda group: _position(group[1][0].area))
    return [_block(question, entries, characters.page) for question, entries in groups]


def _position(area: Area) -> tuple[int, float]:
    return round(area.top / 6), area.left


def _questions(boxes: list[tuple[Field, Area]], labels: Labels) -> Iterator[tuple[str, list[_Entry]]]:
    """Group boxes under their questions. A caption that several boxes share is their question, not their label."""
    captions = Counter((field.name, field.caption) for field, _ in boxes)
    groups: dict[Phrase | str | int, tuple[str, list[_Entry]]] = {}
    choices = labels.of_boxes([area for _, area in boxes])
    for number, ((field, area), choice) in enumerate(zip(boxes, choices, strict=True)):
        is_shared = field.kind == "radio button" or captions[field.name, field.caption] > 1
        printed = choice.label.text if choice.label else ""
        question = choice.question.text if choice.question else ""
        if is_shared:
            label, question = printed or field.name, question or field.caption
        elif printed and printed.casefold() not in field.caption.casefold() and field.caption:
            label, question = printed, question or field.caption
        else:
            label = field.caption or printed or field.name
            question = "" if question.casefold() in label.casefold() else question
        key = choice.question if question and choice.question else field.name if is_shared else number
        if field.value:
            groups.setdefault(key, (question, []))[1].append(_Entry(field, label, area))
    yield from groups.values()


def _block(question: str, entries: list[_Entry], page: Any) -> Block:
    """What was ticked comes first, straight after the question."""
    text = question.rstrip(" :._")
    if text:
        text += " " if text.endswith(("?", "？", "؟")) else ": "
    patches: list[Patch] = []
    for entry in sorted(entries, key=lambda entry: entry.field.value == _NOT_TICKED):
        start = len(text) if patches else 0
        text += "; " if patches else ""
        label = entry.label.rstrip(" :._")
        text += f"{label}: {entry.field.value}" if label else entry.field.value
        patches.append(Patch(start, len(text), displayed_box(page, entry.field.area)))
    return Block(Kind.PARAGRAPH, text, patches=tuple(patches))
