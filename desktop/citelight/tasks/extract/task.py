"""Put the same questions to every chosen document, and fill in a table row by row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from citelight.domain.answer import NOT_STATED, Answer, Cell, Quote, Table
from citelight.domain.documents import Source
from citelight.domain.events import Event, TaskProgress
from citelight.domain.request import Extract
from citelight.system.paths import printable
from citelight.system.process import Stopped
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.values import Quantities
from citelight.tasks.extract.cells import cell_for
from citelight.tasks.extract.columns import meaning_of
from citelight.tasks.job import Job, share_of_documents
from citelight.tasks.selection import by_name, documents_called
from citelight.tasks.table_answer import opening_of, tabulated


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
    read: list[Quote] = []

    def table() -> Table:
        waiting = tuple(printable(source.path) for source in sources[len(rows) - len(begun) :])
        return Table((tr("Document"), *request.columns), tuple(rows), waiting)

    def progress() -> TaskProgress:
        so_far = Answer("", "library", route="each", table=table())
        return TaskProgress(
            tr("Asking document {number:,} of {n:,}…", number=len(rows) + 1, n=total), len(rows), total, so_far
        )

    try:
        yield progress()
        # A table that goes on must mean by its columns what it meant at first.
        first = [source for source in job.sources.values() if begun and printable(source.path) == begun[0][0].document]
        meanings = [meaning_of(job, column, first or sources) for column in request.columns]
        for source in sources:
            cells = [cell_for(job, source, meaning, read) for meaning in meanings]
            rows.append((Cell(source.name, opening_of(source), printable(source.path)), *cells))
            if len(rows) < total:
                yield progress()
    except Stopped:
        lead = trn(
            "Stopped after {part:,} of {n:,} document.",
            "Stopped after {part:,} of {n:,} documents.",
            total,
            part=len(rows),
        )
    else:
        documents = share_of_documents(total, max(len(job.sources), total))
        lead = tr("I asked {documents}.", documents=documents)
        if request.called and total < len(job.sources):
            lead = tr("I asked {documents}: those called “{name}”.", documents=documents, name=request.called)
        lead += job.unread_note() + (f" {_sum_of(rows)}" if request.wants_sum else "")
    yield replace(tabulated("each", lead, table()), stopped=len(rows) < total, context=tuple(read))


def _sum_of(rows: Sequence[tuple[Cell, ...]]) -> str:
    amounts = Quantities([(row[1].text, None) for row in rows])
    given = [i for i, row in enumerate(rows) if row[1].text != NOT_STATED]
    if not given or len({amounts.units[i] for i in given}) > 1 or any(amounts.numbers[i] is None for i in given):
        return tr("The amounts cannot be added up, as they are not all figures in one unit.")
    total = amounts.shown(sum(number for number in amounts.numbers if number is not None), given[0])
    return tr(
        "The amounts of {documents} add up to {total}.",
        documents=share_of_documents(len(given), len(rows)),
        total=total,
    )
