"""Summarise a spreadsheet by what its tables hold, worked out over all of their rows."""

from citelight.domain.answer import Sentence
from citelight.domain.documents import Source
from citelight.readers.file_types import reader_of
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.grids import Column, Grid, grids_of
from citelight.tasks.calculate.totals import without_totals
from citelight.tasks.job import Job

_MOST_COLUMNS = 8
_FEW = 6


def overview_of(job: Job, source: Source) -> list[Sentence]:
    """Return sentences on the size and the columns of a spreadsheet's tables, or none for any other document."""
    if not reader_of(source.name).startswith("sheets"):
        return []
    sentences = []
    for table in grids_of(job.library, source):
        grid = without_totals(job, table)
        ranges = (_range_of(column, grid) for column in grid.columns[:_MOST_COLUMNS])
        every_row = grid.quote(range(len(grid.rows)))
        sentences += [Sentence(text, 0, "calculated", (every_row,)) for text in (_size_of(grid), *ranges) if text]
    return sentences


def _size_of(grid: Grid) -> str:
    columns = ", ".join(column.name for column in grid.columns)
    if grid.part:
        return trn(
            "{table} has {n:,} row, with the columns {columns}.",
            "{table} has {n:,} rows, with the columns {columns}.",
            len(grid.rows),
            table=grid.part,
            columns=columns,
        )
    return trn(
        "The table has {n:,} row, with the columns {columns}.",
        "The table has {n:,} rows, with the columns {columns}.",
        len(grid.rows),
        columns=columns,
    )


def _range_of(column: Column, grid: Grid) -> str:
    """Return a sentence on the values that a column has, or nothing if no short one would be true and of use."""
    if column.kind == "text":
        return _values_of(column, grid)
    if column.kind == "day":
        days = column.days.in_order
        return "" if column.days.doubtful else _runs_from(column, str(days[0]), str(days[-1]))
    known = sorted((number, row) for row, number in enumerate(column.quantities.numbers) if number is not None)
    rows = [row for _, row in known]
    if len({column.quantities.units[row] for row in rows}) != 1:
        return ""
    (lowest, _), (highest, _) = column.cells[rows[0]], column.cells[rows[-1]]
    return _runs_from(column, lowest, highest)


def _runs_from(column: Column, first: str, last: str) -> str:
    return tr("{column} runs from {first} to {last}.", column=column.name, first=first, last=last)


def _values_of(column: Column, grid: Grid) -> str:
    counts = column.counts.most_common()
    if len(counts) == len(grid.rows):
        return ""
    if len(counts) > _FEW:
        return trn(
            "{column} has {n:,} different value.",
            "{column} has {n:,} different values.",
            len(counts),
            column=column.name,
        )
    values = ", ".join(f"{text} ({count:,})" for text, count in counts)
    return tr("{column} is {values}.", column=column.name, values=values)
