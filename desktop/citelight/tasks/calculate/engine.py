"""Run a query in SQLite, over a read-only copy of its table in memory. No name or value is ever a part of the SQL."""

import itertools
import sqlite3
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from decimal import Decimal

from citelight.domain.query import (
    AGGREGATES,
    Field,
    Number,
    Operation,
    Operator,
    Select,
    Term,
    Text,
    is_aggregate,
    is_of_a_row,
    walk,
)
from citelight.system.errors import QuestionError
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.tasks.calculate.decimals import Decimals
from citelight.tasks.calculate.grids import Column, Grid

Result = Decimal | str | None

SECONDS = 30
_SQL: dict[Operator, str] = {
    "count": "count({0})",
    "count distinct": "count(DISTINCT {0})",
    "sum": "exact_sum({0})",
    "average": "exact_average({0})",
    "median": "exact_median({0})",
    "deviation": "exact_deviation({0})",
    "smallest": "min({0})",
    "largest": "max({0})",
    "filter": "{0} FILTER (WHERE {1})",
    "=": "({0} = {1})",
    "!=": "({0} IS NOT {1})",  # an empty cell is not "Paid" either
    "<": "({0} < {1})",
    "<=": "({0} <= {1})",
    ">": "({0} > {1})",
    ">=": "({0} >= {1})",
    "not": "(NOT coalesce({0}, 0))",
    "between": "({0} BETWEEN {1} AND {2})",
    "contains": "(instr(folded({0}), folded({1})) > 0)",
    "is empty": "({0} IS NULL)",
    "+": "plus({0}, {1})",
    "-": "minus({0}, {1})",
    "*": "times({0}, {1})",
    "/": "divided({0}, {1})",
    "size": "abs({0})",
    "days": "(julianday({0}) - julianday({1}))",
    "year": "CAST(substr({0}, 1, 4) AS INTEGER)",
    "month": "CAST(substr({0}, 6, 2) AS INTEGER)",
    "calendar month": "substr({0}, 1, 7)",
    "weekday": "((strftime('%w', {0}) + 6) % 7 + 1)",
}


@dataclass(frozen=True)
class Line:
    """One line of a result."""

    values: tuple[Result, ...]
    rows: tuple[int, ...]
    """The rows of the table that it comes from."""


def run(grid: Grid, select: Select, stop: threading.Event, *, is_month_first: bool = False) -> list[Line]:
    """Return the result's lines. Where one is asked for and several tie, they all come."""
    deadline = time.monotonic() + SECONDS
    with closing(sqlite3.connect(":memory:")) as connection:
        decimals = Decimals(connection)
        compiler = _Compiler(grid, decimals)
        sql = compiler.statement(select)
        _load(connection, compiler.columns, len(grid.rows), decimals, is_month_first)
        connection.set_progress_handler(lambda: stop.is_set() or time.monotonic() > deadline, 1000)
        try:
            found = connection.execute(sql, compiler.values).fetchall()
        except sqlite3.OperationalError as error:
            if stop.is_set():
                raise Stopped from None
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise QuestionError(tr("That calculation takes too long. Ask for less at a time.")) from error
            raise QuestionError(tr("That calculation makes no sense for this table. Ask in other words.")) from error
    if select.limit is not None and not _limits_rows(select):
        found = found[select.offset :]
        ties = itertools.takewhile(lambda line: line[0] == found[0][0], found)
        found = sorted(ties, key=str) if select.limit == 1 and select.order_by else found[: select.limit]
    return [
        Line(
            tuple(decimals.exact(value) if isinstance(value, float | int) else value for value in values),
            tuple(sorted(map(int, str(rows).split(",")))) if rows is not None else (),
        )
        for _, rows, *values in found
    ]


def _load(
    connection: sqlite3.Connection, columns: Sequence[Column], count: int, decimals: Decimals, is_month_first: bool
) -> None:
    def stored(column: Column) -> list[float | str | None]:
        if column.kind == "number":
            return list(map(decimals.stored, column.quantities.numbers))
        if column.kind == "day":
            return [day.isoformat() if day else None for day in column.days.read(is_month_first=is_month_first)]
        return [column.spellings.get(text.casefold()) for text, _ in column.cells]

    names = ["place", *(f"c{number}" for number in range(len(columns)))]
    connection.create_function("folded", 1, lambda text: text and str(text).casefold(), deterministic=True)
    connection.execute("PRAGMA temp_store = MEMORY")  # or a large sort would leave the cells in a file
    connection.execute(f"CREATE TABLE t ({', '.join(names)})")
    rows = zip(range(count), *map(stored, columns), strict=True)
    connection.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
    connection.execute("PRAGMA query_only = ON")


