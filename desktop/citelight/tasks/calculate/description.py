"""Put a query, and the values of its result, in plain words."""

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
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.engine import Result
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.values import is_currency
from citelight.text.dates import shown_date, shown_month, shown_weekday

_PLACEHOLDERS = ("value", "other", "last")
"""The names that an operation's operands have in the phrases below, in order."""
_WORDS: dict[Operator, str] = {
    "count": tr("the number of rows with a {value}"),
    "count distinct": tr("the number of different values of {value}"),
    "sum": tr("the sum of {value}"),
    "average": tr("the average of {value}"),
    "median": tr("the median of {value}"),
    "deviation": tr("the standard deviation of {value}"),
    "smallest": tr("the lowest {value}"),
    "largest": tr("the highest {value}"),
    "filter": tr("{value} where {other}"),
    "=": tr("{value} is {other}"),
    "!=": tr("{value} is not {other}"),
    "<": tr("{value} is less than {other}"),
    "<=": tr("{value} is at most {other}"),
    ">": tr("{value} is more than {other}"),
    ">=": tr("{value} is at least {other}"),
    "and": tr(" and "),
    "or": tr(" or "),
    "not": tr("it is not so that {value}"),
    "between": tr("{value} is from {other} to {last}"),
    "contains": tr("{value} has {other} in it"),
    "is empty": tr("{value} is empty"),
    "+": "{value} + {other}",
    "-": "{value} − {other}",
    "*": "{value} × {other}",
    "/": "{value} ÷ {other}",
    "size": tr("{value} without its sign"),
    "days": tr("the days from {other} to {value}"),
    "year": tr("the year of {value}"),
    "month": tr("the month of {value}"),
    "calendar month": tr("the month of {value}"),
    "weekday": tr("the weekday of {value}"),
}
_WORDS_FOR_DAYS: dict[Operator, str] = {
    "smallest": tr("the earliest {value}"),
    "largest": tr("the latest {value}"),
    "<": tr("{value} is before {other}"),
    "<=": tr("{value} is on or before {other}"),
    ">": tr("{value} is after {other}"),
    ">=": tr("{value} is on or after {other}"),
}
_JOINING = {"and", "or", "+", "-", "*", "/"}
_CHAINS = {("*", "/"), ("+", "+"), ("and", "and"), ("or", "or")}
"""The inner and outer operators that read well from left to right, without brackets."""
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
            return tr("{value} is filled in", value=described(inner, grid))
        case Operation("or", (Operation("=", (own, _)), *_) as tests) if all(_is_test_of(own, test) for test in tests):
            values = (_operand(test.operands[1], test, grid) for test in tests if isinstance(test, Operation))
            return _WORDS["="].format(value=described(own, grid), other=_WORDS["or"].join(values))
        case Operation(operator, operands):
            words = [_operand(operand, term, grid) for operand in operands]
            if operator in ("and", "or"):
                return _WORDS[operator].join(words)
            column = column_of(operands[0], grid)
            phrases = _WORDS | _WORDS_FOR_DAYS if column and column.kind == "day" else _WORDS
            return phrases[operator].format_map(dict(zip(_PLACEHOLDERS, words, strict=False)))


def _is_test_of(own: Term, test: Term) -> bool:
    return isinstance(test, Operation) and test.operator == "=" and test.operands[0] == own


def _operand(term: Term, within: Operation, grid: Grid) -> str:
    """Describe one operand of an operation.

    A value is written like those that it is compared with. Brackets keep "and" apart from "or".
    """
    if is_condition(within) and isinstance(term, Number | Text) and within.operator != "contains":
        column = column_of(within.operands[0], grid)
        is_month = isinstance(within.operands[0], Operation) and within.operands[0].operator in ("month", "weekday")
        if is_month or (column and column.kind == "day"):
            return shown(term.value, within.operands[0], grid)
    is_compound = isinstance(term, Select) or (isinstance(term, Operation) and term.operator in _JOINING)
    needs_brackets = is_compound and (within.operator in {*_JOINING, "not"} or is_aggregate(within))
    starts_chain = (
        isinstance(term, Operation) and (term.operator, within.operator) in _CHAINS and term is within.operands[0]
    )
    text = described(term, grid)
    return f"({text})" if needs_brackets and not starts_chain else text


def _described_select(select: Select, grid: Grid) -> str:
    def listed(terms: Iterable[Term]) -> str:
        return tr(" and ").join(described(term, grid) for term in terms)

    keys, order = select.group_by, select.order_by
    text = listed(term for term in select.terms if term not in keys) or listed(keys) or tr("the rows")
    if select.terms and is_condition(select.terms[0]):
        text = tr("whether {condition}", condition=text)
    elif select.is_distinct:
        text = tr("the different values of {value}", value=text)
    elif keys and not set(select.terms) <= set(keys):
        text = tr("{value} for each {group}", value=text, group=listed(keys))
    is_ranked_alone = select.terms == (order,) and select.limit and not (keys or select.offset or select.is_distinct)
    if is_ranked_alone and select.is_descending:
        text = trn("the highest {name}", "the {n} highest values of {name}", select.limit or 1, name=text)
    elif is_ranked_alone:
        text = trn("the lowest {name}", "the {n} lowest values of {name}", select.limit or 1, name=text)
    tests = filter(None, (select.where, select.having))
    parts = [text, *(tr("where {condition}", condition=described(test, grid)) for test in tests)]
    if order and not is_ranked_alone:
        parts.append(_described_order(select, described(order, grid)))
    elif select.limit and not order:
        parts.append(tr("the first {count} only", count=select.limit))
    return ", ".join(parts)


def _described_order(select: Select, key: str) -> str:
    if not select.limit:
        if select.is_descending:
            return tr("sorted by {key}, highest first", key=key)
        return tr("sorted by {key}, lowest first", key=key)
    if select.offset:
        places = "–".join(map(str, dict.fromkeys((select.offset + 1, select.offset + select.limit))))
        if select.is_descending:
            return tr("in place {places} when sorted by {key}, highest first", places=places, key=key)
        return tr("in place {places} when sorted by {key}, lowest first", places=places, key=key)
    if select.is_descending:
        return trn(
            "taking the one for which {key} is highest",
            "taking the {n} for which {key} is highest",
            select.limit,
            key=key,
        )
    return trn(
        "taking the one for which {key} is lowest", "taking the {n} for which {key} is lowest", select.limit, key=key
    )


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
        return shown_month(int(value)) if operator == "month" else shown_weekday(int(value))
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
    return shown_date((day.year, day.month, day.day)[: text.count("-") + 1])
