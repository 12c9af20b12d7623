"""Choose the table for a calculation, and carry it out or ask back."""

from collections.abc import Sequence

import regex

from citelight.answering.answer import Answer
from citelight.domain.request import Calculate, Operation
from citelight.folders import printable
from citelight.language.terms import content_terms
from citelight.library.documents import Source
from citelight.search.question import Question
from citelight.tasks.calculate import parsing
from citelight.tasks.calculate.computing import computed, matching
from citelight.tasks.calculate.cues import has_cue
from citelight.tasks.calculate.grids import Grid, grids_of
from citelight.tasks.calculate.naming import Unclear
from citelight.tasks.calculate.parsing import Reading
from citelight.tasks.calculate.planning import Plan
from citelight.tasks.job import Job
from citelight.tasks.words import pattern, stems, vocabulary

_ASKED_BACK = regex.compile(r"Which (column|table|comes first) |I could not match ")
_IGNORE = "Calculate without “"
_GOES_ON = pattern(r"^(and|what about|how about|same for|now)")
_MOST_SHEETS = 4


def calculate(job: Job, request: Calculate) -> Answer | None:
    """Return None if it turns out to be a question for a search."""
    text, replies, before = _in_full(job.question.text, job.question.history)
    grids = [
        grid
        for source in _likeliest(job, request.table or f"{before} {text}")
        for grid in grids_of(job.library, source)
    ]
    if request.operation and not replies:
        meant = (grid for grid in grids if request.table in (grid.name, grid.source.name))
        readings = {
            grid: _chosen(request, request.operation, grid)
            for grid in meant
            if request.operation == "count" or any(column.name == request.column for column in grid.columns)
        }
    else:
        readings = {grid: _reading(text, before, grid, replies) for grid in grids}
    if not readings:
        return _saying(Unclear("There is no spreadsheet with named columns here.")) if request.is_certain else None
    best = _best(readings, replies, job.in_view)
    reading = readings[best[0]]
    if not request.is_certain and (reading.unknown or not reading.evidence or not has_cue(f"{before} {text}")):
        return None
    unknown = " ".join(word.text for word in reading.unknown)
    if unknown and not any(reply.startswith(_IGNORE) for reply in replies):
        columns = ", ".join(column.name for column in best[0].columns)
        said = f"I could not match “{unknown}” to a column or a value in {best[0].name}. Its columns are {columns}."
        return _saying(
            Unclear(f"{said} Ask again in those words, or choose: {_IGNORE}{unknown}”.", [f"{_IGNORE}{unknown}”"])
        )
    if best[1:]:
        names = list(dict.fromkeys(_name(grid, best) for grid in best))
        return _saying(Unclear(f"Which table do you mean: {'; '.join(names)}?", names))
    if isinstance(plan := reading.plan, Unclear):
        return _saying(plan)
    is_lookup = plan.is_plain and not plan.groups and len(matching(plan)) == 1
    return None if is_lookup and not request.is_certain else computed(plan)


def goes_on(question: Question) -> bool:
    """Return whether it picks one of the choices that a calculation offered, or changes one of its conditions."""
    _, replies, before = _in_full(question.text, question.history)
    return bool(replies or before)


def _chosen(request: Calculate, operation: Operation, grid: Grid) -> Reading:
    """The operation and the column were picked from lists, so only the condition is left to be matched."""
    column = next((c for c in grid.columns if c.name == request.column and operation != "count"), None)
    return parsing.reading(request.condition, grid, (), Plan(grid, operation, column, ()))


def _in_full(text: str, history: Sequence[str]) -> tuple[str, list[str], str]:
    """The question, the replies to questions back about it, and the question that it goes on from."""
    replies: list[str] = []
    while (
        len(history) > 1
        and _ASKED_BACK.match(history[-1])
        and set(stems(text)) - vocabulary("the column one please") <= set(stems(f"{history[-1]} first"))
    ):
        replies, text, history = [*replies, text], history[-2], history[:-2]
    earlier = [asked for asked in history[::2] if not _GOES_ON.search(asked) and has_cue(asked)]
    return text, replies, earlier[-1] if earlier and _GOES_ON.search(text) and " rows " in history[-1] else ""


def _reading(text: str, before: str, grid: Grid, replies: Sequence[str]) -> Reading:
    earlier = parsing.reading(before, grid, replies).plan if before else None
    return parsing.reading(_GOES_ON.sub("", text), grid, replies, earlier if isinstance(earlier, Plan) else None)


def _likeliest(job: Job, text: str) -> list[Source]:
    """Loading a sheet takes a while, so only those that share most of the question's words are tried."""
    sheets = job.library.layout.with_sheets(job.sources.keys())
    sheets = {document for document in sheets if job.sources[document].name in text} or sheets
    if len(sheets) <= _MOST_SHEETS:
        return [job.sources[document] for document in sorted(sheets)]
    holding = [job.library.passages.holding_all([term], sheets) for term in content_terms(text, "en")]
    ranked = sorted(sheets, key=lambda document: (-sum(1 / len(own) for own in holding if document in own), document))
    return [job.sources[document] for document in ranked[:_MOST_SHEETS]]


def _name(grid: Grid, among: Sequence[Grid]) -> str:
    is_shared = sum(other.name == grid.name for other in among) > 1
    return f"{grid.name}, from row {grid.header.row.number}" if is_shared and grid.header.row else grid.name


def _best(readings: dict[Grid, Reading], replies: Sequence[str], in_view: str) -> list[Grid]:
    def merit(grid: Grid) -> tuple[object, ...]:
        reading, name = readings[grid], _name(grid, list(readings))
        is_chosen = any(vocabulary(reply) <= vocabulary(name) for reply in replies), name in replies
        return (
            is_chosen,
            -len(reading.unknown),
            reading.evidence,
            isinstance(reading.plan, Plan),
            printable(grid.source.path) == in_view,
        )

    top = max(map(merit, readings))
    return [grid for grid in readings if merit(grid) == top]


def _saying(question: Unclear) -> Answer:
    return Answer(question.text, "library", route="table", choices=question.choices)
