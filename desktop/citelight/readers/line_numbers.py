"""Remove the numbers that court papers, bills and manuscripts print in the margin beside their lines."""

import itertools
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from citelight.domain.blocks import CELL
from citelight.readers.lines import continues
from citelight.readers.printed_lines import Line

Part = Callable[[Line, int, int], Line | None]
"""Measures a stretch of a line's units as a line of its own."""

_LEADING = re.compile(r"([0-9]{1,4})(?:\s+|$)")
_TRAILING = re.compile(r"\s+([0-9]{1,4})$")
_STEPS = (1, 2, 3, 5, 10)
_FEWEST = 3
_FULL_PAGE = 20


class _Number(NamedTuple):
    value: int
    line: int
    """Which of the page's lines it is in."""
    digits: Line
    rest: Line | None


def without_line_numbers(lines: Sequence[Line], part: Part | None = None) -> list[Line]:
    """Without a way to measure a part of a line, only numbers that are lines of their own are found."""
    kept = list(lines)
    while column := next((c for c in _columns(list(_candidates(kept, part))) if _numbers_lines(c, kept)), None):
        rests = {number.line: number.rest for number in column}
        kept = [rest for index, line in enumerate(kept) if (rest := rests.get(index, line))]
    return kept


def _candidates(lines: Sequence[Line], part: Part | None) -> Iterator[_Number]:
    """Yield the numbers that open or close lines, and that count along with others."""
    texts = list(enumerate(line.units for line in lines))
    found = [(index, _LEADING.match(text)) for index, text in texts if text[0].isdigit()]
    found += [(index, _TRAILING.search(text, max(len(text) - 6, 0))) for index, text in texts if text[-1].isdigit()]
    matches = [(index, match) for index, match in found if match]
    values = {int(match[1]) for _, match in matches}
    runs = ({value, value + step, value + 2 * step} for value in values for step in _STEPS)
    counting = set().union(*(run for run in runs if run <= values))
    for index, match in matches:
        line, value = lines[index], int(match[1])
        if value not in counting:
            continue
        if match[1] == line.units:
            yield _Number(value, index, line, None)
        elif part:
            digits = part(line, *match.span(1))
            rest = part(line, match.end(), len(line.units)) if match.re is _LEADING else part(line, 0, match.start())
            if digits and rest and max(rest.left - digits.right, digits.left - rest.right) > 0.5 * rest.size:
                yield _Number(value, index, digits, rest)


def _columns(numbers: list[_Number]) -> Iterator[list[_Number]]:
    """Yield the numbers that stand under one another and count up evenly."""
    columns: list[list[_Number]] = []
    for number in sorted(numbers, key=lambda number: number.digits.left):
        if columns and number.digits.left < columns[-1][0].digits.left + 1.5 * number.digits.size:
            columns[-1].append(number)
        else:
            columns.append([number])
    for column in columns:
        column.sort(key=lambda number: number.digits.baseline)
        steps = [below.value - above.value for above, below in itertools.pairwise(column)]
        if (
            len(column) >= _FEWEST
            and (step := statistics.mode(steps)) in _STEPS
            and steps.count(step) > 0.7 * len(steps)
        ):
            yield column


def _numbers_lines(column: list[_Number], lines: Sequence[Line]) -> bool:
    """Tell numbered lines from a list or a table: sentences run on past the numbers, or blank lines have them."""
    rests = {number.line: number.rest for number in column}
    left, right = min(n.digits.left for n in column), max(n.digits.right for n in column)
    top, bottom = column[0].digits.baseline, column[-1].digits.baseline
    size = column[0].digits.size
    others = (rests.get(index, line) for index, line in enumerate(lines))
    beside = [line for line in others if line and top - 3 * size < line.baseline < bottom + size]
    if sum(line.left < right and line.right > left for line in beside if line.baseline > top - size / 2) > 1:
        return False
    level = [line for line in beside if line.baseline > top - size / 2 and (line.left >= right or line.right <= left)]
    if not level:
        return False
    # Numbers belong to the text that is nearest, not to the prose of another column.
    nearest = min(level, key=lambda line: max(line.left - right, left - line.right))
    side = [line for line in beside if (line.left >= right) == (nearest.left >= right)]
    return _is_numbered_prose(sorted(side, key=lambda line: line.baseline), column)


def _is_numbered_prose(lines: list[Line], column: list[_Number]) -> bool:
    levels = [number.digits.baseline for number in column]
    numbered = [i for i, line in enumerate(lines) if any(abs(line.baseline - y) < 0.7 * line.size for y in levels)]
    if not numbered or sum(CELL in lines[i].units for i in numbered) > len(numbered) / 2:
        return False
    has_sentences = any(re.search(r"\w[.?!。](\s|$)", line.units) for line in lines)
    running_on = sum(_runs_on(lines[i - 1].units, lines[i].units) for i in numbered if i)
    if len(column) >= _FULL_PAGE and column[0].value == 1:
        return has_sentences and (running_on > 0 or len(column) - len(numbered) >= _FEWEST)
    return has_sentences and running_on >= max(2, 0.15 * len(numbered))


def _runs_on(line: str, following: str) -> bool:
    """A transcript may be all in capitals, and some scripts have none."""
    if line.upper() == line and following.upper() == following:
        return len(line) > 25 and line[-1].isalpha() and following[0].isalpha()
    return continues(line, following)
