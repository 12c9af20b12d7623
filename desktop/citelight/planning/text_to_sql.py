"""Have the chat model write the query for a question, and weigh the other queries that it might have written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from citelight.domain.query import (
    AGGREGATES,
    Operation,
    Query,
    Select,
    Term,
    is_aggregate,
    is_condition,
    is_of_a_row,
    walk,
)
from citelight.domain.request import Calculate, Form
from citelight.models.message import Message
from citelight.planning import sql_grammar
from citelight.planning.faithfulness import chance_of_right
from citelight.planning.query_coverage import unused_in
from citelight.planning.sql_grammar import OfferedTable
from citelight.planning.sql_parser import parsed, table_in
from citelight.system.errors import QuestionError
from citelight.tasks.calculate.engine import Line, run
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.job import Job

_INSTRUCTIONS = """Write one SQL query that answers the question, with no condition that it does not ask for. Examples:

Table "orders":
"Order" number
"Client" text such as 'Alder Ltd', 'Roe'
"Sent" date
"State" text: 'Open', 'Late', 'Settled'
"Items" number
"Net" number

Question: how many orders are late or went out before March 2021
SQL: SELECT COUNT(*) FROM "orders" WHERE "State" = 'Late' OR "Sent" < '2021-03-01';

Question: What does Alder have left to pay?
SQL: SELECT SUM("Net") FROM "orders" WHERE "Client" = 'Alder Ltd' AND "State" != 'Settled';

Question: Who has the second biggest order?
SQL: SELECT "Client" FROM "orders" ORDER BY "Net" DESC LIMIT 1 OFFSET 1;

Question: List the 3 smallest net values.
SQL: SELECT "Net" FROM "orders" ORDER BY "Net" ASC LIMIT 3;

Question: Which client brings in the most?
SQL: SELECT "Client" FROM "orders" GROUP BY "Client" ORDER BY SUM("Net") DESC LIMIT 1;

Question: What are the two most common states?
SQL: SELECT "State" FROM "orders" GROUP BY "State" ORDER BY COUNT(*) DESC LIMIT 2;

Question: Umsatz pro Monat von Oktober 2020 bis Januar
SQL: SELECT MONTH("Sent"), SUM("Net") FROM "orders" WHERE "Sent" BETWEEN '2020-10-01' AND '2021-01-31' \
GROUP BY MONTH("Sent");

Question: What share of them is open?
SQL: SELECT 100 * COUNT(*) FILTER (WHERE "State" = 'Open') / COUNT(*) FROM "orders";

Question: Has any order more than 50 items?
SQL: SELECT COUNT(*) > 0 FROM "orders" WHERE "Items" > 50;

Question: Are late orders larger on average than open ones?
SQL: SELECT AVG("Net") FILTER (WHERE "State" = 'Late') > AVG("Net") FILTER (WHERE "State" = 'Open') FROM "orders";

Question: Is Roe the most frequent client?
SQL: SELECT (SELECT "Client" FROM "orders" GROUP BY "Client" ORDER BY COUNT(*) DESC LIMIT 1) = 'Roe';"""
_BEGUN = "```sql\n"
_LONGEST = 140
"""Tokens of a query."""
_LEAST_ODDS, _MOST_READINGS = 0.15, 4
_MOST_OTHERS = 2
_FAITHFUL = 0.5
_WORTH_OFFERING = 0.3
_CLOSE = 0.7
"""A reading with another result, and with this share of the likeliest's odds, makes it a question for the user."""
_LIST_FOR_A_FIGURE = 0.4
_PER_VARIANT = 0.3
"""Another spelling of a reading adds only a little to its odds, since only some of them are ever tried."""
_PER_EXTRA_CONDITION = 0.4
"""A model is always tempted to go on with a condition that no one asked for."""


@dataclass(frozen=True)
class _Candidate:
    query: Query
    grid: Grid
    result: list[Line]
    odds: float
    unused: str


