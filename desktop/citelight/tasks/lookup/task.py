"""Begin and end a lookup: choose what the model reads, and say how the answer was found or why there is none."""

import itertools
from collections.abc import Generator
from dataclasses import replace

from citelight.domain.answer import Answer, Sentence
from citelight.domain.events import Event, Evidence
from citelight.domain.request import Lookup
from citelight.generation import context
from citelight.generation.reading import Reading
from citelight.retrieval.hit import Hit
from citelight.retrieval.versions import last_reply
from citelight.system.translation import tr, trn
from citelight.tasks.gather import Gathered, related
from citelight.tasks.lookup.evidence import Findings, find_evidence
from citelight.tasks.lookup.older_versions import older_versions

_QUOTED = 3
_REPLY_PASSAGES = 2
_QUOTED_WITHIN = 7.0
"""How far below the best a sentence may score and still be quoted."""


def gather_evidence(gathered: Gathered, request: Lookup) -> Generator[Event, None, Findings | None]:
    """Show the best quote, and have the model read what was found. Return None with no model or nothing to read."""
    job, searches = gathered.job, related(gathered)
    best = gathered.ranked[0] if searches and gathered.ranked else None
    if best:
        yield Evidence(best.quote)
    may_be_translated = any(language != gathered.results[0].language for language in job.sources.languages)
    if job.judge and (searches or may_be_translated):
        cited = job.earlier.citations if job.earlier and request.in_full and not gathered.limit else []
        searches += _best_of_others(gathered) if request.is_of_several else []
        gathered.add([*searches, context.hits_of(job.library, job.sources, cited)], context.BUDGET)
        gathered.add([[hit] for hit in _last_reply(gathered)], 0)
        return (yield from find_evidence(job.judge, gathered, request))
    if not (job.writer and best):
        return None
    gathered.add([[best.hit]], 0)
    reading = Reading(job.writer, gathered.excerpts, gathered.results[0].asked, "", job.stop)
    reading.quote("The sources say:", [best])
    return Findings(reading, 1)


def _best_of_others(gathered: Gathered) -> list[list[Hit]]:
    """Return the best passage of the second document, as if a search of its own had found it."""
    others = [e.hit for e in gathered.ranked if e.hit.source != gathered.ranked[0].hit.source]
    return [others[:1]] if len(gathered.sides) < 2 else []


def _last_reply(gathered: Gathered) -> list[Hit]:
    """Return the start of the last reply to the best mail, which may change it in words that no search finds."""
    job = gathered.job
    reply = last_reply(gathered.ranked[0].hit.source, job.sources.values()) if gathered.ranked else None
    passages = job.library.passages.of(reply.document, limit=_REPLY_PASSAGES) if reply else []
    return [Hit(reply, passage) for passage in passages if reply]


def finished(answer: Answer, gathered: Gathered) -> Answer:
    """Add how the answer was found, and what it could not draw on."""
    job = gathered.job
    if not answer.found:
        answer = replace(answer, text=_refusal(gathered), sentences=())
    elif waiting := sum(map(job.library.files.count_unfinished, job.question.scope.collections)):
        notice = tr("Files still to be read: {n:,}. This answer could not draw on them.", n=waiting)
        answer = replace(answer, notice=answer.notice or notice)
    return replace(
        answer,
        context=context.quotes_of(gathered.excerpts),
        nearest=gathered.nearest,
        older=tuple(older_versions(answer.citations, gathered.ranked)) or answer.older,
        trace=gathered.trace(answer.trace.prompt),
    )


def best_quotes(gathered: Gathered) -> Answer:
    """Return the best quotes as the answer, for when no model writes one."""
    ranked = gathered.ranked
    if not (ranked and related(gathered)):
        return Answer("", "not_found")
    best = [excerpt for excerpt in ranked[:_QUOTED] if excerpt.score >= ranked[0].score - _QUOTED_WITHIN]
    texts = [f"“{excerpt.readable}”" for excerpt in best]
    starts = itertools.accumulate((len(text) + 2 for text in texts), initial=0)
    sentences = (Sentence(t, start, "supported", (e.quote,)) for e, t, start in zip(best, texts, starts, strict=False))
    return Answer("\n\n".join(texts), "quotes", tuple(sentences))


def _refusal(gathered: Gathered) -> str:
    """Say what was searched, and what could not be."""
    job, scope = gathered.job, gathered.job.question.scope
    within = f" ({scope.described()})" if scope.is_limited else ""
    searched = trn("{n:,} document", "{n:,} documents", len(job.sources))
    if gathered.limit:
        names = ", ".join(gathered.limit)
        searched = trn(
            "{n:,} document about {names}", "{n:,} documents about {names}", len(gathered.named), names=names
        )
    asked = " ".join(gathered.results[0].asked.split())
    text = tr(
        "I found no answer in your documents. I searched {documents} for “{question}”.",
        documents=searched + within,
        question=asked,
    )
    if not job.sources:
        text = tr("There are no documents to search{within} yet.", within=within)
    if unread := sum(map(job.library.files.count_unsearchable, scope.collections)):
        text += " " + trn(
            "{n:,} file has not been read, and may hold the answer.",
            "{n:,} files have not been read, and may hold the answer.",
            unread,
        )
    return text
