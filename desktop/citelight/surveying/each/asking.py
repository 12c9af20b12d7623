"""Put the same questions to every chosen document, and fill in a table row by row."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from citelight.answering import pipeline
from citelight.answering.answer import Answer, Cell, Event, Headway, Table
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.process import Stopped
from citelight.search.question import Question, Scope
from citelight.surveying import genres
from citelight.surveying.each import fields
from citelight.surveying.each.labels import Form
from citelight.surveying.each.phrasing import Columns, columns_of
from citelight.surveying.job import Job, Work, counted, share
from citelight.surveying.tables.values import Quantities
from citelight.surveying.tabulating import opening_of, tabulated
from citelight.surveying.words import EMPTY, vocabulary

_NOT_STATED = "not stated"
_FORM = 12
"""Passages. In a longer document, a label is no sure sign of the value that is meant."""
_ECHO = regex.compile(r"(?P<subject>.{3,120}?)(?: (?:is|are|was|were)|:) (?P<rest>.+?)\.?", regex.DOTALL)


def recognised(job: Job) -> Work | None:
    if begun := job.way.begun:
        by_path = {printable(source.path): source for source in job.sources.values()}
        left = [by_path[path] for path in begun.waiting if path in by_path]
        return functools.partial(_filled, job, columns_of(job) or Columns(begun.columns[1:]), left, begun.rows)
    if not (columns := columns_of(job)):
        return None
    return functools.partial(_filled, job, columns, columns.genre.among(job.sources), ())


def _filled(
    job: Job, columns: Columns, sources: Sequence[Source], begun: Sequence[tuple[Cell, ...]]
) -> Iterator[Event]:
    rows, total = list(begun), len(begun) + len(sources)
    ignored = (
        genres.ANY
        | genres.USUAL - vocabulary("order contract policy application")
        | {noun.stem for noun in columns.genre.nouns}
    )
    spent: list[Answer] = []

    def table() -> Table:
        waiting = tuple(printable(source.path) for source in sources[len(rows) - len(begun) :])
        return Table(("Document", *columns.titles), tuple(rows), waiting)

    try:
        for source in sources:
            yield Headway(
                f"Asking document {len(rows) + 1:,} of {total:,}…",
                len(rows),
                total,
                Answer("", "library", route="each", table=table()),
            )
            cells = [_cell(job, source, question, ignored, spent) for question in columns.questions]
            rows.append((Cell(source.name, opening_of(source), printable(source.path)), *cells))
    except Stopped:
        lead = f"Stopped after {len(rows):,} of {counted(total, 'document')}."
    else:
        which = f": those that {columns.genre.described}" if total < len(job.sources) and columns.genre.nouns else ""
        lead = f"I asked {share(total, max(len(job.sources), total), 'document')}{which}.{job.unread_note()}"
        lead += _sum_of(rows) if columns.wants_sum else ""
    yield replace(
        tabulated("each", lead, table()),
        stopped=len(rows) < total,
        context=tuple(quote for answer in spent for quote in answer.context),
        prompt_tokens=sum(answer.prompt_tokens for answer in spent),
        model=next((answer.model for answer in spent if answer.model), ""),
    )


def _cell(job: Job, source: Source, question: str, ignored: frozenset[str], spent: list[Answer]) -> Cell:
    if job.stop.is_set():
        raise Stopped
    form = Form(source, job.library.passages.of(source.document)) if source.passages <= _FORM else None
    if form and (field := fields.field_for(question, form, ignored)):
        return Cell(field.value, field.quote)
    scope = Scope((source.collection,), (printable(source.path),))
    *_, answer = pipeline.answer(
        job.library, job.models, job.writer, Question(question, scope), job.stop, is_strict=True
    )
    assert isinstance(answer, Answer)
    if answer.stopped:
        raise Stopped
    spent.append(answer)
    for sentence in answer.sentences:
        if sentence.citations and fields.could_be(question, sentence.text, sentence.citations[0].text, form):
            return Cell(_shortened(sentence.text, question, source), sentence.citations[0])
    # The evidence was good, and only the model's wording of it failed the check.
    for quote in answer.nearest[:1] if answer.found and not answer.citations else ():
        if fields.could_be(question, quote.text, quote.text, form):
            return Cell(f"“{' '.join(quote.text.split())}”", quote)
    return Cell(_NOT_STATED)


def _shortened(sentence: str, question: str, source: Source) -> str:
    """Without the words that only repeat the question."""
    echo = _ECHO.fullmatch(sentence)
    repeats = (
        echo
        and vocabulary(echo["subject"]) - EMPTY <= vocabulary(f"{question} {source.title}") | genres.ANY | genres.USUAL
    )
    return echo["rest"] if echo and repeats and not sentence.startswith("“") else sentence


def _sum_of(rows: Sequence[tuple[Cell, ...]]) -> str:
    amounts = Quantities([(row[1].text, None) for row in rows])
    given = [i for i, number in enumerate(amounts.numbers) if number is not None]
    if not given or len({amounts.units[i] for i in given}) > 1:
        return " The amounts cannot be added up, as they are not all in one unit."
    total = amounts.shown(sum(number for number in amounts.numbers if number is not None), given[0])
    return f" The amounts of {share(len(given), len(rows), 'document')} add up to {total}."
