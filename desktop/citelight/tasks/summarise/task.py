"""Summarise within a bounded budget, by sentences chosen from all over; or thoroughly, by reading everything."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citelight.domain.answer import Answer, Cell, Sentence, Table, Trace
from citelight.domain.documents import Passage, Source
from citelight.domain.events import Event, TaskProgress
from citelight.generation.writing import outcome
from citelight.retrieval.excerpts import Excerpt
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.tasks.calculate.overview import overview_of
from citelight.tasks.job import Job, share_of_documents
from citelight.tasks.summarise import sampling
from citelight.tasks.summarise.body import body_of
from citelight.tasks.summarise.points import PointWriter, quoted
from citelight.tasks.summarise.prose import BUDGET, in_prose
from citelight.tasks.summarise.target import Target
from citelight.tasks.table_answer import opening_of, tabulated

_PARTS = 10
_PART_BYTES, _THOROUGH_BYTES = 600, 2400
"""Of source text for one point."""
_MOST_POINTS = 30
_SAMPLED_AMONG_MANY = 6
_LEAST_BYTES = 1400
_NO_TEXT = tr("There is no text there.")


@dataclass(frozen=True)
class _Batch:
    excerpts: Sequence[Excerpt]
    best: Sequence[Excerpt]


def summarise(job: Job, target: Target, is_thorough: bool) -> Iterator[Event]:
    if len(target.sources) > _PARTS and not is_thorough:
        yield from _one_line_each(job, target.sources)
        return
    if job.judge and not is_thorough:
        yield from _in_prose(job, target)
        return
    writer = PointWriter(job)
    points: dict[Source, list[Sentence]] = {}
    batches: dict[Source, list[_Batch]] = {}
    is_whole, done, reached = True, 0, ""
    try:
        for source in target.sources:
            if sheets := [] if target.span else overview_of(job, source):
                points[source] = sheets
            elif passages := _passages(job, target, source):
                batches[source], has_all = _batches(source, passages, len(target.sources), is_thorough)
                is_whole = is_whole and has_all
        total = sum(map(len, batches.values()))
        for source, own in batches.items():
            for batch in own:
                yield TaskProgress(
                    tr("Reading part {number:,} of {n:,}…", number=done + 1, n=total),
                    done,
                    total,
                    _answer("", points, target, writer),
                )
                written = writer.points(batch.excerpts, batch.best, 3 if total < 3 else 1)
                points[source] = [*points.get(source, []), *written]
                done, reached = done + 1, f"{source.name}, {batch.excerpts[-1].quote.place}".rstrip(", ")
            while len(points[source]) > _MOST_POINTS:
                yield TaskProgress(tr("Drawing the points together…"), done, total, None)
                points[source] = _fewer(points[source], own, writer)
    except Stopped:
        lead = tr("This summary was stopped, and goes only as far as {place}.", place=reached) if done else ""
        yield replace(_answer(lead, points, target, writer), stopped=True)
        return
    lead = tr("A summary of {what}, from sentences chosen throughout.")
    if is_whole and job.writer:
        lead = tr("A summary of {what}, read whole.")
    lead = lead.format(what=_covered(target, job)) + (job.unread_note() if len(target.sources) > 1 else "")
    summary = _answer(lead if points else _NO_TEXT, points, target, writer)
    yield replace(summary, is_sampled=not is_whole)


def _passages(job: Job, target: Target, source: Source) -> list[Passage]:
    """Return the body of a long document, or all of a short one or of the part that the user asked for."""
    passages = target.passages(job.library, source)
    is_long = sum(len(passage.text.encode()) for passage in passages) > BUDGET
    return body_of(job, source, passages) if is_long and not (target.span or target.pages) else passages


def _in_prose(job: Job, target: Target) -> Iterator[Event]:
    """Write a paragraph for each document. Where no sentence passes the check, its most typical ones stand in."""
    summary = Answer("", "model", route="summary")
    is_one = len(target.sources) == 1
    try:
        for done, source in enumerate(target.sources):
            if not is_one:
                yield TaskProgress(tr("Reading {name}…", name=source.name), done, len(target.sources), summary)
            part, points = Answer("", "library"), [] if target.span else overview_of(job, source)
            if not points and (passages := _passages(job, target, source)):
                writing = in_prose(job, source, passages, max(BUDGET // len(target.sources), _LEAST_BYTES))
                part = (yield from writing) if is_one else outcome(writing)
                best = sampling.representative([sampling.excerpts_of(source, sampling.spread(passages))], _PART_BYTES)
                points = list(part.sentences) or [quoted(e) for e in sorted(best[0], key=lambda e: e.place)]
            summary = _with_paragraph(summary, "" if is_one else source.name, points, part)
            if part.stopped:
                raise Stopped
    except Stopped:
        yield replace(summary, stopped=True)
        return
    note = tr("This is a summary of {what}, read whole.")
    if summary.is_sampled:
        note = tr("This is a summary of {what}, from sentences chosen throughout.")
    note = note.format(what=_covered(target, job)) + ("" if is_one else job.unread_note())
    yield replace(summary, text=f"{summary.text}\n\n{note}" if summary.text else _NO_TEXT)


def _with_paragraph(summary: Answer, title: str, points: Sequence[Sentence], part: Answer) -> Answer:
    text, sentences = "\n\n".join(filter(None, (summary.text, title))), list(summary.sentences)
    for number, point in enumerate(points):
        text += " " if number else "\n" if text else ""
        sentences.append(replace(point, start=len(text)))
        text += point.text
    prompts = "\n\n".join(filter(None, (summary.trace.prompt, part.trace.prompt)))
    return replace(
        summary,
        text=text,
        sentences=tuple(sentences),
        context=summary.context + part.context,
        trace=Trace(prompt=prompts),
        is_sampled=summary.is_sampled or part.is_sampled,
    )


def _batches(source: Source, passages: list[Passage], documents: int, is_thorough: bool) -> tuple[list[_Batch], bool]:
    """Return the batches of sentences that each become a point, and whether they are all of the text."""
    parts, size = _PARTS // documents, _PART_BYTES
    length = sum(len(passage.text.encode()) for passage in passages)
    if is_whole := is_thorough or length <= parts * size:
        most = max(size, min(length / _PARTS, _THOROUGH_BYTES))
        groups = list(
            sampling.in_batches(sampling.excerpts_of(source, passages), most if length > 2 * most else math.inf)
        )
    else:
        groups = [sampling.excerpts_of(source, sampling.spread(part)) for part in sampling.segments(passages, parts)]
    chosen = sampling.representative(groups, size)
    return [_Batch(group if is_whole else best, best) for group, best in zip(groups, chosen, strict=True)], is_whole


def _fewer(points: list[Sentence], batches: Sequence[_Batch], writer: PointWriter) -> list[Sentence]:
    """Merge points by reading the sentences that they cite again, a few points' worth at a time."""
    known = [excerpt for batch in batches for excerpt in batch.excerpts]
    cited = [next(excerpt for excerpt in known if excerpt.quote.overlaps(point.citations[0])) for point in points]
    step = min(math.ceil(len(points) / _MOST_POINTS), 6)
    groups = [cited[i : i + step] for i in range(0, len(points), step)]
    return [
        point
        for group, best in zip(groups, sampling.representative(groups, 0), strict=True)
        for point in writer.points(group, best)
    ]


