"""A small plan for one table: an operation, a column, conditions, and perhaps groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import regex

from citelight.domain.request import Operation
from citelight.tasks.calculate.cues import COUNT, Cues, Rank
from citelight.tasks.calculate.filters import Conditions, Filter
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.naming import Mention, alike, one_of
from citelight.tasks.words import stems

_GROUPED = regex.compile(r"(?i)\b(by|per|each|every|which|what|whose|(?:top|bottom|most|least) \w+)\W+$")
_COUNTED = regex.compile(r"(?i)(many|of|count|distinct|different|unique|the) +$")
_ONE_ROW = regex.compile(
    r"(?i)\b(single|individual)\b|(\west|most expensive) (order|sale|row|entry|item|transaction"
    r"|payment|purchase)\W*($|in|of|for)"
)
"""Who placed the largest order, and not whose orders add up to most."""
_ASKS_WHICH = regex.compile(r"(?i)(which|who|what (?!is|was|are|were))")
_OF_MONEY = regex.compile(r"(?i)\b(how much|charged?|expensive|cheap\w*|cost)\b")
_BY_DAY = regex.compile(r"(?P<late>latest|newest|recent)|earliest|oldest")


@dataclass(frozen=True)
class Plan:
    grid: Grid
    operation: Operation
    column: Column | None
    filters: tuple[Filter, ...]
    groups: tuple[str, Sequence[str]] | None = None
    """What the rows are grouped by, and each row's group."""
    rank: Rank = 0
    """Of the groups."""
    most: int = 1
    days: Sequence[date | None] = ()
    is_plain: bool = False
    """If it comes to one row, it was an ordinary question."""
    unused: tuple[str, ...] = ()
    """Words that were taken to add nothing."""


def planned(conditions: Conditions, cues: Cues, filters: Sequence[Filter], is_distinct: bool, unit: str) -> Plan:
    named = [mention for mention in conditions.mentions if not mention.is_weak]
    measures = [mention for mention in named if any(column.is_measure for column in mention.columns)]
    labels = [mention for mention in named if mention not in measures]
    groups = (
        _by_time(conditions, unit)
        if unit
        else _groups(conditions, labels, is_ranked=bool(cues.rank) and not _ONE_ROW.search(conditions.words.text))
    )
    plan = Plan(conditions.grid, "list", None, tuple(filters), groups, cues.rank if groups else 0)
    is_commonest = groups and not measures and cues.superlative.startswith(("most", "fewest", "least"))
    if (
        cues.rank
        and not groups
        and cues.operation in ("sum", "average")
        and not cues.is_vague
        and _ASKS_WHICH.match(conditions.words.text)
    ):
        repeating = [
            c for c in conditions.grid.columns if c.kind == "text" and len(c.texts) < len(conditions.grid.rows)
        ]
        groups = _by_value(one_of(repeating, conditions.replies, "for the groups"))
        plan = replace(plan, groups=groups, rank=cues.rank)
    if (cues.operation == "count" and (groups or not (cues.rank and measures))) or is_commonest:
        return _counted(plan, conditions, named, is_distinct)
    if cues.rank and not groups:
        return _extreme(plan, conditions, cues, measures, labels)
    if not (cues.rank or cues.operation not in (None, "list") or (measures and (groups or not cues.operation))):
        return replace(plan, groups=None, is_plain=True)
    operation = "sum" if cues.operation in (None, "list") else cues.operation or "sum"
    column = _measure(conditions, cues, measures, operation)
    return replace(plan, operation=operation, column=column, is_plain=operation == "sum" and cues.is_vague)


def _counted(plan: Plan, conditions: Conditions, named: Sequence[Mention], is_distinct: bool) -> Plan:
    """ "How many units" adds a column up, "how many customers" counts its values, and anything else counts rows."""
    text, replies = conditions.words.text, conditions.replies
    subject = next((m for m in named if COUNT.search(text[: m.start]) and _COUNTED.search(text[: m.start])), None)
    if subject is None or any(condition.column in subject.columns for condition in plan.filters):
        return replace(plan, operation="count")
    if not is_distinct and (figures := [column for column in subject.columns if column.is_measure]):
        return replace(plan, operation="sum", column=one_of(figures, replies, "to add up"), is_plain=True)
    if is_distinct or (subject.is_whole and subject.columns[0].kind == "text"):
        return replace(plan, operation="distinct", column=one_of(subject.columns, replies, "to count"))
    return replace(plan, operation="count")


def _extreme(
    plan: Plan, conditions: Conditions, cues: Cues, measures: Sequence[Mention], labels: Sequence[Mention]
) -> Plan:
    dated, by_day = plan.grid.dated, _BY_DAY.search(cues.superlative)
    if dated and by_day and not any("age" in column.stems for column in plan.grid.columns):
        named = [column for mention in labels for column in mention.columns if column in dated]
        column = one_of(named or dated, conditions.replies, "for the date")
        return replace(
            plan, operation="largest" if by_day["late"] else "smallest", column=column, days=conditions.days_of(column)
        )
    operation: Operation = "largest" if cues.rank > 0 else "smallest"
    return replace(plan, operation=operation, column=_measure(conditions, cues, measures, operation))


def _measure(conditions: Conditions, cues: Cues, measures: Sequence[Mention], operation: Operation) -> Column:
    """The first of these that there is: named whole, named by all the words, by some, hinted at, or any."""
    grid = conditions.grid
    whole = [column for mention in measures if mention.is_whole for column in mention.columns]
    shared = [column for column in grid.columns if measures and all(column in mention.columns for mention in measures)]
    partly = [column for mention in measures for column in mention.columns]
    hinted = [column for stem in stems(cues.superlative) for column in alike(stem, grid)]
    money = alike("amount", grid) if _OF_MONEY.search(conditions.words.text) else []
    weakly = [column for mention in conditions.mentions for column in mention.columns]
    choices = ([c for c in own if c.is_measure] for own in (whole, shared, partly, hinted, weakly, money, grid.columns))
    return one_of(next(filter(None, choices), []), conditions.replies, f"for the {operation}")


def _by_time(conditions: Conditions, unit: str) -> tuple[str, list[str]]:
    days = conditions.days_of(one_of(conditions.grid.dated, conditions.replies, "for the date"))
    return unit.capitalize(), [day.isoformat()[: 7 if unit == "month" else 4] if day else "" for day in days]


def _groups(conditions: Conditions, labels: Sequence[Mention], *, is_ranked: bool) -> tuple[str, list[str]] | None:
    grid, text = conditions.grid, conditions.words.text
    found = [
        m.columns
        for m in labels
        if (cue := _GROUPED.search(text[: m.start]))
        and (is_ranked or (" " not in cue[1] and not cue[1].lower().startswith("wh")))
    ]
    if is_ranked and not found and text.lower().startswith("who "):
        found = [tuple(column for column in grid.columns if column.is_of_people)]
    for columns in found:
        # Of a column with a value of its own in each row, the largest row is meant.
        if repeating := [c for c in columns if (c.kind != "day" or not columns[1:]) and len(c.texts) < len(grid.rows)]:
            return _by_value(one_of(repeating, conditions.replies, "for the groups"))
    return None


def _by_value(column: Column) -> tuple[str, list[str]]:
    spelt = {row: value for value, rows in column.texts.items() for row in rows}
    return column.name, [spelt[row] for row in range(len(column.cells))]
