"""Outline the tables in a scope, for the dialog that puts a calculation together."""

from dataclasses import dataclass

from citelight.domain.query import Query, Select, TableId
from citelight.domain.question import Scope
from citelight.retrieval.sources import sources_in
from citelight.storage.library import Library
from citelight.system.translation import tr
from citelight.tasks.calculate.description import title_of
from citelight.tasks.calculate.grids import Column, ColumnKind, Grid, grids_of
from citelight.tasks.calculate.tables import Joinable, joinable

_MOST_DOCUMENTS, _MOST_VALUES = 50, 200


@dataclass(frozen=True)
class ColumnOutline:
    name: str
    kind: ColumnKind
    values: tuple[str, ...]
    """These are some of the column's values, for the user to choose from."""


class TableOutline:
    def __init__(self, table: Joinable) -> None:
        self._table = table
        self.id: TableId = table.grid.id
        self.columns = [ColumnOutline(column.name, column.kind, _values(column)) for column in table.grid.columns]

    def query(self, select: Select) -> Query:
        return self._table.query(select)

    def described(self, select: Select) -> str:
        return tr("{reading}, in {table}", reading=title_of(select, self._table.grid), table=self.id.name)


def tables_in(library: Library, scope: Scope) -> list[TableOutline]:
    """Return the tables of the first documents in scope, spreadsheets first. A narrower scope reaches the others."""
    sources = sources_in(library, scope)
    sheets = library.layout.with_sheets(sources)
    documents = sorted(sources, key=lambda document: document not in sheets)[:_MOST_DOCUMENTS]
    grids: list[Grid] = [grid for document in documents for grid in grids_of(library, sources[document])]
    others = [grid for grid in grids if grid.is_sheet]
    return [TableOutline(joinable(grid, others)) for grid in grids if grid.is_sheet or len(grid.rows) > 1]


def _values(column: Column) -> tuple[str, ...]:
    if column.kind == "day":
        days = sorted(filter(None, column.days.read()))
        return days[0].isoformat(), days[-1].isoformat()
    common = column.counts.most_common(_MOST_VALUES) if column.kind == "text" else ()
    return tuple(sorted(value for value, _ in common))