def _one_line_each(job: Job, sources: Sequence[Source]) -> Iterator[Event]:
    """List a typical sentence of each document, where there are too many for the model to read."""
    rows = []
    for source in itertools.takewhile(lambda _: not job.stop.is_set(), sources):
        passages = job.library.passages.of(source.document, limit=3 * _SAMPLED_AMONG_MANY)
        excerpts = sampling.excerpts_of(source, sampling.spread(passages, _SAMPLED_AMONG_MANY)) if passages else []
        for point in (quoted(best[0]) for best in sampling.representative([excerpts], 0) if best):
            rows.append((Cell(source.name, opening_of(source)), Cell(point.text, point.citations[0])))
        if len(rows) % 50 == 0:
            yield TaskProgress(
                tr("Reading document {number:,} of {n:,}…", number=len(rows), n=len(sources)),
                len(rows),
                len(sources),
                None,
            )
    documents = share_of_documents(len(rows), len(job.sources))
    lead = tr("A summary of {documents}, with a typical sentence from the opening of each.", documents=documents)
    answer = tabulated(
        "summary", lead + job.unread_note(), Table((tr("Document"), tr("In its own words")), tuple(rows))
    )
    yield replace(answer, stopped=job.stop.is_set(), is_sampled=True)


def _covered(target: Target, job: Job) -> str:
    """Return words for what was summarised, such as "pages 3–5 of lease.pdf"."""
    source, *others = target.sources
    if others:
        return share_of_documents(len(target.sources), len(job.sources))
    if target.heading:
        return tr("“{heading}” in {name}", heading=target.heading, name=source.name)
    has_slides = source.path.suffix.lower().startswith(".pp")
    if pages := target.pages:
        text = tr("slide {first} of {name}") if has_slides else tr("page {first} of {name}")
        if len(pages) > 1:
            text = tr("slides {first}–{last} of {name}") if has_slides else tr("pages {first}–{last} of {name}")
        return text.format(first=pages[0], last=pages[-1], name=source.name)
    if (source.pages or 0) <= 2:
        return tr("all of {name}", name=source.name)
    text = tr("all {n:,} slides of {name}") if has_slides else tr("all {n:,} pages of {name}")
    return text.format(n=source.pages, name=source.name)


def _answer(lead: str, points: dict[Source, list[Sentence]], target: Target, writer: PointWriter) -> Answer:
    text, sentences = lead, []
    for source in filter(points.__contains__, target.sources):
        text += f"\n\n{source.name}" if target.sources[1:] else "\n"
        for point in points[source]:
            text += "\n- "
            sentences.append(replace(point, start=len(text)))
            text += sentences[-1].text
    shift = len(text) - len(text.lstrip())
    return Answer(
        text.lstrip(),
        "model" if writer.prompts else "library",
        tuple(replace(sentence, start=sentence.start - shift) for sentence in sentences),
        tuple(writer.context) if lead else (),
        trace=Trace(prompt="\n\n".join(writer.prompts) if lead else ""),
        route="summary",
    )
