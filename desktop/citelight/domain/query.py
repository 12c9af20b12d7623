"""Describe a query over one table. The chat model or a dialog makes it, and SQLite runs it."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

Aggregate = Literal["count", "count distinct", "sum", "average", "median", "deviation", "smallest", "largest"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
Test = Literal["and", "or", "not", "between", "contains", "is empty"]
Function = Literal["+", "-", "*", "/", "size", "days", "year", "month", "calendar month", "weekday", "filter"]
Operator = Aggregate | Comparison | Test | Function
AGGREGATES, COMPARISONS = frozenset(get_args(Aggregate)), frozenset(get_args(Comparison))


@dataclass(frozen=True)
class TableId:
    document: str
    """This is the path of the table's file."""
    name: str


@dataclass(frozen=True)
class Join:
    """Give each row the other table's columns, from the one row there that has the same key."""

    table: TableId
    key: str
    other_key: str


@dataclass(frozen=True)
class Field:
    name: str
    kind: Literal["field"] = "field"


@dataclass(frozen=True)
class Number:
    value: Decimal
    kind: Literal["number"] = "number"


@dataclass(frozen=True)
class Text:
    value: str
    """A day is written in ISO form."""
    kind: Literal["text"] = "text"


@dataclass(frozen=True)
class Operation:
    """The operands of "filter" are an aggregate, and the condition on the rows that it takes."""

    operator: Operator
    operands: "tuple[Term, ...]" = ()
    kind: Literal["operation"] = "operation"


@dataclass(frozen=True)
class Select:
    """A SELECT as in SQL, except that a total with an order and a limit is taken over the first rows only."""

    terms: "tuple[Term, ...]" = ()
    """With no terms, whole rows are selected."""
    where: "Term | None" = None
    group_by: "tuple[Term, ...]" = ()
    having: "Term | None" = None
    order_by: "Term | None" = None
    is_descending: bool = False
    limit: int | None = None
    offset: int = 0
    is_distinct: bool = False
    kind: Literal["select"] = "select"

    @property
    def clauses(self) -> "list[Term]":
        return [*self.terms, *self.group_by, *filter(None, (self.where, self.having, self.order_by))]


Term = Field | Number | Text | Operation | Select


@dataclass(frozen=True)
class Query:
    table: TableId
    select: Select
    join: Join | None = None

    @property
    def fields(self) -> set[str]:
        return {term.name for term in walk(self.select) if isinstance(term, Field)}


def walk(term: Term, *, into_selects: bool = True) -> Iterator[Term]:
    """Yield the term and all that it is made of."""
    yield term
    inner = term.operands if isinstance(term, Operation) else ()
    for part in term.clauses if isinstance(term, Select) and into_selects else inner:
        yield from walk(part, into_selects=into_selects)


def is_aggregate(term: Term | None) -> bool:
    """Return whether a term has one value for many rows."""
    parts = walk(term, into_selects=False) if term else ()
    return any(isinstance(part, Operation) and part.operator in AGGREGATES for part in parts)


def is_of_a_row(term: Term) -> bool:
    """Return whether a term has a value of its own in each row."""
    return not is_aggregate(term) and any(isinstance(part, Field) for part in walk(term, into_selects=False))


def is_condition(term: Term) -> bool:
    return isinstance(term, Operation) and term.operator in (*COMPARISONS, *get_args(Test))
