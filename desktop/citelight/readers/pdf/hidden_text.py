"""Find the characters of a PDF page that a reader cannot see. A scan's invisible text layer is not among them.

Drawing a page is slow. So positions and colours pick out the text that may be hidden, and only then is that part of
the page drawn, with the text and without it. A character that makes no difference is hidden.
"""

import ctypes
import itertools
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.annotations import Annotation
from citelight.readers.pdf.batch import Indexes, Mask, Numbers, outputs, results
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import centres, heights, intersection, overlapping, union, widths
from citelight.readers.pdf.objects import PageObjects

SMALLEST = 1.5
"""The smallest print that can be read, in points."""
_NOT_DRAWN = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_COVERING = (pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_POLYGON)
_FAINTEST = 12
"""The least difference in red, green or blue that can be seen."""
_SCAN_SHARE = 0.3
_PIXELS_A_POINT = 2
_MOST_PIXELS = 4_000_000


@dataclass(frozen=True)
class HiddenText:
    characters: list[int] = field(default_factory=list)
    has_text_layer: bool = False
    """Whether the page is a scan that comes with its own invisible text."""
    overtyped: dict[int, range] = field(default_factory=dict)
    """The characters that were typed over a covered stretch, by the last character of that stretch."""


def hidden_text_of(characters: Characters, annotations: list[Annotation]) -> HiddenText:
    objects = characters.objects
    texts = objects.texts
    if not len(texts):
        return HiddenText()
    is_scan = objects.picture_share > _SCAN_SHARE
    colours = objects.fill_colours(texts)
    modes = objects.render_modes(texts)
    is_outlined = (modes == pdfium.FPDF_TEXTRENDERMODE_STROKE) | (modes == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
    is_undrawn = (modes == _NOT_DRAWN[0]) | (modes == _NOT_DRAWN[1]) | ((colours[:, 3] < 8) & ~is_outlined)
    layers = _Layers(objects, colours, annotations)
    is_layer = is_undrawn & is_scan
    if is_scan and layers.is_under_picture.mean() > 0.8:
        is_layer |= layers.is_under_picture
    is_suspect = layers.is_covered | layers.blends_in | _are_clipped(objects)
    # Where each letter is an object of its own, a sample tells whether the page has layers.
    if _are_optional(objects, texts[:: max(len(texts) // 200, 1)]).any():
        is_suspect |= _are_optional(objects, texts)
    suspects = texts[is_suspect & ~is_undrawn & ~is_layer]
    hidden = [
        _microscopic(characters, texts[~is_layer]),
        characters.drawn_by(texts[_are_off_page(objects)]),
        _standing_for_nothing(characters, texts[is_undrawn & ~is_layer], texts[~is_undrawn]),
        unseen := _making_no_difference(characters, suspects),
    ]
    overtyped = _overtyped(characters, unseen, layers) if len(unseen) else {}
    return HiddenText(np.concatenate(hidden).tolist(), bool(is_layer.any()), overtyped)


class _Layers:
    """What is painted over and under each text object."""

    def __init__(self, objects: PageObjects, colours: Numbers, annotations: list[Annotation]) -> None:
        texts, areas = objects.texts, objects.text_areas
        shapes = objects.paths[np.minimum(widths(objects.areas), heights(objects.areas))[objects.paths] > 3]
        paints = np.sort(np.concatenate([shapes, objects.pictures, objects.shadings]))
        self.is_covered = np.zeros(len(texts), bool)
        self.is_under_picture = np.zeros(len(texts), bool)
        self.first_cover = np.full(len(objects.handles), len(objects.handles))
        """The first object that is painted over each object."""
        backgrounds = np.full((len(texts), 3), 255.0)
        is_on_mixed_ground = np.zeros(len(texts), bool)
        for annotation in annotations:
            if annotation.kind in _COVERING:
                self.is_covered[_much_overlapping(areas, annotation.areas)[0]] = True
        text, paint = _much_overlapping(areas, objects.areas[paints])
        if len(text):
            fills, is_plain, is_painted = _fills(objects, paints)
            text, paint = text[is_painted[paint]], paint[is_painted[paint]]
            is_over = paints[paint] > texts[text]
            covers = is_over & (fills[paint, 3] > 240)
            self.is_covered[text[covers]] = True
            self.is_under_picture[text[is_over & np.isin(paints, objects.pictures)[paint]]] = True
            np.minimum.at(self.first_cover, texts[text[covers]], paints[paint[covers]])
            text, paint = text[~is_over], paint[~is_over]
            common = intersection(areas[text], objects.areas[paints[paint]])
            is_ground = is_plain[paint] & (widths(common) > widths(areas[text]) - 1)
            ground = np.full(len(texts), -1)
            np.maximum.at(ground, text[is_ground], paint[is_ground])
            backgrounds[ground >= 0] = fills[ground[ground >= 0], :3]
            is_alike = is_plain[paint] & _are_alike(colours[text], fills[paint])
            is_on_mixed_ground[text[is_alike & (paint > ground[text])]] = True
        self.blends_in: Mask = _are_alike(colours, backgrounds) | is_on_mixed_ground


def _much_overlapping(texts: Numbers, others: Numbers) -> tuple[Indexes, Indexes]:
    """Return the pairs in which the other area is large enough to hide a character of the text."""
    text, other = overlapping(texts, others)
    common = intersection(texts[text], others[other])
    is_much = (heights(common) > 0.55 * np.minimum(heights(texts[text]), 12)) & (
        widths(common) > np.minimum(0.6 * widths(texts[text]), 2.5)
    )
    return text[is_much], other[is_much]


def _fills(objects: PageObjects, paints: Indexes) -> tuple[Numbers, Mask, Mask]:
    """Return each object's colour, whether it is of that one opaque colour, and whether it fills its area at all."""
    is_path = np.isin(paints, objects.paths)
    modes = outputs(pdfium.FPDFPath_GetDrawMode, objects.handles_of(paints))
    is_filled = modes[:, 0] != pdfium.FPDF_FILLMODE_NONE
    colours = objects.fill_colours(paints)
    is_plain = is_filled & (colours[:, 3] > 240)
    # A thick line can serve as a marker pen does.
    is_stroke = is_path & ~is_filled
    if is_stroke.any():
        strokes = objects.handles_of(paints[is_stroke])
        colours[is_stroke] = objects.stroke_colours(paints[is_stroke])
        is_filled[is_stroke] = outputs(pdfium.FPDFPageObj_GetStrokeWidth, strokes)[:, 0] > 5
    return colours, is_plain, is_filled | ~is_path


def _are_alike(colours: Numbers, others: Numbers) -> Mask:
    is_near: Mask = np.abs(colours[:, :3] - others[:, :3]) <= _FAINTEST
    return is_near[:, 0] & is_near[:, 1] & is_near[:, 2]


def _are_clipped(objects: PageObjects) -> Mask:
    areas = intersection(objects.text_areas, objects.page_area)
    left = intersection(areas, objects.clips(objects.texts))
    is_cut = (widths(left) < np.maximum(widths(areas) - 2.5, 0.4 * widths(areas))) | (
        heights(left) < np.maximum(heights(areas) - 12, 0.45 * heights(areas))
    )
    return is_cut & (heights(areas) > 0.1) & (widths(areas) > 0)


def _are_optional(objects: PageObjects, texts: Indexes) -> Mask:
    """Tell which text objects belong to a layer, which may be switched off."""
    counts = np.array(results(pdfium.FPDFPageObj_CountMarks, objects.handles_of(texts)))
    is_optional = np.zeros(len(texts), bool)
    name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
    for depth in range(counts.max()):
        rows = np.flatnonzero(counts > depth)
        marks = results(pdfium.FPDFPageObj_GetMark, objects.handles_of(texts[rows]), depth)
        layers = []
        for mark in set(marks):
            name[0] = 0
            results(pdfium.FPDFPageObjMark_GetName, [mark], ctypes.addressof(name), 6, ctypes.addressof(length))
            if bytes(name).decode("utf-16-le", "replace") == "OC\0":
                layers.append(mark)
        if layers:
            is_optional[rows[np.isin(marks, layers)]] = True
    return is_optional


def _are_off_page(objects: PageObjects) -> Mask:
    common = intersection(objects.text_areas, objects.page_area)
    return np.minimum(widths(common), heights(common)) < -12


def _microscopic(characters: Characters, texts: Indexes) -> Indexes:
    objects = characters.objects
    low = texts[heights(objects.areas)[texts] < SMALLEST]
    tiny = characters.drawn_by(low[objects.font_sizes(low) < SMALLEST] if len(low) else low)
    # A Type 3 font may claim any size, and the ink of its full stop is small, but it still takes up room.
    return tiny[widths(characters.areas(tiny)) < 0.9] if len(tiny) else tiny


def _standing_for_nothing(characters: Characters, undrawn: Indexes, drawn: Indexes) -> Indexes:
    """Return the characters of undrawn text, unless it gives the words of a picture or of outlines that lie there."""
    if not len(undrawn):
        return undrawn
    areas = characters.objects.areas
    picture = _Picture(characters, union(areas[undrawn]))
    pixels = picture.drawn()
    is_idle = np.array([not picture.has_contrast(pixels, area) for area in areas[undrawn]])
    is_idle[_much_overlapping(areas[undrawn], areas[drawn])[0]] = True
    return characters.drawn_by(undrawn[is_idle])


def _making_no_difference(characters: Characters, suspects: Indexes) -> Indexes:
    objects = characters.objects
    indexes = characters.drawn_by(suspects)
    if not len(indexes):
        return indexes
    areas = characters.ink_areas(indexes)
    picture = _Picture(characters, union(areas))
    with_text = picture.drawn()
    results(pdfium.FPDFPageObj_SetIsActive, objects.handles_of(suspects), 0)
    without_text = picture.drawn()
    results(pdfium.FPDFPageObj_SetIsActive, objects.handles_of(suspects), 1)
    channels = np.maximum(with_text, without_text) - np.minimum(with_text, without_text) > _FAINTEST
    differs = channels[..., 0] | channels[..., 1] | channels[..., 2]
    is_hidden = np.array([not _shows(picture.part(differs, area)) for area in areas])
    return _without_retyped(characters, indexes[is_hidden], np.setdiff1d(objects.texts, suspects))


def _shows(differs: Mask) -> bool:
    """Tell whether enough of a character's pixels differ for it to be made out. What runs off the page is kept."""
    if not differs.size:
        return True
    rows = np.flatnonzero(differs.any(axis=1))
    height, width = differs.shape
    return bool(len(rows) and rows[-1] - rows[0] + 1 >= 0.4 * height and differs.any(axis=0).sum() >= int(0.35 * width))


def _without_retyped(characters: Characters, hidden: Indexes, visible: Indexes) -> Indexes:
    """Keep a covered character that was typed again in the same place, since PDFium lists only the first of the two."""
    middles = centres(characters.ink_areas(hidden))
    under, over = overlapping(middles, characters.objects.areas[visible])
    is_later = visible[over] > characters.owners[hidden[under]]
    under, over = under[is_later], over[is_later]
    if not len(under):
        return hidden
    listed = characters.drawn_by(visible[over])
    replaced, _ = overlapping(middles, characters.areas(listed))
    retyped = np.setdiff1d(under, replaced)
    # The middle of a covered character may also fall in a space between new words.
    spaces = np.flatnonzero(np.isin(characters.owners, visible[over]) & (characters.codes == ord(" ")))
    retyped = np.setdiff1d(retyped, overlapping(middles, characters.areas(spaces))[0])
    return np.delete(hidden, retyped)


def _overtyped(characters: Characters, hidden: Indexes, layers: _Layers) -> dict[int, range]:
    units, owners = characters.units, characters.owners
    is_hidden = set(hidden.tolist())
    visible = np.setdiff1d(characters.printed, hidden)
    middles = centres(characters.areas(visible))
    ends = [i + 1 for i, (a, b) in enumerate(itertools.pairwise(hidden.tolist())) if units[a + 1 : b].strip(" ")]
    found: dict[int, range] = {}
    taken: set[int] = set()
    for stretch in np.split(hidden, ends):
        area = union(characters.areas(stretch))
        there = visible[overlapping(middles, area[None])[0]]
        there = there[owners[there] > layers.first_cover[owners[stretch]].max()]
        typed = characters.drawn_by(owners[there])
        if len(typed):
            span = range(typed[0], typed[-1] + 1)
            is_whole = (
                len(typed) == np.isin(characters.printed, span).sum() and "\n" not in units[span.start : span.stop]
            )
            if is_whole and taken.isdisjoint(span) and is_hidden.isdisjoint(span):
                found[int(stretch[-1])] = span
                taken.update(span)
    return found


class _Picture:
    """Draws a part of the page, upright."""

    def __init__(self, characters: Characters, area: Numbers) -> None:
        self._page, self._page_area = characters.page, characters.objects.page_area
        self._quarters = (characters.rotation - self._page.get_rotation()) // 90 % 4
        area = intersection(area + np.array([-1, -1, 1, 1]), self._page_area)
        width, height = max(float(widths(area)), 0.5), max(float(heights(area)), 0.5)
        self._scale = min(_PIXELS_A_POINT, math.sqrt(_MOST_PIXELS / width / height))
        self._size = math.ceil(width * self._scale), math.ceil(height * self._scale)
        self._whole = np.round((self._page_area[2:] - self._page_area[:2]) * self._scale).astype(int).tolist()
        self._corner = np.floor((area[:2] - self._page_area[:2]) * self._scale).astype(int).tolist()

    def drawn(self) -> NDArray[np.uint8]:
        bitmap = pypdfium2.PdfBitmap.new_native(*self._size, pdfium.FPDFBitmap_BGRx)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *self._size)
        left, top = self._corner
        pdfium.FPDF_RenderPageBitmap(bitmap, self._page, -left, -top, *self._whole, self._quarters, pdfium.FPDF_ANNOT)
        pixels: NDArray[np.uint8] = bitmap.to_numpy()
        return pixels

    def part(self, pixels: NDArray[Any], area: Numbers) -> NDArray[Any]:
        page_left, page_top, _, _ = self._page_area.tolist()
        left, top, right, bottom = area.tolist()
        columns = self._span(left - page_left, right - page_left, self._corner[0])
        return pixels[self._span(top - page_top, bottom - page_top, self._corner[1]), columns]

    def has_contrast(self, pixels: NDArray[np.uint8], area: Numbers) -> bool:
        part = self.part(pixels, area)[..., :3]
        return bool(part.size and np.ptp(part, axis=(0, 1)).max() > _FAINTEST)

    def _span(self, start: float, end: float, corner: int) -> slice:
        first = round(start * self._scale) - corner
        last = max(round(end * self._scale) - corner, first + 1)
        return slice(max(first, 0), max(last, 0))
