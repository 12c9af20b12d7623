"""Read one PDF page as printed lines, each tied to PDFium's character numbers."""

import ctypes
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from ctypes import addressof
from dataclasses import replace

from pypdfium2 import raw as pdfium

from citelight.domain.blocks import CELL
from citelight.readers.line_numbers import without_line_numbers
from citelight.readers.lines import LIST_MARKER
from citelight.readers.pdf import bidi
from citelight.readers.pdf.batch import address, by_address
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.hidden_text import SMALLEST
from citelight.readers.pdf.line_breaks import printed_lines
from citelight.readers.pdf.ruled_tables import with_ruled_tables
from citelight.readers.pdf.rules import Rules
from citelight.readers.printed_lines import OMITTED, Gap, Line, without_omitted

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile(r"[^\s\x00-\x1f\ufffe][^\r\n\ufffe\x02]*([\ufffe\x02])?")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\uffff\ufdd0\ufdd1]")
_GAP = re.compile(r" +")
_ENDS_IN_FIGURES = re.compile(r"[\d)%—–] +[$€£(—–-]* ?[\d—–][\d.,)% ]*$")
_NOT_TYPICAL = f" {OMITTED}⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾"
_COLUMN = 25
"""The fewest characters in a line of a column."""
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx", re.IGNORECASE)

_get_box = by_address(pdfium.FPDFText_GetLooseCharBox)
_get_font = by_address(pdfium.FPDFText_GetFontInfo)
_get_font_size = by_address(pdfium.FPDFText_GetFontSize)
_get_matrix = by_address(pdfium.FPDFText_GetMatrix)
_get_origin = by_address(pdfium.FPDFText_GetCharOrigin)
_is_generated = by_address(pdfium.FPDFText_IsGenerated)


def page_lines(
    characters: Characters, rules: Rules, replacements: Mapping[int, str], moves: Mapping[int, range]
) -> list[Line]:
    """Return the page's lines, with some characters replaced, and some moved to follow others."""
    everything, numbers = _edited(characters.units, replacements, moves)
    measurer = _LineMeasurer(characters)
    has_right_to_left = not everything.isascii() and bool(bidi.RIGHT_TO_LEFT.search(everything))
    is_right_to_left = has_right_to_left and bidi.is_mostly_right_to_left(everything)
    lines = []
    matches = list(_LINE.finditer(everything))
    measurer.look_for_gutters([match for match in matches if len(match[0]) > 2 * _COLUMN], numbers)
    for measured in (line for match in matches for line in measurer.lines_in(match, numbers)):
        line = without_omitted(measured) if OMITTED in measured.units else measured
        if not line:
            continue
        if has_right_to_left and bidi.RIGHT_TO_LEFT.search(line.units):
            is_mostly = is_right_to_left or bidi.is_mostly_right_to_left(line.units)
            line = measurer.reordered(line, is_right_to_left=is_mostly)
        elif is_right_to_left:
            line = _mirrored(line)
        lines.append(line)
    lines = without_line_numbers(lines, None if has_right_to_left else measurer.part)
    return with_ruled_tables(lines, characters, rules, is_right_to_left=is_right_to_left)


def _edited(units: str, replacements: Mapping[int, str], moves: Mapping[int, range]) -> tuple[str, Sequence[int]]:
    """Return the edited text, and the page's number for each of its units."""
    if not replacements:
        return units, range(len(units))
    edited = list(units)
    for index, replacement in replacements.items():
        edited[index] = replacement
    if not moves:
        return "".join(edited), range(len(units))
    moved = {index for span in moves.values() for index in span}
    order = [other for index in range(len(units)) if index not in moved for other in (index, *moves.get(index, ()))]
    return "".join(edited[index] for index in order), order


def _mirrored(line: Line) -> Line:
    return replace(line, left=-line.right, right=-line.left, gaps=())


