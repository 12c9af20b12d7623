"""Read a ruled table cell by cell, so that cells that wrap onto several lines are not interleaved."""

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from citelight.domain.blocks import CELL
from citelight.readers.lines import joiner
from citelight.readers.pdf.batch import Numbers
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import BOTTOM, LEFT, RIGHT, TOP, centres, heights, overlapping, union, widths
from citelight.readers.pdf.rules import TOUCHING, Rules
from citelight.readers.printed_lines import BROKEN_WORD, EMPTY_CELL, Line, joined

_MOST_LINES = 25
"""The most lines in a cell. More are a column of prose in a frame."""
_FIGURES = re.compile(r"(?:[A-Z]{3} ?)?[\W\d_]*\d[\W\d_]*(?:[A-Za-z]{1,3})?")


@dataclass(frozen=True)
class _Grid:
    area: Numbers
    across: Numbers
    down: Numbers
    """The rules between its columns, or the gutters if it has none."""
    has_column_rules: bool

    def row_edges(self) -> list[float]:
        return _distinct([self.area[TOP], *self.across[:, TOP], self.area[BOTTOM]])

    def column_edges(self, level: float) -> list[float]:
        down = self.down[(self.down[:, TOP] < level) & (self.down[:, BOTTOM] > level)]
        return _distinct([self.area[LEFT], *down[:, LEFT].tolist(), self.area[RIGHT]])

    def top_of_cell(self, x: float, y: float) -> float:
        rules: list[list[float]] = self.across.tolist()
        return max(
            (top for left, top, right, _ in rules if left < x < right and top < y), default=float(self.area[TOP])
        )


class _Word(NamedTuple):
    start: int
    end: int
    left: float
    right: float


class _Cell(NamedTuple):
    left: float
    right: float
    lines: list[Line]
    band: int
    """Which strip between two of the table's rules it is in, from the top."""
    first_band: int
    """Where it begins, which is further up if no rule closes its own column there."""


def with_ruled_tables(lines: list[Line], characters: Characters, rules: Rules, *, is_right_to_left: bool) -> list[Line]:
    """Replace the lines of each ruled table that has a wrapped cell by one line for each of its rows."""
    if len(rules.across) < 2:
        return lines
    for grid in _grids(rules, characters.objects.text_areas):
        lines = _with_table(lines, characters, grid, is_right_to_left=is_right_to_left)
    return lines


def _grids(rules: Rules, texts: Numbers) -> Iterator[_Grid]:
    margin = np.array([-1, -1, 1, 1]) * TOUCHING
    across, down = overlapping(rules.across + margin, rules.down)
    is_free = np.ones(len(rules.across), bool)
    is_free[across] = False
    while len(across):
        is_linked = across == across[0]
        while ((wider := np.isin(across, across[np.isin(down, down[is_linked])])) != is_linked).any():
            is_linked = wider
        levels, uprights = rules.across[np.unique(across[is_linked])], rules.down[np.unique(down[is_linked])]
        across, down = across[~is_linked], down[~is_linked]
        area = union(np.concatenate([levels, uprights]))
        if np.count_nonzero(widths(levels) > 0.9 * widths(area)) < min(len(levels), 2):
            continue  # the boxes of a diagram
        if ((uprights[:, LEFT] > area[LEFT] + TOUCHING) & (uprights[:, LEFT] < area[RIGHT] - TOUCHING)).any():
            yield _Grid(area, levels, uprights, has_column_rules=True)
        elif len(levels) > 3:
            yield from _grids_from_gutters(levels, texts)
    stacks = defaultdict(list)
    for rule in rules.across[is_free & (widths(rules.across) > 150)].tolist():
        stacks[round(rule[LEFT] / 6), round(rule[RIGHT] / 6)].append(rule)
    for stack in stacks.values():
        if len(stack) > 3:
            yield from _grids_from_gutters(np.array(stack), texts)


