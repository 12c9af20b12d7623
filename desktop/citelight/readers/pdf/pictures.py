"""Decide which PDF pages hold text that only text recognition can read."""

import ctypes

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.batch import Mask, outputs, results
from citelight.readers.pdf.geometry import BOTTOM, TOP, heights, widths
from citelight.readers.pdf.objects import PageObjects

_STAMP = 400
"""Characters that a court, a scanner app or a signing service may print over a scan."""
_LETTER_SEGMENTS = 12
_LEAST_SHARE = 0.012
"""A picture that covers less of its page is an icon."""
_LOGO_SHARE = 0.05


def is_picture_of_text(objects: PageObjects, characters: int) -> bool:
    """Tell whether a page with so many characters of its own is a scan."""
    if characters > _STAMP:
        return False
    if objects.picture_share > (0.3 if characters else 0.03):
        return True
    # Some printers turn each letter, or each line, into a drawing.
    segments = results(pdfium.FPDFPath_CountSegments, objects.handles_of(objects.paths)) if characters < 20 else []
    return bool(sum(count for count in segments if count > _LETTER_SEGMENTS) > 40 * _LETTER_SEGMENTS)


class Illustrations:
    """Remembers a document's pictures, so that a letterhead or a background is read only once."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def has_new(self, objects: PageObjects) -> bool:
        """Tell whether a page has pictures that are large enough to hold words, and that no earlier page has."""
        if objects.picture_share < _LEAST_SHARE:
            return False
        areas = objects.areas[objects.pictures]
        pixels = outputs(pdfium.FPDFImageObj_GetImagePixelSize, objects.handles_of(objects.pictures))
        # A picture may come in strips, but a shadow or a gradient is stretched from a few pixels.
        is_large = (np.maximum(widths(areas), heights(areas)) > 100) & (pixels.max(axis=1) >= 100)
        large = objects.pictures[is_large & (pixels.min(axis=1) >= 8) & ~_are_logos(objects)]
        digests = [_digest(handle) for handle in objects.handles_of(large)]
        is_new = np.array([digest not in self._seen for digest in digests], bool)
        if objects.page_shares(large[is_new]).sum() < _LEAST_SHARE:
            return False
        self._seen.update(digests)
        return True


def _are_logos(objects: PageObjects) -> Mask:
    """Tell which pictures are small, and stand at the head of the page or at its very foot."""
    areas, texts, page = objects.areas[objects.pictures], objects.text_areas, objects.page_area
    is_small = (objects.page_shares(objects.pictures) < _LOGO_SHARE) & (widths(areas) < 0.42 * widths(page))
    first_lines = np.quantile(texts[:, BOTTOM], 0.1, method="lower") if len(texts) else page[TOP]
    is_at_head = (areas[:, TOP] < first_lines) & (areas[:, BOTTOM] < page[TOP] + 0.3 * heights(page))
    return np.asarray(is_small & (is_at_head | (areas[:, TOP] > page[BOTTOM] - 0.15 * heights(page))))


def _digest(picture: int) -> int:
    (size,) = results(pdfium.FPDFImageObj_GetImageDataRaw, [picture], 0, 0)
    data = ctypes.create_string_buffer(size)
    results(pdfium.FPDFImageObj_GetImageDataRaw, [picture], ctypes.addressof(data), size)
    return hash(data.raw)