def calculation_over(
    job: Job, offers: Sequence[OfferedTable], question: str, form: Form, *, may_decline: bool
) -> Calculate | None:
    """Return the likeliest calculation for the question, with its alternatives.

    There is none if no query runs or, with `may_decline`, if none is true to the question.
    """
    assert job.judge
    messages = _messages(offers, question)
    grammar = sql_grammar.grammar(offers, question, is_yes_no=form == "yes_no")
    replies = job.judge.replies(
        messages, _BEGUN, longest=_LONGEST, grammar=grammar, least=_LEAST_ODDS, most=_MOST_READINGS, stop=job.stop
    )
    written = list(filter(None, (_candidate(job, offers, question, text, odds) for text, odds in replies.items())))
    readings = _distinct(written, form)
    if not readings:
        return None
    best, *others = sorted(readings, key=lambda reading: -reading.odds)
    others = [other for other in others if other.odds >= _WORTH_OFFERING * best.odds]
    is_close = any(other.odds >= _CLOSE * best.odds for other in others)
    is_faithful = not best.unused and chance_of_right(job, question, best.query, best.grid) >= _FAITHFUL
    if may_decline and not is_faithful:
        return None
    return Calculate(
        best.query,
        tuple(other.query for other in others[:_MOST_OTHERS]),
        question,
        is_close or not is_faithful,
        best.unused,
    )


def _distinct(written: Sequence[_Candidate], form: Form) -> list[_Candidate]:
    """Count readings with the same result as one, the simplest. Those that use all of the question oust the rest."""
    by_result: dict[object, _Candidate] = {}
    for reading in written:
        extra = max(_conditions(reading.query) - _conditions(written[0].query), 0)
        odds = reading.odds * _PER_EXTRA_CONDITION**extra
        if form == "quantity" and len(reading.result) > 1 and not any(map(is_aggregate, reading.query.select.terms)):
            odds *= _LIST_FOR_A_FIGURE
        key = tuple(line.values[:1] or line.rows for line in reading.result), bool(reading.unused)
        if known := by_result.get(key):
            odds = max(known.odds, odds) + _PER_VARIANT * min(known.odds, odds)
        simplest = min(known or reading, reading, key=lambda one: _conditions(one.query))
        by_result[key] = replace(simplest, odds=odds)
    return [reading for reading in by_result.values() if not reading.unused] or list(by_result.values())


def _conditions(query: Query) -> int:
    """Return how many columns the query tests."""
    tests = (term for term in walk(query.select) if isinstance(term, Operation) and is_condition(term))
    return len({test.operands[0] for test in tests if not is_condition(test.operands[0])})


def _has_days(offers: Sequence[OfferedTable]) -> bool:
    return any(column.kind == "day" for offer in offers for column in offer.columns.values())


def _messages(offers: Sequence[OfferedTable], question: str) -> list[Message]:
    hints = sql_grammar.hints(offers, question)
    lines = [
        *(f"{sql_grammar.schema(offer)}\n" for offer in offers),
        *([f"Today is {date.today()}."] if _has_days(offers) else []),
        *([f"Some rows have {hints}"] if hints else []),
        f"Question: {' '.join(question.split())}",
    ]
    return [Message("system", _INSTRUCTIONS), Message("user", "\n".join(lines))]


def _is_sound(select: Select, result: Sequence[Line]) -> bool:
    """Return whether the query and its result make sense.

    A verdict must be one for all rows, and a total cannot stand beside the value of just any one row.
    """
    if select.terms and is_condition(select.terms[0]) and len({line.values for line in result}) > 1:
        return False
    if select.offset and not result:  # a second place among rows that were narrowed down to the first
        return False
    return not any(map(_is_mixed, select.terms))


def _is_mixed(term: Term) -> bool:
    """Return whether the term combines a total with the value of a single row."""
    if not isinstance(term, Operation) or term.operator in (*AGGREGATES, "filter") or not is_aggregate(term):
        return False
    return any(is_of_a_row(operand) or _is_mixed(operand) for operand in term.operands)


def _candidate(job: Job, offers: Sequence[OfferedTable], question: str, text: str, odds: float) -> _Candidate | None:
    """Parse and run one query that the model wrote, and return None if it fails or is unsound."""
    table = table_in(text)
    for offer in (offer for offer in offers if table in ("", offer.name)):
        try:
            select = parsed(text, {name: column.name for name, column in offer.columns.items()})
            result = run(offer.table.grid, select, job.stop)
        except (KeyError, QuestionError):
            continue
        query = offer.table.query(select)
        if (query.fields or table) and _is_sound(select, result):
            return _Candidate(query, offer.table.grid, result, odds, unused_in(question, query, offer.table.grid))
    return None
