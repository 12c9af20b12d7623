"""Extract the characters of a PDF page, and measure them."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.batch import Indexes, Mask, Numbers, address, outputs, results
from citelight.readers.pdf.geometry import (
    LEFT,
    RIGHT,
    concatenated,
    transformed_areas,
    transformed_points,
    upright_matrix,
)
from citelight.readers.pdf.objects import PageObjects
from citelight.readers.printed_lines import OMITTED

_NO_INK = [0xA0, 0x2002, 0x2003, 0x2009, 0x202F, 0x3000, 0xFFFE]


class Characters:
    """A page's characters, numbered as PDFium numbers them once the page is turned for its text to be read.

    PDFium orders text as the page is shown, and scrambles lines that are shown sideways.
    """

    def __init__(self, page: Any) -> None:
        self.page, self.text_page = page, page.get_textpage()
        shown = page.get_rotation()
        self.rotation = _usual_direction(self.text_page, shown)
        """The page's rotation, in degrees, at which most of its text is upright."""
        if self.rotation != shown:
            self.text_page.close()
            page.set_rotation(self.rotation)
            self.text_page = page.get_textpage()
            page.set_rotation(shown)  # in memory only; the file is opened for reading
        self.upright = upright_matrix(self.rotation)
        self._handle = address(self.text_page.raw)

    @functools.cached_property
    def units(self) -> str:
        """The text, with one code unit for each character."""
        count = self.text_page.count_chars()
        text: str = self.text_page.get_text_range(errors="surrogatepass") if count else ""
        if len(text) == count and len(text.encode("utf-16-le", "surrogatepass")) == 2 * count:
            return text
        # The bulk call merges or leaves out characters here, which would shift every highlight after them.
        return "".join(
            chr(min(code, 0x10FFFF)) for code in results(pdfium.FPDFText_GetUnicode, self._handle, range(count))
        )

    @functools.cached_property
    def codes(self) -> Indexes:
        return np.frombuffer(self.units.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.intp)

    @functools.cached_property
    def printed(self) -> Indexes:
        """The characters that are not spaces, line breaks, or the hyphens that stand for line breaks."""
        is_printed = self.codes > 0x20
        if not self.units.isascii():
            for code in _NO_INK:
                is_printed &= self.codes != code
        return np.flatnonzero(is_printed)

    @functools.cached_property
    def objects(self) -> PageObjects:
        return PageObjects(self.page, self.upright)

    @functools.cached_property
    def owners(self) -> Indexes:
        """The object that draws each character, or -1 for one that PDFium has inserted."""
        places = {handle: index for index, handle in enumerate(self.objects.handles)}
        handles = results(pdfium.FPDFText_GetTextObject, self._handle, range(len(self.units)))
        return np.array([places.get(handle, -1) for handle in handles], np.intp)

    def drawn_by(self, objects: Indexes) -> Indexes:
        """Return the printed characters of some text objects."""
        return self.printed[np.isin(self.owners[self.printed], objects)] if len(objects) else objects

    def origins(self, characters: Indexes) -> Numbers:
        """Return where each character starts on its baseline."""
        points = outputs(pdfium.FPDFText_GetCharOrigin, self._handle, characters.tolist())
        return transformed_points(points, self.upright)

    def areas(self, characters: Indexes | Sequence[int]) -> Numbers:
        """Return the area of each character's whole advance and line height."""
        corners = outputs(pdfium.FPDFText_GetLooseCharBox, self._handle, np.asarray(characters).tolist())
        return transformed_areas(corners, self.upright)

    def ink_areas(self, characters: Indexes) -> Numbers:
        sides = outputs(pdfium.FPDFText_GetCharBox, self._handle, characters.tolist())
        return transformed_areas(sides[:, [0, 2, 1, 3]], self.upright)

    def are_unmapped(self, characters: Indexes) -> Mask:
        """Tell, for each character, whether its font fails to say which letter it is."""
        errors = np.array(results(pdfium.FPDFText_HasUnicodeMapError, self._handle, characters.tolist()))
        return np.asarray(errors == 1)

    def gap(self, before: int, after: int) -> float:
        """Return the distance along the line from the end of one character to the start of another."""
        areas = self.areas([before, after])
        return float(areas[1, LEFT] - areas[0, RIGHT])

    def joint(self, before: int, after: int) -> dict[int, str]:
        """Return what to write for all that stands between two neighbours on a line: spaces, or nothing."""
        is_spaced = self.gap(before, after) > 0.15 * max(self.upright_size(before), self.upright_size(after))
        return dict.fromkeys(range(before + 1, after), " " if is_spaced else OMITTED)

    def upright_size(self, character: int) -> float:
        """Return a character's font size in points, or 0 if it does not stand upright."""
        own = outputs(pdfium.FPDFText_GetMatrix, self._handle, [character])[0]
        along, across, _, up, _, _ = concatenated(own, self.upright).tolist()
        size: float = abs(pdfium.FPDFText_GetFontSize(self.text_page.raw, character) * up)
        return size if abs(across) < 0.05 * abs(along) else 0


def _usual_direction(text_page: Any, shown: int) -> int:
    count = text_page.count_chars()
    matrix = pdfium.FS_MATRIX()
    turns: Counter[int] = Counter()
    for index in range(0, count, max(count // 15, 1)):
        if not pdfium.FPDFText_IsGenerated(text_page.raw, index):
            pdfium.FPDFText_GetMatrix(text_page.raw, index, matrix)
            turns[round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90] += 1
    return turns.most_common(1)[0][0] if turns else shown
