"""Keep each value of a printed table under its own header, where cells are empty or stand close together."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from citelight.domain.blocks import CELL
from citelight.readers.printed_lines import EMPTY_CELL, Line, joined


def align_cells(lines: Sequence[Line]) -> Iterator[Line]:
    for is_table, group in itertools.groupby(lines, lambda line: CELL in line.units and not line.is_ruled_row):
        rows = list(group)
        yield from _with_empty_cells(_split_at_narrow_gaps(rows)) if is_table and len(rows) > 2 else rows


def _split_at_narrow_gaps(rows: list[Line]) -> list[Line]:
    """Split a cell at a narrow gap if, in other rows, a cell starts just there."""
    starts = Counter(round(row.left) for row in rows)
    starts.update(round(gap.right) for row in rows for gap in row.gaps if row.units[gap.offset] == CELL)

    def split(row: Line) -> Line:
        units = list(row.units)
        for gap in row.gaps:
            if starts[round(gap.right)] >= 2:
                units[gap.offset] = CELL
        return replace(row, units="".join(units))

    return list(map(split, rows))


def _with_empty_cells(rows: list[Line]) -> Iterator[Line]:
    count = rows[0].units.count(CELL)
    if count < 2 or any(row.units.count(CELL) > count for row in rows):
        yield from rows
        return
    header = rows[0].cells()
    for row in rows:
        cells = row.cells() if row.units.count(CELL) < count else []
        places = [max(range(len(header)), key=lambda i: _overlap(cell, header[i])) for cell in cells]
        if not places or places != sorted(set(places)):
            yield row
            continue
        line = joined(cells, [CELL + EMPTY_CELL * (b - a - 1) for a, b in itertools.pairwise(places)])
        yield line.padded(places[0], count - places[-1])


def _overlap(cell: Line, name: Line) -> float:
    return min(cell.right, name.right) - max(cell.left, name.left)
