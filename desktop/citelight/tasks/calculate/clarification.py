"""Ask the user to choose where a question could mean more than one calculation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from citelight.domain.answer import Alternative
from citelight.domain.query import Query
from citelight.domain.request import Calculate
from citelight.system.translation import tr
from citelight.tasks.calculate.description import described
from citelight.tasks.calculate.engine import run
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.calculate.tables import grid_for
from citelight.tasks.job import Job


@dataclass(frozen=True)
class Clarification:
    question: str
    choices: tuple[Alternative, ...]


def clarification_for(job: Job, request: Calculate) -> Clarification | None:
    """Return what the user must settle before the calculation is run, or None if it is clear."""
    grid = grid_for(job, request.query)
    if request.unused:
        columns = ", ".join(column.name for column in grid.columns)
        text = tr("I found nothing for “{words}” in {table}. Its columns are {columns}. Ask in other words, or choose:")
        choice = Alternative(_in_words(job, request.query, request), replace(request, unused="", question=""))
        return Clarification(text.format(words=request.unused, table=grid.name, columns=columns), (choice,))
    if request.is_unsure:
        text = tr("I am not sure what to work out. Ask in other words, or choose:")
        return Clarification(text, tuple(alternatives_to(job, request, with_own=True)))
    return _order_of_dates(job, request, grid)


def alternatives_to(job: Job, request: Calculate, *, with_own: bool = False) -> Iterator[Alternative]:
    """Yield the other readings of the question, each as a request that needs no further planning."""
    queries = (request.query, *request.others)
    for query in queries if with_own else request.others:
        chosen = Calculate(
            query, tuple(other for other in queries if other != query), is_month_first=request.is_month_first
        )
        yield Alternative(_in_words(job, query, request), chosen)


def _in_words(job: Job, query: Query, request: Calculate) -> str:
    text = described(query.select, grid_for(job, query))
    if any(other.table != request.query.table for other in request.others):
        text = tr("{reading}, in {table}", reading=text, table=query.table.name)
    return text[0].upper() + text[1:]


def _order_of_dates(job: Job, request: Calculate, grid: Grid) -> Clarification | None:
    """Ask whether the day or the month comes first, if the table does not tell and the result depends on it."""
    columns = (column for column in grid.columns if column.name in request.query.fields and column.kind == "day")
    example = next((column.days.doubtful for column in columns if column.days.doubtful), "")
    if request.is_month_first is not None or not example:
        return None
    day_first, month_first = (
        run(grid, request.query.select, job.stop, is_month_first=order) for order in (False, True)
    )
    if day_first == month_first:
        return None
    orders = {tr("Day first"): False, tr("Month first"): True}
    choices = tuple(Alternative(name, replace(request, is_month_first=order)) for name, order in orders.items())
    return Clarification(tr("Which comes first in a date such as {example}?", example=example), choices)
