"""Read the SQL that the chat model wrote as a typed query."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

import sqlglot
from sqlglot import exp

from citelight.domain.query import Field, Number, Operation, Operator, Select, Term, Text, is_aggregate, is_of_a_row

_OPERATORS: dict[type[exp.Expr], Operator] = {
    exp.Sum: "sum", exp.Avg: "average", exp.Median: "median", exp.Stddev: "deviation", exp.Min: "smallest",
    exp.Max: "largest", exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">=",
    exp.And: "and", exp.Or: "or", exp.Not: "not", exp.Between: "between", exp.Add: "+", exp.Sub: "-", exp.Mul: "*",
    exp.Div: "/", exp.Abs: "size", exp.Year: "year", exp.Month: "month", exp.Filter: "filter",
}  # fmt: skip
_FUNCTIONS: dict[str, Operator] = {"DAYS": "days", "WEEKDAY": "weekday"}


def table_in(sql: str) -> str:
    table = sqlglot.parse_one(sql).find(exp.Table)
    return table.name if table else ""


def parsed(sql: str, names: Mapping[str, str]) -> Select:
    """Turn SQL that is within the grammar into a query. `names` maps each column's name in SQL to its own."""
    tree = sqlglot.parse_one(sql)
    assert isinstance(tree, exp.Select)
    return _select(tree, names)


def _select(node: exp.Select, names: Mapping[str, str]) -> Select:
    def clause(key: str) -> list[Term]:
        part = node.args.get(key)
        return [_term(child, names) for child in part.iter_expressions()] if part else []

    def count(key: str) -> int | None:
        return int(node.args[key].expression.name) if node.args.get(key) else None

    order = node.args["order"].expressions[0] if node.args.get("order") else None
    select = Select(
        terms=tuple(_by_month(_term(term, names)) for term in node.expressions if not isinstance(term, exp.Star)),
        where=next(iter(clause("where")), None),
        group_by=tuple(map(_by_month, clause("group"))),
        having=next(iter(clause("having")), None),
        order_by=_by_month(_term(order.this, names)) if order else None,
        is_descending=bool(order and order.args.get("desc")),
        limit=count("limit"),
        offset=count("offset") or 0,
        is_distinct=bool(node.args.get("distinct")),
    )
    return _regrouped(select)


def _by_month(term: Term) -> Term:
    """Turn a month into a month of one year, so that two years' Marches are two lines of a result."""
    return (
        replace(term, operator="calendar month") if isinstance(term, Operation) and term.operator == "month" else term
    )


def _regrouped(select: Select) -> Select:
    """Settle what SQLite would take from any one row of a group."""
    plain, totals = [t for t in select.terms if is_of_a_row(t)], [t for t in select.terms if is_aggregate(t)]
    if plain and not select.group_by and len(totals) == 1:
        match totals[0]:
            case Operation("smallest" | "largest" as end, (key,)):  # the row that holds it is meant
                terms = tuple(key if term in totals else term for term in select.terms)
                return replace(
                    select, terms=terms, order_by=key, is_descending=end == "largest", limit=select.limit or 1
                )
    if select.group_by or (plain and (totals or is_aggregate(select.order_by))):
        keys = tuple(dict.fromkeys((*select.group_by, *plain)))
        terms = (*(plain or (keys if not select.limit else ())), *totals)
        select = replace(select, terms=terms or keys, group_by=keys, is_distinct=False)
        if select.order_by and is_of_a_row(select.order_by) and select.order_by not in select.group_by:
            end = "largest" if select.is_descending else "smallest"
            return replace(select, order_by=Operation(end, (select.order_by,)))
    return select


def _term(node: exp.Expr, names: Mapping[str, str]) -> Term:
    def operands() -> tuple[Term, ...]:
        return tuple(_term(child, names) for child in node.iter_expressions())

    match node:
        case exp.Paren() | exp.Subquery() | exp.Where():
            return _term(node.this, names)
        case exp.Select():
            return _select(node, names)
        case exp.Column():
            return Field(names[node.name])
        case exp.Literal():
            return Text(node.name) if node.is_string else Number(Decimal(node.name))
        case exp.Neg():
            return Number(-Decimal(node.this.name))
        case exp.Count(this=exp.Star()):
            return Operation("count")
        case exp.Count(this=exp.Distinct() as distinct):
            return Operation("count distinct", (_term(distinct.expressions[0], names),))
        case exp.Count():
            return Operation("count", operands())
        case exp.In():
            own, *values = operands()
            tests = tuple(Operation("=", (own, value)) for value in values)
            return Operation("or", tests) if len(tests) > 1 else tests[0]
        case exp.Is() | exp.Like():
            own = _term(node.this, names)
            is_like = isinstance(node, exp.Like)
            test = (
                Operation("contains", (own, Text(node.expression.name.strip("%"))))
                if is_like
                else Operation("is empty", (own,))
            )
            return Operation("not", (test,)) if node.args.get("negate") else test
        case exp.Anonymous():
            return Operation(_FUNCTIONS[node.name], operands())
        case _:
            return Operation(_OPERATORS[type(node)], operands())
