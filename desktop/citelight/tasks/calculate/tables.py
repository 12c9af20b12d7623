"""Find the table that a query is over, and join another to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citelight.domain.blocks import Value
from citelight.domain.query import Join, Query, Select, TableId
from citelight.system.errors import QuestionError
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.tasks.calculate.grids import Column, Grid, grids_of
from citelight.tasks.calculate.totals import without_totals
from citelight.tasks.job import Job

_SHARED = 0.5
"""Of a column's values, the share that the other table must have as keys."""
_EMPTY: tuple[str, Value] = ("", None)


@dataclass(frozen=True)
class Joinable:
    grid: Grid
    """The table, with the columns of any table that shares a key with it."""
    join: Join | None = None
    borrowed: frozenset[str] = frozenset()

    def query(self, select: Select) -> Query:
        alone = Query(self.grid.id, select)
        return replace(alone, join=self.join) if alone.fields & self.borrowed else alone


def grid_for(job: Job, query: Query) -> Grid:
    """Return the query's table, with any joined columns. It is an error if a column of the query is gone."""
    key = query.table, query.join
    if key not in job.grids:
        job.grids[key] = _loaded(job, query.table, query.join)
    _require(job.grids[key], query.fields)
    return job.grids[key]


def _loaded(job: Job, table: TableId, join: Join | None) -> Grid:
    grid = _found(job, table)
    if not join:
        return grid
    other = _found(job, join.table)
    _require(grid, {join.key})
    _require(other, {join.other_key})
    return _joined(grid, other, join)


def _found(job: Job, table: TableId) -> Grid:
    """Return the table without its rows of totals. Only a table in the question's scope can be found."""
    sources = (source for source in job.sources.values() if printable(source.path) == table.document)
    for grid in (grid for source in sources for grid in grids_of(job.library, source) if grid.id == table):
        return without_totals(job, grid)
    raise QuestionError(tr("The table {name} is no longer there. Ask the question again.", name=table.name))


def _require(grid: Grid, names: set[str]) -> None:
    if missing := names - {column.name for column in grid.columns}:
        text = tr("{table} no longer has the column {name}. Ask the question again.")
        raise QuestionError(text.format(table=grid.name, name=min(missing)))


def joinable(grid: Grid, others: Sequence[Grid]) -> Joinable:
    """Return the table, joined to the first other table that has one row for each value of one of its columns.

    With more than one row for a value, a sum would count rows twice.
    """
    for other in (other for other in others if other.id != grid.id and _borrowed(grid, other, "")):
        keys = [key for key in other.columns if len(key.counts) == key.counts.total() > 1 and key.kind != "day"]
        for own, key in ((own, key) for key in keys for own in grid.columns if own.kind == key.kind):
            # Two columns of numbers overlap by chance.
            may_match = own.kind == "text" or own.name.casefold() == key.name.casefold()
            if may_match and len(own.spellings.keys() & key.spellings.keys()) > _SHARED * len(own.spellings):
                join = Join(other.id, own.name, key.name)
                borrowed = frozenset(column.name for column in _borrowed(grid, other, key.name))
                return Joinable(_joined(grid, other, join), join, borrowed)
    return Joinable(grid)


def _joined(grid: Grid, other: Grid, join: Join) -> Grid:
    places = {text.casefold(): row for row, (text, _) in enumerate(other.column(join.other_key).cells) if text}
    rows = [places.get(text.casefold()) for text, _ in grid.column(join.key).cells]
    added = [
        Column(column.name, [_EMPTY if row is None else column.cells[row] for row in rows])
        for column in _borrowed(grid, other, join.other_key)
    ]
    return replace(grid, columns=[*grid.columns, *added])


def _borrowed(grid: Grid, other: Grid, key: str) -> list[Column]:
    """Return the other table's columns that a join would add."""
    taken = {key, *(column.name for column in grid.columns)}
    return [column for column in other.columns if column.name not in taken]