def _grids_from_gutters(levels: Numbers, texts: Numbers) -> Iterator[_Grid]:
    """Yield the tables that are ruled only between their rows, and whose columns are kept apart by white space."""
    left, _, right, _ = union(levels).tolist()
    texts = texts[(texts[:, RIGHT] > left) & (texts[:, LEFT] < right) & (heights(texts) > 0.1)]
    middles = centres(texts)[:, 1]
    edges = _distinct(levels[:, TOP].tolist())
    if not len(texts) or max(np.diff(edges), default=0) < 2 * np.median(heights(texts)):
        return

    def gutters(first: int, last: int) -> list[float]:
        return _gutters(texts[(middles > edges[first]) & (middles < edges[last])])

    first = 0
    while first < len(edges) - 3:
        last = first
        while last + 1 < len(edges) and gutters(first, last + 1):
            last += 1
        if last - first >= 3:
            top, bottom = edges[first], edges[last]
            down = np.array([[x, top, x, bottom] for x in gutters(first, last)])
            own = levels[(levels[:, TOP] >= top) & (levels[:, TOP] <= bottom)]
            yield _Grid(np.array([left, top, right, bottom]), own, down, has_column_rules=False)
        first = max(last, first + 1)


def _gutters(texts: Numbers) -> list[float]:
    """Return the right side of each strip that no text crosses."""
    if len(texts) < 2:
        return []
    texts = texts[np.argsort(texts[:, LEFT])]
    is_wide = texts[1:, LEFT] - np.maximum.accumulate(texts[:-1, RIGHT]) > 0.8 * heights(texts).max()
    gutters: list[float] = (texts[1:, LEFT][is_wide] - 2).tolist()
    return gutters


def _distinct(edges: Sequence[float]) -> list[float]:
    kept: list[float] = []
    for edge in sorted(map(float, edges)):
        if not kept or edge > kept[-1] + TOUCHING:
            kept.append(edge)
    return kept


def _with_table(lines: list[Line], characters: Characters, grid: _Grid, *, is_right_to_left: bool) -> list[Line]:
    edges = grid.row_edges()
    if len(edges) < 3 or not lines:
        return lines
    starts, ends = (characters.areas([line.characters[end] for line in lines]) for end in (0, -1))
    levels = centres(starts)[:, 1]
    is_inside = (levels > edges[0]) & (levels < edges[-1])
    is_inside &= np.maximum(starts[:, RIGHT], ends[:, RIGHT]) > grid.area[LEFT]
    is_inside &= np.minimum(starts[:, LEFT], ends[:, LEFT]) < grid.area[RIGHT]
    inside = np.flatnonzero(is_inside).tolist()
    bands = defaultdict(list)
    for index in inside:
        bands[bisect.bisect(edges, levels[index])].append(lines[index])
    spans_rows = (widths(grid.across) < 0.9 * widths(grid.area)).any()
    if not spans_rows and all(len(_by_baseline(band)) == 1 for band in bands.values()):
        return lines
    cells, beside = _cells([lines[index] for index in inside], levels[inside].tolist(), characters, grid)
    ruled_rows = _rows(cells, grid)
    # Some statements rule off only groups of columns.
    with_inner_columns = sum(any(_has_inner_columns(cell) for cell in row) for row in ruled_rows)
    if sum(len(row) > 1 for row in ruled_rows) < 2 or with_inner_columns >= len(ruled_rows) / 3:
        return lines
    rows = []
    for row in ruled_rows:
        if not _holds_records(row, grid, len(ruled_rows)):
            rows.append(row)
        elif grid.has_column_rules:
            rows += _records(row, grid)
        else:
            return lines
    if not 1 < max((len(cell.lines) for row in rows if len(row) > 1 for cell in row), default=0) <= _MOST_LINES:
        return lines
    columns = _distinct([cell.left for row in rows for cell in row])
    table = [line for row in rows for line in _row_lines(row, columns, is_right_to_left=is_right_to_left)]
    others = [line for index, line in enumerate(lines) if not is_inside[index]]
    return [*others[: inside[0]], *table, *beside, *others[inside[0] :]]


