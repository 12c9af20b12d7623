"""Decide whether a question is a calculation, and over which table."""

from collections.abc import Sequence

import regex

from citelight.answering.answer import Answer
from citelight.folders import printable
from citelight.language.terms import content_terms
from citelight.library.documents import Source
from citelight.surveying import genres
from citelight.surveying.job import Job, Work
from citelight.surveying.tables import parsing
from citelight.surveying.tables.computing import computed, matching
from citelight.surveying.tables.cues import has_cue
from citelight.surveying.tables.grids import Grid, grids_of
from citelight.surveying.tables.naming import Unclear
from citelight.surveying.tables.parsing import Reading
from citelight.surveying.tables.planning import Plan
from citelight.surveying.words import Words, pattern, stems, vocabulary

_ASKED_BACK = regex.compile(r"Which (column|table|comes first) |I could not match ")
_IGNORE = "Calculate without “"
_GOES_ON = pattern(r"^(and|what about|how about|same for|now)")
_ABOUT_FILES = pattern(
    r"(many|which|what|of|all|list|each|every)( the| my)? (files?|documents?|docs|spreadsheets|workbooks|pdfs?)"
)
_MOST_SHEETS = 4


def recognised(job: Job) -> Work | None:
    text, replies, before = _in_full(job.question.text, job.question.history)
    is_sure = job.way.route == "table" or bool(replies)
    if not is_sure and (not has_cue(f"{before} {text}") or _ABOUT_FILES.search(text)):
        return None
    sheets = job.library.layout.with_sheets(job.sources.keys())
    grids = [
        grid
        for source in _likeliest(job, f"{before} {text} {' '.join(replies)}", sheets)
        for grid in grids_of(job.library, source)
    ]
    if not (readings := {grid: _reading(text, before, grid, replies) for grid in grids}):
        return _saying(Unclear("There is no spreadsheet with named columns here.")) if is_sure else None
    best = _best(readings, replies, job.way.in_view)
    reading = readings[best[0]]
    others = job.sources.keys() - sheets
    if not is_sure and not _is_meant(job, reading, others):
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
    return None if is_lookup and not is_sure else lambda: iter([computed(plan)])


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


def _likeliest(job: Job, text: str, sheets: set[int]) -> list[Source]:
    """Loading a sheet takes a while, so only those that share most of the question's words are tried."""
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


def _is_meant(job: Job, reading: Reading, others: set[int]) -> bool:
    """Not if the question has words that the table lacks and another document has: that may hold the answer."""
    plan = reading.plan
    is_lookup = isinstance(plan, Plan) and plan.operation == "list"
    if (not reading.evidence and others) or (
        is_lookup and (reading.unknown or not (isinstance(plan, Plan) and plan.filters))
    ):
        return False
    if not reading.unknown:
        is_bare = reading.evidence < 2 and isinstance(plan, Unclear)
        return not (others and (is_bare or _speaks_of_others(job, others)))
    elsewhere = any(
        job.library.passages.holding_all([term], others) for word in reading.unknown for term in word.stem.split()
    )
    return not elsewhere and len(reading.unknown) <= 3 and reading.evidence >= (2 if others else 1)


def _speaks_of_others(job: Job, others: set[int]) -> bool:
    """ "The amount in every invoice", where there are invoices besides a sheet about them."""
    words = Words(job.question.text)
    nouns = tuple(
        word
        for word in words
        if word.stem in genres.USUAL and regex.search(r"(?i)\b(each|every) $", words.text[: word.start])
    )
    return bool(nouns) and len(genres.Genre(nouns).among(job.sources.only(others))) > 1


def _saying(question: Unclear) -> Work:
    return lambda: iter([Answer(question.text, "library", route="table", choices=question.choices)])
