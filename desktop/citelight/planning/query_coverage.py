"""Notice, by exact comparison, a part of a question that its query leaves out."""

from decimal import Decimal

import regex

from citelight.domain.query import Number, Query, Select, Text, walk
from citelight.tasks.calculate.grids import Grid
from citelight.text.numbers import figures
from citelight.text.terms import terms

_MOST_VALUES = 2000
_SHORTEST_VALUE = 4
"""Characters. Shorter values, such as "No" and "All", are everyday words too."""


def unused_in(question: str, query: Query, grid: Grid) -> str:
    """Return a figure or a value that the question has and the query lacks, or a text that no row has."""
    return _absent(query, grid) or _figure(question, query, grid) or _value(question, query, grid)


def _absent(query: Query, grid: Grid) -> str:
    """Return a text that the query looks for and that no row has."""
    cells = [cell for column in grid.columns if column.name in query.fields for cell in column.spellings]
    texts = (term.value for term in walk(query.select) if isinstance(term, Text))
    words = (text for text in texts if not regex.fullmatch(r"\d{4}-\d\d-\d\d", text))
    return next((text for text in words if not any(text.casefold() in cell for cell in cells)), "")


def _figure(question: str, query: Query, grid: Grid) -> str:
    """Return a figure of the question that neither the query nor the table's names account for."""
    used: set[Decimal] = set()
    for term in walk(query.select):
        if isinstance(term, Number):
            used |= {abs(term.value), abs(term.value) * 100}
        elif isinstance(term, Text):
            used.update(map(Decimal, regex.findall(r"\d+", term.value)))
        elif isinstance(term, Select) and term.limit:
            used |= {Decimal(term.limit), Decimal(term.offset + 1), Decimal(term.offset + term.limit)}
    years = {day.year for column in grid.columns if column.kind == "day" for day in column.days.in_order}
    names = " ".join(
        [grid.name, *(column.name for column in grid.columns), *(map(str, years) if len(years) < 2 else ())]
    )
    used.update(map(Decimal, regex.findall(r"\d+", names)))
    # "More than 9" may be written as "at least 10", and a range may end before the day after.
    near = {value + step for value in used for step in (-1, 0, 1)}
    for text in regex.findall(r"\d+(?:[.,]\d+)*[km]?\b", question):
        meanings = {figure.value for language in ("en", "de") for figure in figures(text, language)}
        if meanings.isdisjoint(near):
            return str(text)
    return ""


def _value(question: str, query: Query, grid: Grid) -> str:
    """Return a cell's value that the question spells out, if the query has neither it nor its column."""
    asked = f" {' '.join(terms(question, 'en'))} "
    names = set(terms(" ".join([grid.name, *(column.name for column in grid.columns)]), "en"))
    for term in walk(query.select):
        names.update(terms(term.value, "en") if isinstance(term, Text) else ())
    others = (column for column in grid.columns if column.kind == "text" and column.name not in query.fields)
    for value in (value for column in others if len(column.counts) <= _MOST_VALUES for value in column.counts):
        own = terms(value, "en")
        if len(value) >= _SHORTEST_VALUE and f" {' '.join(own)} " in asked and not names.issuperset(own):
            return value
    return ""
