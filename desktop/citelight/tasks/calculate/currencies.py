"""Keep amounts in different currencies or units from being added together."""

import threading
from dataclasses import replace

from citelight.domain.query import Field, Operation, Select, is_aggregate, is_condition, walk
from citelight.system.errors import QuestionError
from citelight.system.translation import tr
from citelight.tasks.calculate.engine import run
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.values import is_currency

_ADDING = ("sum", "average", "median", "deviation")


def by_currency(grid: Grid, select: Select, stop: threading.Event) -> tuple[Grid, Select]:
    """Return the table and the query, with a line for each unit if the rows that it adds up have several."""
    added = [term for term in walk(select) if isinstance(term, Operation) and term.operator in _ADDING]
    names = {part.name for term in added for part in walk(term) if isinstance(part, Field)}
    for units in filter(None, (units_of(grid, grid.column(name)) for name in sorted(names))):
        wider = grid if units in grid.columns else replace(grid, columns=[*grid.columns, units])
        key = Field(units.name)
        if key in select.group_by or len(run(wider, Select((key,), select.where, is_distinct=True), stop)) < 2:
            continue
        if select.limit or not any(map(is_aggregate, select.terms)) or is_condition(select.terms[0]):
            text = tr("These amounts are in different units, and cannot be compared: {units}. Ask about one of them.")
            raise QuestionError(text.format(units=", ".join(units.counts)))
        return wider, replace(select, terms=(key, *select.terms), group_by=(key, *select.group_by))
    return grid, select


def units_of(grid: Grid, amounts: Column) -> Column | None:
    """Return each row's unit, if they differ. It stands beside the figure, or in a column of its own."""
    if amounts.kind != "number":
        return None
    units = ["".join(unit).strip() for unit in amounts.quantities.units]
    if len(set(units)) > 1:
        return Column(tr("Unit of {name}", name=amounts.name), [(unit, None) for unit in units])
    texts = (column for column in grid.columns if column.kind == "text" and len(column.counts) > 1)
    return next((column for column in texts if all(map(is_currency, column.counts))), None)
