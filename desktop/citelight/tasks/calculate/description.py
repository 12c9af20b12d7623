"""Put a query, and the values of its result, in plain words."""

import calendar
from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from citelight.domain.query import (
    Field,
    Number,
    Operation,
    Operator,
    Select,
    Term,
    Text,
    is_aggregate,
    is_condition,
    walk,
)
from citelight.retrieval.file_names import date_in_words
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.engine import Result
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.values import is_currency

_WORDS: dict[Operator, str] = {
    "count": tr("the number of rows with a {0}"),
    "count distinct": tr("the number of different values of {0}"),
    "sum": tr("the sum of {0}"),
    "average": tr("the average of {0}"),
    "median": tr("the median of {0}"),
    "deviation": tr("the standard deviation of {0}"),
    "smallest": tr("the lowest {0}"),
    "largest": tr("the highest {0}"),
    "filter": tr("{0} where {1}"),
    "=": tr("{0} is {1}"),
    "!=": tr("{0} is not {1}"),
    "<": tr("{0} is less than {1}"),
    "<=": tr("{0} is at most {1}"),
    ">": tr("{0} is more than {1}"),
    ">=": tr("{0} is at least {1}"),
    "and": tr(" and "),
    "or": tr(" or "),
    "not": tr("it is not so that {0}"),
    "between": tr("{0} is from {1} to {2}"),
    "contains": tr("{0} has {1} in it"),
    "is empty": tr("{0} is empty"),
    "+": "{0} + {1}",
    "-": "{0} − {1}",
    "*": "{0} × {1}",
    "/": "{0} ÷ {1}",
    "size": tr("{0} without its sign"),
    "days": tr("the days from {1} to {0}"),
    "year": tr("the year of {0}"),
    "month": tr("the month of {0}"),
    "calendar month": tr("the month of {0}"),
    "weekday": tr("the weekday of {0}"),
}
_WORDS_FOR_DAYS: dict[Operator, str] = {
    "smallest": tr("the earliest {0}"),
    "largest": tr("the latest {0}"),
    "<": tr("{0} is before {1}"),
    "<=": tr("{0} is on or before {1}"),
    ">": tr("{0} is after {1}"),
    ">=": tr("{0} is on or after {1}"),
}
_JOINING = {"and", "or", "+", "-", "*", "/"}
_KEEPING_THE_UNIT = {"sum", "average", "median", "deviation", "smallest", "largest", "filter", "size", "+", "-"}


def described(term: Term, grid: Grid) -> str:
    match term:
        case Field(name):
            return name
        case Number(value):
            return f"{value.normalize():f}"
        case Text(value):
            return f"“{value}”"
        case Select():
            return _described_select(term, grid)
        case Operation("count", ()):
            return tr("the number of rows")
        case Operation("not", (Operation("is empty", (inner,)),)):
            return tr("{0} is filled in").format(described(inner, grid))
        case Operation("or", (Operation("=", (own, _)), *_) as tests) if all(_is_test_of(own, test) for test in tests):
            values = (_operand(test.operands[1], test, grid) for test in tests if isinstance(test, Operation))
            return _WORDS["="].format(described(own, grid), _WORDS["or"].join(values))
        case Operation(operator, operands):
            words = [_operand(operand, term, grid) for operand in operands]
            if operator in ("and", "or"):
                return _WORDS[operator].join(words)
            is_of_days = (column := column_of(operands[0], grid)) and column.kind == "day"
            return (_WORDS | _WORDS_FOR_DAYS if is_of_days else _WORDS)[operator].format(*words)


def _is_test_of(own: Term, test: Term) -> bool:
    return isinstance(test, Operation) and test.operator == "=" and test.operands[0] == own


def _operand(term: Term, within: Operation, grid: Grid) -> str:
    """A value is written as those are that it is compared with. Brackets keep "and" apart from "or"."""
    if is_condition(within) and isinstance(term, Number | Text) and within.operator != "contains":
        column = column_of(within.operands[0], grid)
        is_month = isinstance(within.operands[0], Operation) and within.operands[0].operator in ("month", "weekday")
        if is_month or (column and column.kind == "day"):
            return shown(term.value, within.operands[0], grid)
    is_compound = isinstance(term, Select) or (isinstance(term, Operation) and term.operator in _JOINING)
    needs_brackets = is_compound and (within.operator in {*_JOINING, "not"} or is_aggregate(within))
    is_plain_chain = isinstance(term, Operation) and (term.operator, within.operator) in {
        ("*", "/"),
        ("+", "+"),
        ("and", "and"),
        ("or", "or"),
    }
    is_first = term is within.operands[0]
    return (
        f"({described(term, grid)})" if needs_brackets and not (is_plain_chain and is_first) else described(term, grid)
    )


