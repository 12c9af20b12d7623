"""Compare documents that are no versions of one another, in a table with a row for each topic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from citelight.domain.answer import NOT_STATED, Answer, Cell, Quote, Table
from citelight.domain.documents import Source
from citelight.domain.events import Event, TaskProgress
from citelight.models.completion import Completion
from citelight.system.paths import distinct_names
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.tasks.extract.cells import cell_for
from citelight.tasks.extract.columns import meaning_of
from citelight.tasks.job import Job
from citelight.tasks.table_answer import tabulated
from citelight.text.language import NAMES, language_of

_INSTRUCTIONS = """Name the five things by which someone would compare these documents. Examples:

Document: Quote for a new boiler. Alder Heating will supply and fit
Document: Birch Plumbing: estimate for boiler replacement
Topics in English: Total price; Boiler model; Start date; Guarantee; Deposit

Document: Arbeitsvertrag zwischen Roe GmbH und Ana Lind
Document: Angebot: Anstellung als Buchhalterin
Topics in German: Gehalt; Arbeitszeit; Urlaub; Probezeit; Kündigungsfrist"""
_MOST_TOPICS = 6
_OPENING = 300


def by_topic(job: Job, sources: Sequence[Source], topics: Sequence[str]) -> Iterator[Event]:
    names = distinct_names([source.path for source in sources])
    rows: list[tuple[Cell, ...]] = []
    read: list[Quote] = []

    def answer(lead: str) -> Answer:
        return replace(tabulated("compare", lead, Table((tr("Topic"), *names), tuple(rows))), context=tuple(read))

    try:
        wanted = topics or _topics(job, sources)
        for done, topic in enumerate(wanted):
            yield TaskProgress(tr("Comparing {topic}…", topic=topic), done, len(wanted), answer(""))
            meaning = meaning_of(job, topic, sources)
            cells = [cell_for(job, source, meaning, read) for source in sources]
            if topics or any(cell.text != NOT_STATED for cell in cells):
                rows.append((Cell(topic), *(replace(cell, number=None) for cell in cells)))
    except Stopped:
        yield replace(answer(tr("This comparison was stopped before its end.")), stopped=True)
        return
    lead = tr("This is how {names} compare.") if rows else tr("I found nothing to compare {names} by. Name a topic.")
    yield answer(lead.format(names=tr(" and ").join(names)))


def _topics(job: Job, sources: Sequence[Source]) -> list[str]:
    """Have the chat model name topics to compare by. With no chat model, the shared headings are the topics."""
    if not job.judge:
        first, *others = ([h.text for h in job.library.layout.headings(source.document)] for source in sources)
        return [heading for heading in dict.fromkeys(first) if all(heading in own for own in others)][:_MOST_TOPICS]
    lines = (f"Document: {' '.join(source.opening.split())[:_OPENING]}" for source in sources)
    completion = Completion.instructed(job.judge, _INSTRUCTIONS, "\n".join(lines), job.stop)
    line = completion.line(f"Topics in {NAMES[language_of(job.question.text, {*job.sources.languages, 'en'})]}:")
    return list(dict.fromkeys(filter(None, (topic.strip(" .") for topic in line.split(";")))))[:_MOST_TOPICS]
