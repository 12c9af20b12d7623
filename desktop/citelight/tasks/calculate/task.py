"""Carry out a calculation: the result first, then how the question was read, and then the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from citelight.domain.answer import Answer, Cell, Sentence, Table
from citelight.domain.query import COMPARISONS, Field, Operation, Select, Term, is_aggregate, is_condition, walk
from citelight.domain.request import Calculate
from citelight.generation.result_sentence import stating
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.clarification import alternatives_to, clarification_for
from citelight.tasks.calculate.currencies import by_currency, units_of
from citelight.tasks.calculate.description import column_of, described, shown, title_of
from citelight.tasks.calculate.engine import Line, run
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.calculate.tables import grid_for
from citelight.tasks.job import Job
from citelight.tasks.table_answer import tabulated
from citelight.text.language import language_of

_MOST_LISTED = 1000
_MOST_SAID = 12
"""Values in a sentence. More go into the table alone."""


def calculate(job: Job, request: Calculate) -> Answer:
    if clarification := clarification_for(job, request):
        choices = tuple(choice.text for choice in clarification.choices)
        text = "\n- ".join([clarification.question, *choices])
        return Answer(text, "library", route="table", choices=choices, alternatives=clarification.choices)
    grid, select = by_currency(grid_for(job, request.query), request.query.select, job.stop)

    def lines_of(wanted: Select) -> list[Line]:
        return run(grid, wanted, job.stop, is_month_first=bool(request.is_month_first))

    lines = lines_of(_with_sort_key(select))
    inner = [term for term in walk(select) if isinstance(term, Select) and term in _compared_or_added(select)]
    rows = sorted({row for line in (*lines, *(line for term in inner for line in lines_of(term))) for row in line.rows})
    facts, table = [], None
    if select.terms and is_condition(select.terms[0]):
        said = _stating(job, request.question, (), any(line.values[0] for line in lines))
        for side in filter(lambda term: is_aggregate(term) or isinstance(term, Select), _sides(select.terms[0])):
            for line in lines_of(replace(select, terms=(side,)))[:1]:
                facts.append(tr("{name}: {value}.", name=title_of(side, grid), value=_shown(line, 0, side, grid)))
    else:
        said = _said(job, request.question, select, lines, grid)
        table = _table(_with_sort_key(select), lines, grid)
    reading = tr("I read the question as: {reading}.") if request.question else tr("This is {reading}.")
    reading = reading.format(reading=described(select, grid))
    text = " ".join([reading, *facts, *_notes(request, grid, select, rows, len(lines))])
    sentence = Sentence(said, 0, "calculated", (grid.quote(rows),))
    if grid.unaligned:
        unread = trn(
            "{n:,} row of the table could not be read.", "{n:,} rows of the table could not be read.", grid.unaligned
        )
        sentence, text = replace(sentence, verdict="unsupported", doubt=unread), f"{text} {unread}"
    answer = Answer(f"{said}\n\n{text}", "library", (sentence,), route="table")
    if table:
        answer = tabulated("table", answer.text, table, [sentence])
    return replace(answer, alternatives=tuple(alternatives_to(job, request)))


def _compared_or_added(select: Select) -> list[Term]:
    return [part for term in select.terms for part in walk(term, into_selects=False)]


def _sides(condition: Term) -> Sequence[Term]:
    return condition.operands if isinstance(condition, Operation) and condition.operator in COMPARISONS else ()


def _with_sort_key(select: Select) -> Select:
    """Add the value that a ranking goes by to its terms, so that it is shown too."""
    key = select.order_by
    is_ranking = select.terms and not select.is_distinct and not is_condition(select.terms[0])
    if not key or not is_ranking or key in select.terms or (is_aggregate(select.terms[0]) and not select.group_by):
        return select
    return replace(select, terms=(*select.terms, key))


def _shown(line: Line, number: int, term: Term, grid: Grid) -> str:
    return shown(line.values[number], term, grid, line.rows[0] if line.rows else 0)


def _said(job: Job, question: str, select: Select, lines: Sequence[Line], grid: Grid) -> str:
    """Return the sentence that gives the result."""
    if not any(value is not None for line in lines for value in line.values) and not (lines and not select.terms):
        return tr("No row matches.")
    is_listing = not (select.group_by or select.is_distinct or select.limit)
    if not select.terms or (is_listing and len(lines) > _MOST_SAID):
        return " ".join([trn("{n:,} row matches.", "{n:,} rows match.", len(lines)), *_sum_of(grid, lines)])
    values = []
    for line in lines:
        first, *others = (_shown(line, number, term, grid) for number, term in enumerate(select.terms))
        values.append(f"{first} ({', '.join(others)})" if others else first)
    if select.limit == 1:
        values = list(dict.fromkeys(values))
    if len(values) > _MOST_SAID:
        return tr("There are {count:,} results.", count=len(values))
    return _stating(job, question, values)


def _sum_of(grid: Grid, lines: Sequence[Line]) -> Iterator[str]:
    """Yield the total of the listed rows, if the table has one column of money.

    Whoever lists such rows wants to know what they come to.
    """
    money = [column for column in grid.columns if column.kind == "number" and column.quantities.is_money]
    rows = [line.rows[0] for line in lines]
    if len(money) == 1 and len(rows) > 1 and units_of(grid, money[0]) is None:
        total = sum(filter(None, (money[0].quantities.numbers[row] for row in rows)), Decimal())
        term = Operation("sum", (Field(money[0].name),))
        yield tr("Their {name} adds up to {total}.", name=money[0].name, total=shown(total, term, grid, rows[0]))


def _stating(job: Job, question: str, values: Sequence[str], verdict: bool | None = None) -> str:
    language = language_of(question, {*job.sources.languages, "en"}) if question else "en"
    return stating(job.judge, job.stop, question, language, values, verdict)


def _table(select: Select, lines: Sequence[Line], grid: Grid) -> Table | None:
    if not lines or (len(lines) <= _MOST_SAID and len(select.terms) == 1):
        return None
    if not select.terms:
        rows = tuple(_whole_row(grid, line.rows[0]) for line in lines[:_MOST_LISTED])
        return Table(tuple(column.name for column in grid.columns), rows)

    def cells(line: Line) -> Iterator[Cell]:
        quote = grid.quote(line.rows)
        for number, (value, term) in enumerate(zip(line.values, select.terms, strict=True)):
            figure = float(value) if isinstance(value, Decimal) else None
            yield Cell(_shown(line, number, term, grid), quote, number=figure)

    titles = tuple(title_of(term, grid) for term in select.terms)
    is_chart = len(titles) == 2 and len(lines) > 1 and all(isinstance(line.values[1], Decimal) for line in lines)
    return Table(titles, tuple(tuple(cells(line)) for line in lines[:_MOST_LISTED]), is_chart=is_chart)


def _whole_row(grid: Grid, row: int) -> tuple[Cell, ...]:
    numbers = (column.quantities.numbers[row] if column.kind == "number" else None for column in grid.columns)
    first, *others = (
        Cell(column.cells[row][0], number=None if number is None else float(number))
        for column, number in zip(grid.columns, numbers, strict=True)
    )
    return replace(first, quote=grid.quote([row])), *others


def _notes(request: Calculate, grid: Grid, select: Select, rows: Sequence[int], lines: int) -> Iterator[str]:
    """Yield sentences that say which rows were used, and how doubtful cells were read."""
    counts = {"used": len(rows), "table": grid.name}
    if len(rows) == len(grid.rows):
        yield trn("That covers the one row of {table}.", "That covers all {n:,} rows of {table}.", len(rows), **counts)
    else:
        yield trn(
            "That is {used:,} of {n:,} row in {table}.",
            "That is {used:,} of {n:,} rows in {table}.",
            len(grid.rows),
            **counts,
        )
    if join := request.query.join:
        yield tr("I matched them to {table} by {key}.", table=join.table.name, key=join.key)
    if grid.totals:
        yield trn("I left out {n:,} row of totals.", "I left out {n:,} rows of totals.", grid.totals)
    for column in dict.fromkeys(column_of(term, grid) for term in select.terms if is_aggregate(term)):
        if not column or column.kind != "number":
            continue
        if missing := sum(column.quantities.numbers[row] is None and bool(column.cells[row][0]) for row in rows):
            yield tr("{count:,} of them had no number in {column}.", count=missing, column=column.name)
    for column in dict.fromkeys(grid.column(term.name) for term in walk(select) if isinstance(term, Field)):
        if column.kind == "number" and (text := column.quantities.doubtful):
            yield tr(
                "In {column}, I read {text} as {number}.", column=column.name, text=text, number=text.replace(",", "")
            )
    if lines > _MOST_LISTED:
        yield tr("The first {count:,} are listed.", count=_MOST_LISTED)
