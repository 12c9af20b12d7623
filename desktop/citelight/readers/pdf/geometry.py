"""Measure areas of a PDF page."""

import ctypes
from typing import Any

from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Box

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own points."""

_GRID = 100_000


def displayed_box(page: Any, area: Rectangle) -> Box:
    """Convert an area to fractions of the page as it is shown, allowing for its rotation and crop box."""
    xs, ys = [], []
    for corner in (area[:2], area[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        xs.append(x.value / _GRID)
        ys.append(y.value / _GRID)
    return Box(min(xs), min(ys), max(xs), max(ys))


def picture_share(page: Any) -> float:
    """Return the share of the page that pictures cover. A scan may come in strips, or inside a form object."""
    covered = 0.0
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        area, holder = 1.0, picture
        while holder:
            a, b, c, d, _, _ = holder.get_matrix().get()
            area, holder = area * abs(a * d - b * c), holder.container
        covered += area
    width, height = page.get_size()
    return covered / max(float(width * height), 1)
