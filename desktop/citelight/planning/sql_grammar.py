"""Limit the SQL that the chat model may write, by a grammar of a table's real columns and values."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from string import Template

import regex

from citelight.tasks.calculate.grids import Column
from citelight.tasks.calculate.tables import Joinable
from citelight.text.terms import content_terms

_MOST_COLUMNS = 60
_MOST_VALUES, _MOST_SHOWN, _EXAMPLES = 150, 14, 3
_LONGEST_VALUE = 60
_MOST_MONTHS = 600
_LONGEST_SCHEMA = 3000
"""Bytes. Past that, the values are left out, or there would be no room for the question."""
_END = r'";" "\n"{0,2}'
_NARROW = 12
"""Columns. A wider table is described without the range of each."""
_RULES = r"""
query: "SELECT " "DISTINCT "? $value (", " $value){0,3} $from? || "SELECT *" $from
question: "SELECT " $comparison $from?
comparison: $sum $sign $sum || $day_total $sign $day || $inner (" = " | " != ") $any_text
inner: "(SELECT " $value $from ")"
from: " FROM " $table (" WHERE " $test)? $grouping? (" ORDER BY " $value (" ASC" | " DESC")?)? $limit?
grouping: " GROUP BY " $key (", " $key)? (" HAVING " $total $sign $sum)?
limit: " LIMIT " [1-9] [0-9]{0,2} (" OFFSET " [0-9]{1,3})?
value: $sum || $text_column || $day_column || $day_total
key: $text_column || $day_column || $figure
sum: $term (" " [-+*/] " " $term){0,4}
term: $figure || $total || $number || "(" $sum ")" || "ABS(" $sum ")" || $inner
total: $aggregate (" FILTER (WHERE " $test ")")?
aggregate: "COUNT(*)" || "COUNT(" "DISTINCT "? $key ")" || $statistic "(" $amount ")"
statistic: "SUM" || "AVG" || "MIN" || "MAX" || "MEDIAN" || "STDDEV"
amount: $figure (" " [-+*/] " " ($figure | $number)){0,6} || "ABS(" $figure ")"
figure: $number_column || $part "(" $day_column ")" || "DAYS(" $day_column ", " $day_column ")"
part: "YEAR" || "MONTH" || "WEEKDAY"
day_total: ("MIN" | "MAX") "(" $day_column ")"
test: $clause ((" AND " | " OR ") $clause){0,5}
clause: "NOT "? "(" $test ")" || $key " IS " "NOT "? "NULL" || $amount $of_number || $day_column $of_day || $text_test
of_number: $sign ($number | $figure | $inner) || " BETWEEN " $number " AND " $number || $in $number (", " $number)* ")"
of_day: $sign ($day | $day_column | $inner) || " BETWEEN " $day " AND " $day
in: " NOT"? " IN ("
like: " NOT"? " LIKE '%" [^'%\n]{1,40} "%'"
sign: " " ("=" | "!=" | "<" | "<=" | ">" | ">=") " "
number: "-"? [0-9]{1,12} ("." [0-9]{1,6})?
day: "'" $month "-" [0-3] [0-9] "'"
"""
"""A line to a rule, in GBNF but that each name follows a dollar sign, and that || parts the choices."""


@dataclass(frozen=True)
class OfferedTable:
    """A table as the model sees it."""

    name: str
    table: Joinable

    @property
    def columns(self) -> Mapping[str, Column]:
        """The table's columns, by the names that they have in SQL."""
        return {identifier(column.name): column for column in self.table.grid.columns[:_MOST_COLUMNS]}


def identifier(name: str) -> str:
    return " ".join(name.replace('"', "'").split())


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def schema(offer: OfferedTable) -> str:
    """Describe the table. This does not depend on the question, so the model reads it only once."""
    is_narrow = len(offer.columns) <= _NARROW
    lines = (f'"{name}" {_contents(column, is_narrow)}' for name, column in offer.columns.items())
    text = "\n".join([f'Table "{offer.name}":', *lines])
    if len(text.encode()) <= _LONGEST_SCHEMA:
        return text
    return "\n".join([f'Table "{offer.name}":', *(f'"{name}" {column.kind}' for name, column in offer.columns.items())])


def _contents(column: Column, with_range: bool) -> str:
    if column.kind == "text":
        values = [literal(value[:_LONGEST_VALUE]) for value, _ in column.counts.most_common(_MOST_SHOWN + 1)]
        if len(values) > _MOST_SHOWN:
            return f"text such as {', '.join(values[:_EXAMPLES])}"
        return f"text: {', '.join(values)}"
    if column.kind == "day":
        days = column.days.in_order
        return f"date, in the months {days[0]:%Y-%m} to {days[-1]:%Y-%m}"
    numbers = [number for number in column.quantities.numbers if number is not None]
    return f"number from {min(numbers).normalize():f} to {max(numbers).normalize():f}" if with_range else "number"


def hints(offers: Sequence[OfferedTable], question: str) -> str:
    """Return the values that share a word with the question, of the columns that have too many to show."""
    found = {
        f'"{name}" = {literal(value)}': None
        for offer in offers
        for name, column in offer.columns.items()
        if column.kind == "text" and len(column.counts) > _MOST_SHOWN
        for value in _mentioned(column, question)[:_EXAMPLES]
    }
    return "; ".join(list(found)[:_MOST_SHOWN])


def _mentioned(column: Column, question: str) -> list[str]:
    """Return the values that have any of the question's words, those with the greatest share first."""
    asked = set(content_terms(question, "en"))
    starts = {term[:3] for term in asked}  # stemming every cell of a long column would take seconds
    likely = (v for v in column.counts if len(v) <= _LONGEST_VALUE and any(start in v.casefold() for start in starts))
    terms = {value: set(content_terms(value, "en")) for value in likely}
    shares = {value: len(asked & own) / len(own) for value, own in terms.items() if asked & own}
    return sorted(shares, key=lambda value: -shares[value])


def grammar(offers: Sequence[OfferedTable], question: str, *, is_yes_no: bool) -> str:
    """Return the GBNF grammar of the queries over these tables.

    Each table has rules of its own, so that a query cannot mix their columns.
    """
    start = "question" if is_yes_no else "query"
    starts = " | ".join(f"t{number}-{start}" for number in range(len(offers)))
    lines = [f"root ::= ({starts}) {_END}"]
    for number, offer in enumerate(offers):
        rules = _possible(_rules(offer, question))
        names = {name: f"t{number}-{name.replace('_', '-')}" for name in rules}
        lines += (f"{names[name]} ::= {' | '.join(c.substitute(names) for c in own)}" for name, own in rules.items())
    return "\n".join(lines)


def _rules(offer: OfferedTable, question: str) -> dict[str, list[str]]:
    """Return the choices of each rule for one table.

    Besides a column's values, the model may look for the user's own words. Then it is told that no row has them.
    """
    lines = (line.partition(": ") for line in _RULES.strip().split("\n"))
    rules = {name: choices.split(" || ") for name, _, choices in lines}
    rules |= {"table": _exactly([f'"{offer.name}"']), "said": _exactly(map(literal, _phrases(question)))}
    rules["month"] = _months(offer, question)
    rules |= {"number_column": [], "day_column": [], "text_column": [], "text_test": [], "any_text": ["$said"]}
    for number, (name, column) in enumerate(offer.columns.items()):
        (quoted,) = _exactly([f'"{name}"'])
        rules[f"{column.kind}_column"].append(quoted)
        if column.kind == "text":
            values = _mentioned(column, question) if len(column.counts) > _MOST_VALUES else list(column.counts)
            rules[f"text{number}"] = [*_exactly(map(literal, values[:_MOST_VALUES])), "$said"]
            own = f"$text{number}"
            rules["any_text"].append(own)
            tests = (f'(" = " | " != ") ({own} | $inner)', f'$in {own} (", " {own})* ")"', "$like")
            rules["text_test"] += (f"{quoted} {test}" for test in tests)
    return rules


def _months(offer: OfferedTable, question: str) -> list[str]:
    """Return the months that a date in the query may have.

    A month that is named without its year is one of the table's, or a recent one. The model would guess a year.
    """
    days = [day for column in offer.columns.values() if column.kind == "day" for day in column.days.in_order]
    if not days:
        return []
    first, last, now = (day.year * 12 + day.month - 1 for day in (min(days), max(days), date.today()))
    months = {*range(max(first - 1, last - _MOST_MONTHS), last + 2), *range(now - 12, now + 2)}
    months |= {year * 12 + month for year in {day.year for day in days} for month in (0, 11)}
    years = (f'"{year}-" [01] [0-9]' for year in regex.findall(r"(?<!\d)[12]\d{3}(?!\d)", question))
    return [*_exactly(f"{month // 12}-{month % 12 + 1:02}" for month in sorted(months)), *years]


def _possible(rules: Mapping[str, Sequence[str]]) -> dict[str, list[Template]]:
    """Take out the choices that need a kind of column which the table lacks, or the model could get stuck in one."""
    kept = {name: list(map(Template, choices)) for name, choices in rules.items()}
    while dead := {name for name, choices in kept.items() if not choices}:
        alive = ((name, choices) for name, choices in kept.items() if name not in dead)
        kept = {name: [c for c in choices if dead.isdisjoint(c.get_identifiers())] for name, choices in alive}
    return kept


def _phrases(question: str) -> list[str]:
    words = regex.findall(r"[\w&-]+", question)[:40] or ["?"]
    return [" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words) - size + 1)]


def _exactly(texts: Iterable[str]) -> list[str]:
    return [json.dumps(text, ensure_ascii=False).replace("$", "$$") for text in dict.fromkeys(texts)]
