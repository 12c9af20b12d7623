"""The summary of a spreadsheet: what its tables hold, worked out over all of their rows."""

from citelight.domain.answer import Sentence
from citelight.domain.documents import Source
from citelight.readers.file_types import reader_of
from citelight.tasks.calculate.grids import Column, Grid, grids_of
from citelight.tasks.calculate.totals import without_totals
from citelight.tasks.job import Job, counted

_MOST_COLUMNS = 8
_FEW = 6


def overview_of(job: Job, source: Source) -> list[Sentence]:
    """Nothing for any other document."""
    sentences = []
    is_spreadsheet = reader_of(source.name).startswith("sheets")
    for grid in (without_totals(job, grid) for grid in grids_of(job.library, source)) if is_spreadsheet else ():
        names = ", ".join(column.name for column in grid.columns)
        texts = [f"{grid.part or 'The table'} has {counted(len(grid.rows), 'row')}, with the columns {names}."]
        texts += filter(None, (_range_of(column, grid) for column in grid.columns[:_MOST_COLUMNS]))
        sentences += [Sentence(text, 0, "calculated", (grid.quote(list(range(len(grid.rows)))),)) for text in texts]
    return sentences


def _range_of(column: Column, grid: Grid) -> str:
    if column.kind == "text":
        values = [text for text, _ in column.counts.most_common()]
        if len(values) > _FEW or len(values) == len(grid.rows):
            return f"{column.name} has {counted(len(values), 'different value')}." * (len(values) < len(grid.rows))
        return f"{column.name} is {', '.join(f'{text} ({column.counts[text]:,})' for text in values)}."
    if column.kind == "day":
        days = sorted(filter(None, column.days.read()))
        return "" if column.days.doubtful else f"{column.name} runs from {days[0]} to {days[-1]}."
    known = sorted((number, i) for i, number in enumerate(column.quantities.numbers) if number is not None)
    is_alike = known and len({column.quantities.units[i] for _, i in known}) == 1
    return (
        f"{column.name} runs from {column.cells[known[0][1]][0]} to {column.cells[known[-1][1]][0]}."
        if is_alike
        else ""
    )
