"""Put the same questions to every chosen document, and fill in a table row by row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from citelight.answering.answer import Answer, Cell, Event, Headway, Table
from citelight.domain.request import Extract, Lookup
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.process import Stopped
from citelight.search.question import Question, Scope
from citelight.tasks.calculate.values import Quantities
from citelight.tasks.extract import fields
from citelight.tasks.extract.labels import Form, values_in
from citelight.tasks.job import Job, counted, share
from citelight.tasks.lookup.answering import look_up
from citelight.tasks.selection import by_name, documents_called
from citelight.tasks.tabulating import opening_of, tabulated
from citelight.tasks.words import ANY_DOCUMENT, EMPTY, USUAL_DOCUMENTS, vocabulary

_NOT_STATED = "not stated"
_FORM = 12
"""Passages. In a longer document, a label is no sure sign of the value that is meant."""
_LEAST_LOG_ODDS = -6
_ECHO = regex.compile(r"(?P<subject>.{3,120}?)(?: (?:is|are|was|were)|:) (?P<rest>.+?)\.?", regex.DOTALL)


def extract(job: Job, request: Extract) -> Iterator[Event]:
    called = documents_called(job.sources, request.called) if request.called else []
    sources, begun = called or by_name(job.sources.values()), Table((), ())
    if request.resumes and job.earlier and job.earlier.table:
        begun = job.earlier.table
        by_path = {printable(source.path): source for source in job.sources.values()}
        sources = [by_path[path] for path in begun.waiting if path in by_path]
    yield from _filled(job, request if called else replace(request, called=""), sources, begun.rows)


def _filled(
    job: Job, request: Extract, sources: Sequence[Source], begun: Sequence[tuple[Cell, ...]]
) -> Iterator[Event]:
    rows, total = list(begun), len(begun) + len(sources)
    ignored = ANY_DOCUMENT | USUAL_DOCUMENTS - vocabulary("order contract policy") | vocabulary(request.called)
    spent: list[Answer] = []

    def table() -> Table:
        waiting = tuple(printable(source.path) for source in sources[len(rows) - len(begun) :])
        return Table(("Document", *request.columns), tuple(rows), waiting)

    try:
        for source in sources:
            yield Headway(
                f"Asking document {len(rows) + 1:,} of {total:,}…",
                len(rows),
                total,
                Answer("", "library", route="each", table=table()),
            )
            cells = [_cell(job, source, question, ignored, spent) for question in request.columns]
            rows.append((Cell(source.name, opening_of(source), printable(source.path)), *cells))
    except Stopped:
        lead = f"Stopped after {len(rows):,} of {counted(total, 'document')}."
    else:
        which = f": those called “{request.called}”" if total < len(job.sources) and request.called else ""
        lead = f"I asked {share(total, max(len(job.sources), total), 'document')}{which}.{job.unread_note()}"
        lead += _sum_of(rows) if request.wants_sum else ""
    yield replace(
        tabulated("each", lead, table()),
        stopped=len(rows) < total,
        context=tuple(quote for answer in spent for quote in answer.context),
    )


def _cell(job: Job, source: Source, question: str, ignored: frozenset[str], spent: list[Answer]) -> Cell:
    if job.stop.is_set():
        raise Stopped
    form = Form(source, job.library.passages.of(source.document)) if source.passages <= _FORM else None
    if form and (field := fields.field_for(question, form, ignored)):
        return Cell(field.value, field.quote)
    scope = Scope((source.collection,), (printable(source.path),))
    *_, answer = look_up(replace(job, question=Question(question, scope), earlier=None), Lookup())
    assert isinstance(answer, Answer)
    if answer.stopped:
        raise Stopped
    spent.append(answer)
    if not job.judge and not _is_good(job, question, answer):
        return Cell(_NOT_STATED)
    for sentence in answer.sentences:
        if (
            sentence.supported
            and sentence.citations
            and fields.could_be(question, sentence.text, sentence.citations[0].text, form)
        ):
            return Cell(_shortened(sentence.text, question, source), sentence.citations[0])
    # The evidence was good, and only the model's wording of it failed the check.
    kind = fields.kind_of(question)
    for quote in answer.nearest[:1] if answer.found and answer.warning else ():
        if (not kind or values_in(quote.text, kind)) and fields.could_be(question, quote.text, quote.text, form):
            return Cell(f"“{' '.join(quote.text.split())}”", quote)
    return Cell(_NOT_STATED)


def _is_good(job: Job, question: str, answer: Answer) -> bool:
    """With no chat model to say that a document lacks the answer, the reranker must think that its quote holds it."""
    return bool(answer.nearest) and job.models.scores(question, [answer.nearest[0].text])[0] >= _LEAST_LOG_ODDS


def _shortened(sentence: str, question: str, source: Source) -> str:
    """Without the words that only repeat the question."""
    echo = _ECHO.fullmatch(sentence)
    repeats = (
        echo
        and vocabulary(echo["subject"]) - EMPTY
        <= vocabulary(f"{question} {source.title}") | ANY_DOCUMENT | USUAL_DOCUMENTS
    )
    return echo["rest"] if echo and repeats and not sentence.startswith("“") else sentence


def _sum_of(rows: Sequence[tuple[Cell, ...]]) -> str:
    amounts = Quantities([(row[1].text, None) for row in rows])
    given = [i for i, number in enumerate(amounts.numbers) if number is not None]
    if not given or len({amounts.units[i] for i in given}) > 1:
        return " The amounts cannot be added up, as they are not all in one unit."
    total = amounts.shown(sum(number for number in amounts.numbers if number is not None), given[0])
    return f" The amounts of {share(len(given), len(rows), 'document')} add up to {total}."