def _cells(
    lines: list[Line], levels: list[float], characters: Characters, grid: _Grid
) -> tuple[list[_Cell], list[Line]]:
    """Cut lines at the rules. Return the cells, and the pieces that lie beside the table."""
    edges = grid.row_edges()
    middles = [(top + bottom) / 2 for top, bottom in itertools.pairwise(edges)]
    column_edges = [grid.column_edges(middle) for middle in middles]
    words = [[match.span() for match in re.finditer(r"\S+", line.units)] for line in lines]
    ends = [line.characters[i] for line, spans in zip(lines, words, strict=True) for a, b in spans for i in (a, b - 1)]
    sides = characters.areas(ends)[:, [LEFT, RIGHT]].reshape(-1, 4)
    extents = zip(sides.min(axis=1).tolist(), sides.max(axis=1).tolist(), strict=True)
    pieces: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    beside = []
    for line, level, spans in zip(lines, levels, words, strict=True):
        band = bisect.bisect(edges, level) - 1
        for column, piece in _pieces(line, [_Word(*span, *next(extents)) for span in spans], column_edges[band]):
            if 0 < column < len(column_edges[band]):
                pieces[band, column].append(piece)
            else:
                beside.append(piece)
    cells = []
    for (band, column), own in sorted(pieces.items()):
        left, right = column_edges[band][column - 1 : column + 1]
        first_band = max(bisect.bisect(edges, grid.top_of_cell((left + right) / 2, middles[band]) + 1) - 1, 0)
        printed = [joined(level, [CELL] * (len(level) - 1)) for level in _by_baseline(own)]
        cells.append(_Cell(left, right, printed, band, first_band))
    return cells, beside


def _pieces(line: Line, words: list[_Word], edges: list[float]) -> Iterator[tuple[int, Line]]:
    """Yield the part of a line in each column. A word that overflows its cell stays whole."""
    for column, group in itertools.groupby(words, lambda word: bisect.bisect(edges, word.left + 0.2 * line.size)):
        own = list(group)
        start, end = own[0].start, own[-1].end
        left, right = min(own[0].left, own[-1].left), max(own[0].right, own[-1].right)
        is_hyphenated = line.hyphenated and end == len(line.units)
        text = line.units[start:end], line.characters[start:end]
        yield column, Line(*text, left, right, line.baseline, line.size, line.bold, is_hyphenated)


def _rows(cells: list[_Cell], grid: _Grid) -> list[list[_Cell]]:
    """Group the cells by row. A cell that spans several rows belongs to the first of them."""
    spans = defaultdict(list)
    for cell in cells:
        spans[cell.first_band, cell.left].append(cell)
    rows = defaultdict(list)
    for parts in spans.values():
        whole = parts[0]._replace(lines=[line for part in parts for line in part.lines], band=parts[0].first_band)
        for cell in [whole] if len(parts) == 1 or _wraps(whole, grid) else parts:
            rows[cell.band].append(cell)
    return [sorted(rows[band], key=lambda cell: cell.left) for band in sorted(rows)]


def _has_inner_columns(cell: _Cell) -> bool:
    return any(_FIGURES.fullmatch(part) for line in cell.lines for part in line.units.split(CELL)[1:])


