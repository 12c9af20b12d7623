"""Find the characters of a PDF page that a reader cannot see. A scan's invisible text layer is not among them."""

import ctypes
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from pypdfium2 import raw as pdfium

from citelight.readers.geometry import around
from citelight.readers.pdf.geometry import displayed_box, picture_share

_NOT_DRAWN = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_PICTURE_SIDE = 900
_FAINTEST = 12


class HiddenText:
    """Finds one page's hidden characters. Drawing a page is slow, so it does that only when some text is suspect."""

    def __init__(self, page: Any, text_page: Any) -> None:
        self.has_text_layer = False
        self._page, self._text_page, self._handle = page, text_page, text_page.raw
        self._colour = [ctypes.c_uint() for _ in range(4)]

    def among(self, characters: Sequence[int]) -> Iterator[int]:
        """Yield those that cannot be seen, given one line's characters without its spaces."""
        for is_suspect, run in itertools.groupby(characters, self.is_suspect):
            if is_suspect and not self._shows(indexes := list(run)):
                yield from indexes

    def is_suspect(self, index: int) -> bool:
        if pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._handle, index)) in _NOT_DRAWN:
            self.has_text_layer = self._is_scan
            return not self._is_scan
        red, green, blue, opacity = self._colour
        is_known = pdfium.FPDFText_GetFillColor(self._handle, index, red, green, blue, opacity)
        return bool(is_known) and (min(red.value, green.value, blue.value) > 245 or opacity.value < 8)

    @functools.cached_property
    def _is_scan(self) -> bool:
        return picture_share(self._page) > 0.3

    @functools.cached_property
    def _picture(self) -> Any:
        return self._page.render(_PICTURE_SIDE / max(self._page.get_size()), grayscale=True).to_pil()

    def _shows(self, indexes: list[int]) -> bool:
        box = around(*(displayed_box(self._page, self._text_page.get_charbox(i)) for i in indexes))
        width, height = self._picture.size
        area = int(box.left * width), int(box.top * height), int(box.right * width) + 1, int(box.bottom * height) + 1
        darkest, lightest = self._picture.crop(area).getextrema()
        return bool(lightest - darkest > _FAINTEST)