def _limits_rows(select: Select) -> bool:
    """Return whether the order and the limit choose the rows that go in, and not the lines that come out."""
    if not (select.order_by and select.limit) or select.group_by or is_aggregate(select.order_by):
        return False
    return any(map(is_aggregate, select.terms)) or (select.is_distinct and select.order_by not in select.terms)


class _Compiler:
    def __init__(self, grid: Grid, decimals: Decimals) -> None:
        self.columns: list[Column] = []
        """The columns that the query names."""
        self.values: dict[str, float | str | None] = {}
        self._grid, self._decimals = grid, decimals

    def statement(self, select: Select) -> str:
        """Return the SQL of a query. Each line has its sort key, then its rows, and then its values."""
        key = self._term(select.order_by) if select.order_by else "0"
        is_grouped = select.group_by or select.is_distinct or any(map(is_aggregate, select.terms))
        is_constant = select.terms and not is_grouped and not any(map(is_of_a_row, select.terms))
        rows = "group_concat(place)" if is_grouped else "NULL" if is_constant else "place"
        parts = (part for term in select.terms for part in walk(term, into_selects=False))
        operations = [part for part in parts if isinstance(part, Operation)]
        filters = [part.operands[1] for part in operations if part.operator == "filter"]
        if filters and len(filters) == sum(part.operator in AGGREGATES for part in operations):
            rows += f" FILTER (WHERE {' OR '.join(map(self._term, filters))})"
        values = ", ".join([key, rows, *map(self._term, select.terms)])
        return f"SELECT {values}" if is_constant else f"SELECT {values} {self._body(select)}"

    def _body(self, select: Select) -> str:
        """Return the SQL from FROM on. A row without the value that is sorted by is neither the first nor the last."""
        order, grouping = select.order_by, select.group_by or (select.terms if select.is_distinct else ())
        wanted = [term for term in (order, *(select.terms if select.is_distinct else ())) if term and is_of_a_row(term)]
        tests = [self._term(select.where) if select.where else "1", *(f"{self._term(t)} NOT NULL" for t in wanted)]
        sql = f"FROM t WHERE {' AND '.join(tests)}"
        ordering = (
            f" ORDER BY {self._term(order)} {'DESC' if select.is_descending else 'ASC'} NULLS LAST" if order else ""
        )
        if _limits_rows(select):
            sql = f"FROM (SELECT * {sql}{ordering} LIMIT {select.limit:d} OFFSET {select.offset:d})"
        if grouping := tuple(filter(is_of_a_row, grouping)):
            sql += f" GROUP BY {', '.join(map(self._term, grouping))}"
        return sql + (f" HAVING {self._term(select.having)}" if select.having else "") + ordering

    def _term(self, term: Term) -> str:
        match term:
            case Field(name):
                column = self._grid.column(name)
                if column not in self.columns:
                    self.columns.append(column)
                return f"c{self.columns.index(column)}"
            case Number(value):
                return self._bound(self._decimals.stored(value))
            case Text(value):
                return self._bound(value)
            case Select():
                offset = 0 if _limits_rows(term) else term.offset
                return f"(SELECT {self._term(term.terms[0])} {self._body(term)} LIMIT 1 OFFSET {offset:d})"
            case Operation("and" | "or" as word, operands):
                return f"({f' {word} '.join(map(self._term, operands))})"
            case Operation("=" | "!=" as sign, (Field(name) as field, Text(value) as text)):
                spelt = replace(text, value=self._grid.column(name).spellings.get(value.casefold(), value))
                return _SQL[sign].format(self._term(field), self._term(spelt))
            case Operation(operator, operands):
                return _SQL[operator].format(*map(self._term, operands), "*")

    def _bound(self, value: float | str | None) -> str:
        name = f"v{len(self.values)}"
        self.values[name] = value
        return f":{name}"