def _by_baseline(lines: Sequence[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        level = next((group for group in groups if abs(group[0].baseline - line.baseline) < 0.6 * line.size), None)
        if level:
            level.append(line)
        else:
            groups.append([line])
    return sorted(groups, key=lambda group: group[0].baseline)


def _wraps(cell: _Cell, grid: _Grid) -> bool:
    """Tell whether most of a cell's lines go on in the next."""
    wrapped = sum(_goes_on(cell, above, below, grid) for above, below in itertools.pairwise(cell.lines))
    return wrapped > (len(cell.lines) - 1) / 2


def _goes_on(cell: _Cell, above: Line, below: Line, grid: _Grid) -> bool:
    """Tell whether a line of a cell ends for lack of room, or runs on in lower case."""
    padding = min(min(line.left - cell.left, cell.right - line.right) for line in cell.lines)
    room = cell.right - cell.left - 2 * max(padding, 0)
    word = (below.right - below.left) * (len(below.units.partition(" ")[0]) + 1) / len(below.units)
    is_full = above.right - above.left + word > 0.9 * room and (grid.has_column_rules or above.units.count(" ") > 1)
    runs_on = above.hyphenated or (below.units[0].islower() and not cell.lines[0].units[0].islower())
    return (is_full or runs_on) and below.baseline - above.baseline < 2 * below.size


def _holds_records(row: list[_Cell], grid: _Grid, rows: int) -> bool:
    """Tell whether there are several records between two rules, as in a statement that rules only its columns."""
    deep = [cell for cell in row if len(cell.lines) > 1]
    if any(sum(map(_is_figure, cell.lines)) > max(1, len(cell.lines) / 2) for cell in deep):
        return True
    lists = [len(cell.lines) for cell in deep if not _wraps(cell, grid)] if len(deep) > 1 else []
    if not lists or not grid.has_column_rules:
        return len(lists) > 1
    deepest = max(len(cell.lines) for cell in row)
    is_even = all(len(cell.lines) == deepest for cell in row)
    if rows > 3:  # it has rules between its other records
        return is_even and len(lists) == len(row) and deepest > 2
    if is_even:
        return len(lists) > 1 or deepest > 3
    return len(lists) > 1 and min(lists) > max(2, deepest / 2)


def _is_figure(line: Line) -> bool:
    return bool(_FIGURES.fullmatch(line.units))


def _records(row: list[_Cell], grid: _Grid) -> list[list[_Cell]]:
    """Split a row at each printed line, except one that only finishes the words of a record with figures."""
    records: list[dict[int, list[Line]]] = []
    columns = {id(line): column for column, cell in enumerate(row) for line in cell.lines}
    levels = _by_baseline([line for cell in row for line in cell.lines])
    are_figures_first = any(map(_is_figure, levels[0]))
    for level in levels:
        own = {columns[id(line)]: line for line in level}
        last = records[-1] if records else {}
        is_rest = are_figures_first and own.keys() < last.keys() and not any(map(_is_figure, level))
        if is_rest and all(_goes_on(row[column], last[column][-1], line, grid) for column, line in own.items()):
            for column, line in own.items():
                last[column].append(line)
        else:
            records.append({column: [line] for column, line in own.items()})
    return [[row[column]._replace(lines=lines) for column, lines in sorted(record.items())] for record in records]


def _row_lines(row: list[_Cell], columns: list[float], *, is_right_to_left: bool) -> list[Line]:
    """Return a row as one line, or the lines of its only cell if that spans the table."""
    if len(row) == 1 and row[0].left < columns[0] + TOUCHING and row[0].right > columns[-1] + TOUCHING:
        return row[0].lines
    places = [bisect.bisect(columns, cell.left) - 1 for cell in row]
    texts = [_cell_text(cell) for cell in row]
    if is_right_to_left:
        places, texts = [len(columns) - 1 - place for place in reversed(places)], texts[::-1]
    line = joined(texts, [CELL + EMPTY_CELL * (b - a - 1) for a, b in itertools.pairwise(places)])
    line = line.padded(places[0], len(columns) - 1 - places[-1])
    return [replace(line, baseline=min(text.baseline for text in texts), hyphenated=False, is_ruled_row=True)]


def _with_hyphen_marked(line: Line) -> Line:
    """PDFium marks a hyphen at the end of a line only if no other cell follows it."""
    if line.units.endswith("-") and line.units[-2:-1].isalpha():
        return replace(line, units=line.units[:-1], characters=line.characters[:-1], hyphenated=True)
    return line


def _cell_text(cell: _Cell) -> Line:
    lines = [*map(_with_hyphen_marked, cell.lines[:-1]), cell.lines[-1]]
    pairs = itertools.pairwise(lines)
    line = joined(lines, [BROKEN_WORD if a.hyphenated else joiner(a.units, b.units) for a, b in pairs])
    return replace(line, units=line.units.replace(CELL, " ")) if CELL in line.units else line