def _described_select(select: Select, grid: Grid) -> str:
    def listed(terms: Iterable[Term]) -> str:
        return tr(" and ").join(described(term, grid) for term in terms)

    keys, order = select.group_by, select.order_by
    text = listed(term for term in select.terms if term not in keys) or listed(keys) or tr("the rows")
    if select.terms and is_condition(select.terms[0]):
        text = tr("whether {0}").format(text)
    elif select.is_distinct:
        text = tr("the different values of {0}").format(text)
    elif keys and not set(select.terms) <= set(keys):
        text = tr("{0} for each {1}").format(text, listed(keys))
    is_ranked_alone = select.terms == (order,) and select.limit and not (keys or select.offset or select.is_distinct)
    end = tr("highest") if select.is_descending else tr("lowest")
    if is_ranked_alone:
        text = trn("the {end} {name}", "the {n} {end} values of {name}", select.limit or 1, name=text, end=end)
    parts = [text, *(tr("where {0}").format(described(test, grid)) for test in (select.where, select.having) if test)]
    if order and not is_ranked_alone:
        parts.append(_described_order(select, described(order, grid), end))
    elif select.limit and not order:
        parts.append(tr("the first {0} only").format(select.limit))
    return ", ".join(parts)


def _described_order(select: Select, key: str, end: str) -> str:
    if not select.limit:
        return tr("sorted by {key}, {end} first", key=key, end=end)
    if select.offset:
        places = "–".join(map(str, dict.fromkeys((select.offset + 1, select.offset + select.limit))))
        return tr("in place {places} when sorted by {key}, {end} first", places=places, key=key, end=end)
    one, many = "taking the one for which {key} is {end}", "taking the {n} for which {key} is {end}"
    return trn(one, many, select.limit, key=key, end=end)


def title_of(term: Term, grid: Grid) -> str:
    """Return the name of a result's column."""
    text = described(term, grid)
    return text[:1].upper() + text[1:]


def column_of(term: Term, grid: Grid) -> Column | None:
    """Return the column whose unit the term's values have."""
    if isinstance(term, Select):
        return column_of(term.terms[0], grid)
    if isinstance(term, Operation) and term.operator == "*":
        priced = [c for c in (column_of(o, grid) for o in term.operands) if c and c.quantities.has_currency]
        return priced[0] if len(priced) == 1 else None
    if isinstance(term, Operation) and term.operator in _KEEPING_THE_UNIT:
        return column_of(term.operands[0], grid)
    return grid.column(term.name) if isinstance(term, Field) else None


def shown(value: Result, term: Term, grid: Grid, row: int = 0) -> str:
    """Write a value as its table does, with the unit that it has in this row."""
    operator = term.operator if isinstance(term, Operation) else ""
    column = column_of(term, grid)
    if value is None:
        return tr("(empty)")
    if isinstance(value, str):
        return _day(value) if operator == "calendar month" or (column and column.kind == "day") else value
    if operator in ("month", "weekday") and 1 <= value <= (12 if operator == "month" else 7):
        return calendar.month_name[int(value)] if operator == "month" else calendar.day_name[int(value) - 1]
    operators = {part.operator for part in walk(term) if isinstance(part, Operation)}
    is_rounded = not operators.isdisjoint({"average", "deviation", "/"})
    if column and column.kind == "number":
        own = column.quantities.written(value, row) if operators <= {"smallest", "largest"} else ""
        figure = own or column.quantities.shown(value, row, is_rounded=is_rounded)
        currency = column.name.rpartition(" ")[2].strip("()[]")
        return f"{figure} {currency}" if is_currency(currency) and not column.quantities.has_currency else figure
    if is_rounded:
        value = value.quantize(Decimal("0.01") if abs(value) >= 1 else Decimal("0.0001"), ROUND_HALF_UP)
    percent = "%" if "/" in operators and Number(Decimal(100)) in walk(term) else ""
    return f"{value.normalize():f}" if operator == "year" else f"{value.normalize():,f}{percent}"


def _day(text: str) -> str:
    try:
        day = date.fromisoformat(text if text.count("-") > 1 else f"{text}-01")
    except ValueError:
        return text
    return date_in_words((day.year, day.month, day.day)[: text.count("-") + 1])
