"""Carry a plan out over every row, in exact decimals, and say in words what was done."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from citelight.answering.answer import Answer, Cell, Sentence, Table
from citelight.tasks.calculate.grids import Column
from citelight.tasks.calculate.planning import Plan
from citelight.tasks.job import counted, share
from citelight.tasks.tabulating import tabulated

_MOST_LISTED = 1000
_TIES = 3


@dataclass(frozen=True)
class _Result:
    value: Decimal | int
    text: str
    rows: list[int]


def matching(plan: Plan) -> list[int]:
    return sorted(set(range(len(plan.grid.rows))).intersection(*(condition.rows for condition in plan.filters)))


def computed(plan: Plan) -> Answer:
    grid, rows = plan.grid, matching(plan)
    where = f" where {' and '.join(condition.said for condition in plan.filters)}" * bool(plan.filters)
    used = [row for row in rows if _has_value(plan, row)]
    covered = _covered(plan, rows, used)
    if not used:
        return _stated(
            plan, f"There are 0 rows{where}." if not rows else f"No row{where} has a value for this.", [], covered
        )
    if groups := plan.groups or _by_currency(plan, used):
        return _grouped(plan, groups, used, where, covered)
    if plan.operation == "list" or plan.most > 1:
        listed = used if plan.operation == "list" else _in_order(plan, used)[: plan.most]
        text = (
            f"There {'are' if used[1:] else 'is'} {counted(len(used), 'row')}{where}."
            if plan.operation == "list"
            else f"These are the {len(listed)} rows with the {_title(plan).lower()}{where}."
        )
        more = f" The first {_MOST_LISTED:,} are listed." * (len(listed) > _MOST_LISTED)
        table = Table(
            tuple(column.name for column in grid.columns), tuple(_row(plan, row) for row in listed[:_MOST_LISTED])
        )
        return _stated(plan, text, listed, covered + more, table)
    result = _result(plan, used)
    if plan.operation == "count":
        return _stated(plan, f"There {'are' if used[1:] else 'is'} {counted(len(used), 'row')}{where}.", used, covered)
    text = f"The {_title(plan)[0].lower()}{_title(plan)[1:]}{where} is {result.text}."
    if plan.operation in ("largest", "smallest"):
        shown = "; ".join(grid.rows[row].text.replace("\t", ", ") for row in result.rows[:_TIES])
        text += (
            f" It is in {counted(len(result.rows), 'row') if result.rows[1:] else 'this row'}: "
            f"{shown}{'; and others' * (len(result.rows) > _TIES)}."
        )
    return _stated(plan, text, result.rows, covered)


def _title(plan: Plan) -> str:
    name = plan.column.name if plan.column else ""
    extreme = (
        {"largest": "Latest", "smallest": "Earliest"}[plan.operation] if plan.days else plan.operation.capitalize()
    )
    return {
        "count": "Number of rows",
        "distinct": f"Number of different values of {name}",
        "sum": f"Sum of {name}",
    }.get(plan.operation, f"{extreme} {name}")


def _has_value(plan: Plan, row: int) -> bool:
    if not plan.column or plan.operation == "distinct":
        return not plan.column or bool(plan.column.cells[row][0])
    return (plan.days or plan.column.quantities.numbers)[row] is not None


def _key(plan: Plan, column: Column, row: int) -> Decimal:
    return (
        Decimal(day.toordinal())
        if plan.days and (day := plan.days[row])
        else column.quantities.numbers[row] or Decimal()
    )


def _in_order(plan: Plan, rows: list[int]) -> list[int]:
    column = plan.column
    return (
        sorted(rows, key=lambda row: _key(plan, column, row), reverse=plan.operation == "largest") if column else rows
    )


def _result(plan: Plan, rows: list[int]) -> _Result:
    column = plan.column
    if not column or plan.operation == "distinct":
        count = len({column.cells[row][0].casefold() for row in rows}) if column else len(rows)
        return _Result(count, f"{count:,}", rows)
    numbers = [_key(plan, column, row) for row in rows]
    if plan.operation in ("largest", "smallest"):
        best = max(numbers) if plan.operation == "largest" else min(numbers)
        holding = [row for row, number in zip(rows, numbers, strict=True) if number == best]
        return _Result(best, column.cells[holding[0]][0], holding)
    value = statistics.median(numbers) if plan.operation == "median" else sum(numbers, Decimal())
    value = value / len(rows) if plan.operation == "average" else value
    return _Result(value, column.quantities.shown(value, rows[0], is_rounded=plan.operation == "average"), rows)


def _by_currency(plan: Plan, rows: list[int]) -> tuple[str, list[str]] | None:
    """Amounts in different currencies are never added together."""
    if not plan.column or plan.days or plan.operation == "distinct":
        return None
    units = ["".join(unit).strip() for unit in plan.column.quantities.units]
    stated = (
        [text.upper() for text, _ in column.cells]
        for column in plan.grid.columns
        if "currenc" in column.stems and column.kind == "text"
    )
    is_money = not {"quantiti", "qti", "unit", "count"}.intersection(plan.column.stems[-1:])
    return next(
        (("Unit", own) for own in (units, *(stated if is_money else ())) if len({own[row] for row in rows}) > 1), None
    )


def _grouped(plan: Plan, groups: tuple[str, Sequence[str]], rows: list[int], where: str, covered: str) -> Answer:
    name, labels = groups
    currencies = _by_currency(plan, rows) if plan.groups else None
    members: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        members[(labels[row] or "(empty)") + (f", {currencies[1][row]}" if currencies else "")].append(row)
    results = [(label, _result(plan, members[label])) for label in sorted(members)]
    title, cited = _title(plan), rows
    text = f"This is the {title[0].lower()}{title[1:]}{where}, for each of {len(results):,} values of {name}."
    if plan.rank and not currencies:
        results.sort(key=lambda pair: pair[1].value, reverse=plan.rank > 0)
        best = [pair for pair in results if pair[1].value == results[0][1].value]
        cited = [row for _, result in best for row in result.rows]
        names = " and ".join(label for label, _ in best[:_TIES]) + " and others" * (len(best) > _TIES)
        text = (
            f"{names} {'have' if best[1:] else 'has'} the {'highest' if plan.rank > 0 else 'lowest'} "
            f"{title[0].lower()}{title[1:]}{where}: {best[0][1].text}."
        )
        results = results[: plan.most if plan.most > 1 else None]
    quoted = ((label, result.text, plan.grid.quote(result.rows)) for label, result in results[:_MOST_LISTED])
    table = Table((name, title), tuple((Cell(label, quote), Cell(value, quote)) for label, value, quote in quoted))
    return _stated(
        plan, text, cited, covered + f" The first {_MOST_LISTED:,} are listed." * (len(results) > _MOST_LISTED), table
    )


def _row(plan: Plan, row: int) -> tuple[Cell, ...]:
    first, *others = (column.cells[row][0] for column in plan.grid.columns)
    return Cell(first, plan.grid.quote([row])), *map(Cell, others)


def _covered(plan: Plan, rows: list[int], used: list[int]) -> str:
    grid, column = plan.grid, plan.column
    total = len(grid.rows)
    notes = [
        f"{len(rows):,} of {counted(total, 'row')} matched in {grid.name}."
        if plan.filters
        else f"This covers {share(total, total, 'row')} of {grid.name}."
    ]
    if column and (missing := len(rows) - len(used)):
        notes.append(
            f"{missing:,} of them had no "
            f"{'value' if plan.days or plan.operation == 'distinct' else 'number'} in {column.name}."
        )
    if plan.unused:
        notes.append(f"I did not use “{'” or “'.join(plan.unused)}”, which the sheet does not have.")
    if grid.totals:
        notes.append(f"I left out {counted(grid.totals, 'row')} of totals.")
    numeric = dict.fromkeys(c for c in (column, *(f.column for f in plan.filters)) if c and c.kind == "number")
    notes += [
        f"In {c.name}, I read {text} as {text.replace(',', '')}{', with a decimal point' * ('.' in text)}."
        for c in numeric
        if (text := c.quantities.doubtful)
    ]
    return " ".join(notes)


def _stated(plan: Plan, text: str, rows: list[int], covered: str, table: Table | None = None) -> Answer:
    sentence = Sentence(text, 0, "calculated", (plan.grid.quote(rows),))
    lead = f"{text} {covered}"
    return tabulated("table", lead, table, [sentence]) if table else Answer(lead, "library", (sentence,), route="table")
