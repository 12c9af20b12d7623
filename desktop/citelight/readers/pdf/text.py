"""Read one PDF page as printed lines, each tied to PDFium's character numbers."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from pypdfium2 import raw as pdfium

from citelight.domain.blocks import CELL
from citelight.readers.lines import LIST_MARKER
from citelight.readers.pdf import bidi
from citelight.readers.pdf.geometry import Rectangle
from citelight.readers.pdf.hidden_text import HiddenText
from citelight.readers.printed_lines import Gap, Line

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile(r"[^\s\x00-\x1f\ufffe][^\r\n\ufffe\x02]*([\ufffe\x02])?")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\uffff\ufdd0\ufdd1]")
_GAP = re.compile(r" +")
_ENDS_IN_FIGURES = re.compile(r"[\d)%—–] +[$€£(—–-]* ?[\d—–][\d.,)% ]*$")
_NO_CHARACTER = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_COLUMN = 25
"""The fewest characters in a line of a column."""
_SMALLEST = 1.5
"""The smallest print that can be read, in points."""
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx", re.IGNORECASE)


def upright_text(page: Any) -> Any:
    """Extract the page's text as if the page were turned for it to be read.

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


def is_garbled(text_page: Any) -> bool:
    """Tell whether the fonts do not say which letters they draw, so that the page has to be read as a picture."""
    count = text_page.count_chars()
    sample = range(0, count, max(count // 9, 1))
    unknown = sum(pdfium.FPDFText_HasUnicodeMapError(text_page.raw, index) == 1 for index in sample)
    return unknown > len(sample) / 2 and len(_NO_CHARACTER.findall(_page_units(text_page))) > count / 20


def page_lines(page: Any, text_page: Any) -> tuple[list[Line], bool]:
    """Return the page's visible lines, and whether it is a scan with a text layer."""
    measurer, hidden_text = _LineMeasurer(text_page.raw, page.get_bbox()), HiddenText(page, text_page)
    everything = _page_units(text_page)
    has_right_to_left = not everything.isascii() and bool(bidi.RIGHT_TO_LEFT.search(everything))
    is_right_to_left = has_right_to_left and bidi.is_mostly_right_to_left(everything)
    lines = []
    matches = list(_LINE.finditer(everything))
    measurer.look_for_gutters([match for match in matches if len(match[0]) > 2 * _COLUMN])
    for match in matches:
        units, first = _visible(_BLANK.sub(" ", match[0].rstrip("\ufffe\x02")), match.start(), hidden_text)
        if not units or not (line := measurer.line(units, first, hyphenated=bool(match[1]))):
            continue
        if has_right_to_left and bidi.RIGHT_TO_LEFT.search(units):
            line = measurer.reordered(line, is_right_to_left=is_right_to_left or bidi.is_mostly_right_to_left(units))
        lines.append(_mirrored(line) if is_right_to_left and not bidi.RIGHT_TO_LEFT.search(units) else line)
    return lines, hidden_text.has_text_layer


def _visible(units: str, first: int, hidden_text: HiddenText) -> tuple[str, int]:
    """Blank a line's hidden characters. All are checked only if its start, middle or end is suspect."""
    units, first = _trimmed(units, first)
    samples = (0, len(units[: len(units) // 2 + 1].rstrip()) - 1, len(units) - 1)
    if not units or not any(hidden_text.is_suspect(first + offset) for offset in samples):
        return units, first
    hidden = set(hidden_text.among([first + offset for offset, unit in enumerate(units) if unit != " "]))
    return _trimmed("".join(" " if first + offset in hidden else unit for offset, unit in enumerate(units)), first)


def _trimmed(units: str, first: int) -> tuple[str, int]:
    return units.strip(), first + len(units) - len(units.lstrip())


def _mirrored(line: Line) -> Line:
    return replace(line, left=-line.right, right=-line.left, gaps=())


def _page_units(text_page: Any) -> str:
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="surrogatepass") if count else ""
    if len(text) == count and max(text, default="") <= "\uffff":
        return text
    # The bulk call merges or leaves out characters here, which would shift every highlight after them.
    return "".join(chr(min(pdfium.FPDFText_GetUnicode(text_page.raw, i), 0x10FFFF)) for i in range(count))


class _LineMeasurer:
    """Measures lines of characters. It reuses its buffers, since it is called for every line of a long document."""

    def __init__(self, handle: Any, page_area: Rectangle) -> None:
        self._handle, self._page_area = handle, page_area
        self._matrix = pdfium.FS_MATRIX()
        self._box = pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self._cos, self._sin = 1.0, 0.0
        self._has_gutters = False

    def look_for_gutters(self, long_lines: list[re.Match[str]]) -> None:
        """Decide from two samples whether this page's lines run across its columns. Measuring every space is slow."""
        samples = long_lines[len(long_lines) // 3 :: len(long_lines) // 3 + 1] if len(long_lines) > 3 else []
        self._has_gutters = True
        lines = (self.line(_BLANK.sub(" ", m[0]).rstrip(), m.start(), hyphenated=False) for m in samples)
        self._has_gutters = any(
            line and CELL in line.units[_COLUMN:-_COLUMN] and line.units.count(CELL) < 3 for line in lines
        )

    def line(self, units: str, first: int, *, hyphenated: bool) -> Line | None:
        """Measure a line, or return None if it is too small to be read or lies off the page."""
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
        if (size < _SMALLEST and right - left < 0.6 * len(units)) or self._is_off_page(right - left):
            return None
        gaps: list[Gap] = []
        if self._has_gutters or right - left > 0.56 * size * len(units) or _ENDS_IN_FIGURES.search(units[-40:]):
            units = self._with_cells(units, first, size, gaps)
        bold = all(map(self._is_bold, (middle, first, last)))
        return Line(units, range(first, last + 1), left, right, baseline, round(size, 1), bold, hyphenated, tuple(gaps))

    def reordered(self, line: Line, *, is_right_to_left: bool) -> Line:
        """Put the line that was measured last in the order in which it is read."""
        drawn = [
            bidi.Glyph(" " if unit == CELL else unit, (index,), *self._extent(index))
            for unit, index in zip(line.units, line.characters, strict=True)
            if not pdfium.FPDFText_IsGenerated(self._handle, index)
        ]
        glyphs = bidi.in_logical_order(drawn, line.size, is_right_to_left=is_right_to_left)
        texts = [CELL if g.text == " " and g.right - g.left > 1.3 * line.size else g.text for g in glyphs]
        units = "".join(texts)
        characters = [index for glyph in glyphs for index in glyph.characters]
        start, end = len(units) - len(units.lstrip()), len(units.rstrip())
        if start >= end:
            return line
        left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
        line = replace(line, units=units[start:end], characters=characters[start:end], left=left, right=right, gaps=())
        return _mirrored(line) if is_right_to_left else line

    def _is_off_page(self, length: float) -> bool:
        left, bottom, right, top = self._page_area
        across, up = 12 + abs(self._cos) * length / 2, 12 + abs(self._sin) * length / 2
        return not (left - across < self._x.value < right + across and bottom - up < self._y.value < top + up)

    def _with_cells(self, units: str, first: int, size: float, gaps: list[Gap]) -> str:
        characters = list(units)
        marker = LIST_MARKER.match(units)
        for gap in _GAP.finditer(units, marker.end() if marker else 0):
            before, after = units[gap.start() - 1], units[gap.end()]
            if before in "$€£( " or after in "%)":
                continue
            (a, b), (c, d) = self._extent(first + gap.start() - 1), self._extent(first + gap.end())
            between_figures = before in "0123456789)%" and after in "0123456789($€£"
            if c - b > 0.6 * size:
                gaps.append(Gap(gap.start(), b, c))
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