class _LineMeasurer:
    """Measures lines of characters. It reuses its buffers, since it is called for every line of a long document."""

    def __init__(self, characters: Characters) -> None:
        self._handle, self._page_area = address(characters.text_page.raw), characters.page.get_bbox()
        self._matrix = pdfium.FS_MATRIX()
        self._box = pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self._cos, self._sin = 1.0, 0.0
        self._has_gutters = False
        self._characters = characters
        self._upright_cos, self._upright_sin = characters.upright[:2].tolist()
        self._is_uneven = False
        """Whether the line that was measured last is upright, and starts or ends off its baseline."""

    def look_for_gutters(self, long_lines: list[re.Match[str]], numbers: Sequence[int]) -> None:
        """Decide from two samples whether this page's lines run across its columns. Measuring every space is slow."""
        samples = long_lines[len(long_lines) // 3 :: len(long_lines) // 3 + 1] if len(long_lines) > 3 else []
        self._has_gutters = True
        lines = (line for match in samples for line in self.lines_in(match, numbers))
        self._has_gutters = any(CELL in line.units[_COLUMN:-_COLUMN] and line.units.count(CELL) < 3 for line in lines)

    def lines_in(self, match: re.Match[str], numbers: Sequence[int]) -> Iterator[Line]:
        """Measure what PDFium takes for a line, which may be several."""
        units = match[0].rstrip("\ufffe\x02")
        units = (units if units.isprintable() else _BLANK.sub(" ", units)).rstrip()
        end = match.start() + len(units)
        units = units.lstrip()
        line = self._line(units, numbers[end - len(units) : end], hyphenated=bool(match[1])) if units else None
        if line and self._is_uneven:
            spans = printed_lines(units, line.characters, self._characters, line.size)
            yield from filter(None, (self.part(line, *span) for span in spans))
        elif line:
            yield line

    def part(self, line: Line, start: int, end: int) -> Line | None:
        units = line.units[start:end].replace(CELL, " ").rstrip()
        is_hyphenated = line.hyphenated and end == len(line.units)
        return self._line(units, line.characters[start : start + len(units)], hyphenated=is_hyphenated)

    def _line(self, units: str, characters: Sequence[int], *, hyphenated: bool) -> Line | None:
        """Measure a line, or return None if it is too small to be read or lies off the page."""
        first, last = characters[0], characters[-1]
        # A bullet or a footnote mark may open the line, so its type is sampled further in.
        half = units[: len(units) // 2 + 1].rstrip(_NOT_TYPICAL) or units.rstrip(_NOT_TYPICAL) or units
        middle = characters[len(half) - 1]
        matrix = self._matrix
        _get_matrix(self._handle, middle, addressof(matrix))
        angle = math.atan2(matrix.b, matrix.a)
        self._cos, self._sin = math.cos(angle), math.sin(angle)
        size = abs(_get_font_size(self._handle, middle)) * math.hypot(matrix.c, matrix.d) or 10.0
        _get_origin(self._handle, middle, addressof(self._x), addressof(self._y))
        baseline = self._x.value * self._sin - self._y.value * self._cos
        start, start_level = self._extent(first), self._level()
        end, end_level = self._extent(last), self._level()
        middle_level = baseline - 0.3 * size
        is_upright = self._cos * self._upright_cos + self._sin * self._upright_sin > 0.999
        self._is_uneven = (
            is_upright and max(abs(start_level - middle_level), abs(end_level - middle_level)) > 0.7 * size
        )
        ends = (*start, *end)
        left, right = min(ends), max(ends)
        if (size < SMALLEST and right - left < 0.6 * len(units)) or self._is_off_page(right - left):
            return None
        gaps: list[Gap] = []
        if self._has_gutters or right - left > 0.56 * size * len(units) or _ENDS_IN_FIGURES.search(units[-40:]):
            units = self._with_cells(units, characters, size, gaps)
        bold = all(map(self._is_bold, (middle, first, last)))
        return Line(units, characters, left, right, baseline, round(size, 1), bold, hyphenated, tuple(gaps))

    def reordered(self, line: Line, *, is_right_to_left: bool) -> Line:
        """Put the line that was measured last in the order in which it is read."""
        drawn = [
            bidi.Glyph(" " if unit == CELL else unit, (index,), *self._extent(index))
            for unit, index in zip(line.units, line.characters, strict=True)
            if not _is_generated(self._handle, index)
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

    def _with_cells(self, units: str, characters: Sequence[int], size: float, gaps: list[Gap]) -> str:
        with_cells = list(units)
        marker = LIST_MARKER.match(units)
        for gap in _GAP.finditer(units, marker.end() if marker else 0):
            before, after = units[gap.start() - 1], units[gap.end()]
            if before in "$€£( " or after in "%)":
                continue
            (a, b), (c, d) = self._extent(characters[gap.start() - 1]), self._extent(characters[gap.end()])
            between_figures = before in "0123456789)%" and after in "0123456789($€£"
            if c - b > 0.6 * size:
                gaps.append(Gap(gap.start(), b, c))
            if max(c - b, a - d) > size * (0.7 if between_figures else 1.3):
                with_cells[gap.start()] = CELL
        return "".join(with_cells)

    def _extent(self, index: int) -> tuple[float, float]:
        box = self._box
        _get_box(self._handle, index, addressof(box))
        a = box.left * self._cos + box.bottom * self._sin
        b = box.right * self._cos + box.top * self._sin
        return (a, b) if a < b else (b, a)

    def _level(self) -> float:
        """Return how far down the page the middle of the character that was measured last lies."""
        box = self._box
        level: float = ((box.left + box.right) * self._sin - (box.top + box.bottom) * self._cos) / 2
        return level

    def _is_bold(self, index: int) -> bool:
        known = _get_font(self._handle, index, addressof(self._font), len(self._font), None)
        return bool(known and _BOLD_FONT.search(self._font.value))
