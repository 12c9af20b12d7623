"""Leave out the rows that add up others. Arithmetic finds them in any language, and the model judges a doubtful one."""

import functools
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.values import Days
from citelight.tasks.job import Job

_INSTRUCTIONS = """Say whether the row of a table with this label is an ordinary "entry", or a "summary" of other rows.

Label: Jam, South
This row is an entry

Label: Gesamt
This row is a summary

Label: Total Fitness Ltd, Leisure
This row is an entry

Label: All departments
This row is a summary

Label: Deposit
This row is an entry

Label: Monthly average
This row is a summary"""
_LAST_ROWS = 3
_MOST_JUDGED = 12
_SPARSE = 0.3
_ROUNDING = Decimal("0.011")
_known: weakref.WeakKeyDictionary[Grid, dict[bool, Grid]] = weakref.WeakKeyDictionary()


def without_totals(job: Job, grid: Grid) -> Grid:
    known = _known.setdefault(grid, {})
    if bool(job.judge) not in known:
        totals = set(_totals(grid, _judging(job)))
        kept = [row for row in range(len(grid.rows)) if row not in totals]
        known[bool(job.judge)] = replace(grid.only(kept) if totals else grid, totals=len(totals))
    return known[bool(job.judge)]


def _judging(job: Job) -> Callable[[str], bool | None]:
    """Return a test of a row's label, which gives None where there is no model to ask."""

    @functools.cache
    def is_summary(label: str) -> bool | None:
        if not job.judge or is_summary.cache_info().currsize >= _MOST_JUDGED:
            return None
        messages = [Message("system", _INSTRUCTIONS), Message("user", f"Label: {label[:120]}")]
        return (
            Completion(job.judge, messages, job.stop).chance("This row is", "a summary", rather_than="an entry") > 0.5
        )

    return is_summary


def _totals(grid: Grid, is_summary: Callable[[str], bool | None]) -> Iterator[int]:
    """Yield the number of each row that adds up others."""
    count = len(grid.rows)
    measures = [column.quantities.numbers for column in grid.columns if column.kind == "number"]
    usual = [column for column in grid.columns if sum(bool(text) for text, _ in column.cells) >= 0.5 * count]
    zeros = [Decimal()] * len(measures)
    since, overall, run, kept = zeros, zeros, 0, 0
    for row, figures in enumerate(zip(*measures, strict=True)):
        if not row:  # a total may stand above what it adds up
            below = [sum(filter(None, numbers[1:]), Decimal()) for numbers in measures]
            adds_up = count > 2 and _are_sums(figures, below)
        else:
            adds_up = (run > 1 and _are_sums(figures, since)) or (kept > 1 and _are_sums(figures, overall))
        is_odd = row >= count - _LAST_ROWS or (run == 1 and kept > 1 and _are_sums(figures, since))
        gaps = sum(not column.cells[row][0] for column in usual) if adds_up or is_odd else 0
        if (adds_up or gaps) and any(figures) and _is_total(grid, row, adds_up, gaps / max(len(usual), 1), is_summary):
            yield row
            since, run = zeros, 0
        else:
            since, overall = ([a + (b or 0) for a, b in zip(sums, figures, strict=True)] for sums in (since, overall))
            run, kept = run + 1, kept + 1


def _are_sums(figures: Sequence[Decimal | None], sums: Sequence[Decimal]) -> bool:
    """Return whether a row's figures are these sums.

    Half of the figures are enough, since a row of totals may also hold an average or a balance.
    """
    matches = [abs(figure - total) < _ROUNDING for figure, total in zip(figures, sums, strict=True) if figure]
    return any(matches) and 2 * sum(matches) >= len(matches)


def _is_total(grid: Grid, row: int, adds_up: bool, emptiness: float, is_summary: Callable[[str], bool | None]) -> bool:
    """Return whether a suspect row is a total. `emptiness` is the share of the usual cells that the row lacks."""
    labels = {column: column.cells[row][0] for column in grid.columns if _is_word(column, row)}
    is_dated = any(column.kind == "day" and column not in labels and column.cells[row][0] for column in grid.columns)
    is_new = any(column.counts[column.spellings[word.casefold()]] == 1 for column, word in labels.items())
    if adds_up and not is_dated and (emptiness >= _SPARSE or (emptiness and not labels)):
        return True
    if not labels or (is_dated and not is_new) or not (adds_up or emptiness >= _SPARSE):
        return False
    if (verdict := is_summary(", ".join(labels.values()))) is not None:
        return verdict
    return is_new and not is_dated and row == len(grid.rows) - 1 and (adds_up or emptiness >= 0.5)


def _is_word(column: Column, row: int) -> bool:
    cell = column.cells[row]
    is_figure = column.kind == "number" and column.quantities.numbers[row] is not None
    is_day = column.kind == "day" and Days([cell]).read()[0] is not None
    return not (is_figure or is_day) and any(map(str.isalpha, cell[0]))
