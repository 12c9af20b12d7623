"""One PDF page as printed lines, each tied to PDFium's character numbers."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw as pdfium

from citelight.reading.blocks import CELL
from citelight.reading.lines import LIST_MARKER

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile(r"[^\s\x00-\x1f\ufffe][^\r\n\ufffe\x02]*([\ufffe\x02])?")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\uffff\ufdd0\ufdd1]")
_GAP = re.compile(r" +")
_ENDS_IN_FIGURES = re.compile(r"[\d)%—–] +[$€£(—–-]* ?[\d—–][\d.,)% ]*$")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    """Measured in points along the line's own direction, so that turned text reads like upright text."""

    units: str
    """One character for each of PDFium's, so an emoji may be two surrogates. Tabs stand between cells."""
    character: int
    left: float
    right: float
    baseline: float
    """Grows down the page."""
    size: float
    bold: bool
    hyphenated: bool


def upright_text(page: Any) -> Any:
    """The page's text, extracted as if the page were turned for it to be read.

    PDFium orders text as the page is shown, and scrambles lines that are shown sideways.
    """
    text_page = page.get_textpage()
    count = text_page.count_chars()
    matrix = pdfium.FS_MATRIX()
    turns: Counter[int] = Counter()
    for index in range(0, count, max(count // 15, 1)):
        if not pdfium.FPDFText_IsGenerated(text_page.raw, index):
            pdfium.FPDFText_GetMatrix(text_page.raw, index, matrix)
            turns[round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90] += 1
    shown = page.get_rotation()
    if not turns or (upright := turns.most_common(1)[0][0]) == shown:
        return text_page
    text_page.close()
    page.set_rotation(upright)
    text_page = page.get_textpage()
    page.set_rotation(shown)  # in memory only; the file is opened for reading
    return text_page


def page_lines(page: Any) -> list[Line]:
    text_page = upright_text(page)
    glyphs = _Glyphs(text_page.raw)
    lines = []
    for match in _LINE.finditer(_page_units(text_page)):
        if units := _BLANK.sub(" ", match[0].rstrip("\ufffe\x02")).rstrip():
            lines.append(glyphs.line(units, match.start(), hyphenated=bool(match[1])))
    text_page.close()
    return lines


def _page_units(text_page: Any) -> str:
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="surrogatepass") if count else ""
    if len(text) == count and max(text, default="") <= "\uffff":
        return text
    # The bulk call merges or leaves out characters here, which would shift every highlight after them.
    return "".join(chr(min(pdfium.FPDFText_GetUnicode(text_page.raw, i), 0x10FFFF)) for i in range(count))


class _Glyphs:
    """Reuses its buffers, since it is called for every line of a long document."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._matrix = pdfium.FS_MATRIX()
        self._box = pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self._cos, self._sin = 1.0, 0.0

    def line(self, units: str, first: int, *, hyphenated: bool) -> Line:
        last = first + len(units) - 1
        # A bullet or a footnote mark may open the line, so its type is sampled further in.
        middle = first + len(units[: len(units) // 2 + 1].rstrip()) - 1
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, middle, matrix)
        angle = math.atan2(matrix.b, matrix.a)
        self._cos, self._sin = math.cos(angle), math.sin(angle)
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, middle)) * math.hypot(matrix.c, matrix.d) or 10.0
        pdfium.FPDFText_GetCharOrigin(self._handle, middle, self._x, self._y)
        baseline = self._x.value * self._sin - self._y.value * self._cos
        ends = (*self._extent(first), *self._extent(last))
        left, right = min(ends), max(ends)
        if right - left > 0.56 * size * len(units) or _ENDS_IN_FIGURES.search(units[-40:]):
            units = self._with_cells(units, first, size)
        bold = all(map(self._is_bold, (middle, first, last)))
        return Line(units, first, left, right, baseline, round(size, 1), bold, hyphenated)

    def _with_cells(self, units: str, first: int, size: float) -> str:
        characters = list(units)
        marker = LIST_MARKER.match(units)
        for gap in _GAP.finditer(units, marker.end() if marker else 0):
            before, after = units[gap.start() - 1], units[gap.end()]
            if before in "$€£( " or after in "%)":
                continue
            (a, b), (c, d) = self._extent(first + gap.start() - 1), self._extent(first + gap.end())
            between_figures = before in "0123456789)%" and after in "0123456789($€£"
            if max(c - b, a - d) > size * (0.7 if between_figures else 1.3):
                characters[gap.start()] = CELL
        return "".join(characters)

    def _extent(self, index: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        a = box.left * self._cos + box.bottom * self._sin
        b = box.right * self._cos + box.top * self._sin
        return (a, b) if a < b else (b, a)

    def _is_bold(self, index: int) -> bool:
        known = pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bool(known and _BOLD_FONT.search(self._font.value))
