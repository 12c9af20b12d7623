"""Decide whether a question has to be worked out over the rows of a table, and over which."""

from collections.abc import Iterator, Sequence

import regex

from citelight.domain.blocks import CELL
from citelight.domain.documents import Source
from citelight.domain.request import Calculate, Lookup
from citelight.generation import context
from citelight.models.completion import Completion
from citelight.planning import prompt
from citelight.planning.sql_grammar import OfferedTable, identifier
from citelight.planning.text_to_sql import calculation_over
from citelight.readers.file_types import is_picture
from citelight.retrieval.hit import Hit
from citelight.system.errors import QuestionError
from citelight.system.translation import tr
from citelight.tasks.calculate.grids import Grid, grids_of
from citelight.tasks.calculate.tables import joinable
from citelight.tasks.calculate.totals import without_totals
from citelight.tasks.gather import searched
from citelight.tasks.job import Job

_MOST_ASKED, _MOST_OFFERED, _MOST_LOADED = 3, 2, 12
_NEAR_THE_TOP = 2
_LEAST_ROWS_IN_TEXT = 6
"""A shorter table, such as an invoice's, is read with the text around it."""
_LIKELY, _SURE = 0.5, 0.8
_LONGEST_DESCRIPTION = 400
_YEAR = regex.compile(r"\b(19|20)\d\d\b")


def calculation(job: Job, lookup: Lookup, *, is_wanted: bool) -> Calculate | None:
    """Return the calculation that answers the question, or None if a search should.

    With `is_wanted` the user has asked for a calculation, so finding none is an error.
    """
    question = lookup.in_full or job.question.text
    sheets = [job.sources[document] for document in sorted(job.library.layout.with_sheets(job.sources.keys()))]
    is_alone = len(job.sources) == 1 and bool(sheets)
    hits = [] if is_alone else searched(job, question, lookup.names).hits
    found = list(dict.fromkeys([*_found(job, hits), *(_all(job, sheets) if is_alone or is_wanted else ())]))
    if is_wanted and not found:
        raise QuestionError(tr("There is no table with named columns here."))
    leaders = {hit.source for hit in hits[:_NEAR_THE_TOP]} or set(sheets)
    fitting = [grid for grid in found[:_MOST_ASKED] if _fits(job, question, grid, grid.source in leaders)]
    # "Does the rent that I paid match the lease?" needs a row and a clause, which only a search brings together.
    is_across = lookup.form == "yes_no" and not leaders <= {grid.source for grid in found}
    if (is_across or not fitting) and not is_wanted:
        return None
    offers = _offers(job, _likeliest(job, question, fitting or found), sheets)
    # What the table cannot account for may stand in another document.
    may_decline = not is_wanted and any(hit.source not in {grid.source for grid in found} for hit in hits)
    request = calculation_over(job, offers, question, lookup.form, may_decline=may_decline)
    if request is None and is_wanted:
        raise QuestionError(tr("I could not turn that into a calculation. Ask in other words."))
    return request


def _found(job: Job, hits: Sequence[Hit]) -> Iterator[Grid]:
    """Yield the table that each hit is in, and after them the other tables of those spreadsheets."""
    others = []
    for hit in (hit for hit in hits if CELL in hit.passage.text or hit.passage.rows):
        for grid in filter(_has_like_rows, grids_of(job.library, hit.source)):
            if grid.header.start < hit.passage.end and hit.passage.start < grid.rows[-1].end:
                yield grid
            elif grid.is_sheet:
                others.append(grid)
    yield from others


def _all(job: Job, sheets: Sequence[Source]) -> list[Grid]:
    return [grid for source in sheets[:_MOST_LOADED] for grid in grids_of(job.library, source)]


def _has_like_rows(grid: Grid) -> bool:
    """Return whether the table's rows are like things that could be added up.

    Those of a report's table with a column for each year are not.
    """
    return grid.is_sheet or (len(grid.rows) >= _LEAST_ROWS_IN_TEXT and not _YEAR.search(grid.header.text))


def _fits(job: Job, question: str, grid: Grid, is_near_the_top: bool) -> bool:
    """Return whether the question should be answered by a query over this table.

    A search shows only a few rows of a long sheet, so there a query finds even one row more surely.
    """
    assert job.judge
    # A photo of a receipt states its own total, and its recognised columns are too rough to add up instead.
    if is_picture(grid.source.name) and grid.rows[-1].end <= context.BUDGET:
        return False
    is_long = grid.is_sheet and grid.rows[-1].end - grid.header.start > context.BUDGET
    if is_long and len(job.sources) == 1:
        return True
    completion = Completion(job.judge, prompt.messages(prompt.SHEET, question, sheets=[_described(grid)]), job.stop)
    odds = completion.weigh("Answered from:", ("many rows", "one row", "not at all"), end="\n")
    if is_long and is_near_the_top:
        return odds["many rows"] + odds["one row"] / 2 > _LIKELY
    return odds["many rows"] > (_LIKELY if grid.is_sheet and is_near_the_top else _SURE)


def _described(grid: Grid) -> str:
    return f"{grid.name} ({', '.join(column.name for column in grid.columns)})"[:_LONGEST_DESCRIPTION]


def _likeliest(job: Job, question: str, grids: Sequence[Grid]) -> list[Grid]:
    """Return the table that the model chooses, and the runner-up too if it is not sure."""
    assert job.judge
    by_name = {" ".join(grid.name.split()): grid for grid in reversed(grids[:_MOST_LOADED])}
    if len(by_name) < 2:
        return list(grids)
    messages = prompt.messages(prompt.WHICH_SHEET, question, sheets=[_described(grid) for grid in by_name.values()])
    odds = Completion(job.judge, messages, job.stop).weigh("Best sheet:", list(by_name), end="\n")
    return [
        by_name[name] for name in sorted(odds, key=lambda name: -odds[name]) if odds[name] >= max(odds.values()) / 2
    ]


def _offers(job: Job, grids: Sequence[Grid], sheets: Sequence[Source]) -> list[OfferedTable]:
    """Return the tables as the model will see them, each with the columns of any that it shares a key with."""
    near = sorted(sheets, key=lambda source: source != grids[0].source)
    others = [without_totals(job, grid) for grid in _all(job, near)[:_MOST_LOADED]]
    offers: dict[str, OfferedTable] = {}
    for grid in (without_totals(job, grid) for grid in grids[:_MOST_OFFERED]):
        name = identifier(grid.part if grid.is_sheet and grid.part else grid.source.title)
        name = identifier(f"{grid.source.title_in_folder} {grid.part} {len(offers) + 1}") if name in offers else name
        offers[name] = OfferedTable(name, joinable(grid, others))
    return list(offers.values())
