"""Take a message all the way to its answer. Start reading at `_respond`."""

import time
from collections.abc import Generator, Iterator
from dataclasses import replace

from citelight.domain.answer import Answer, Route, Seconds
from citelight.domain.events import Event, Evidence, Status
from citelight.domain.request import (
    Calculate,
    Check,
    Compare,
    Compose,
    Extract,
    ListDocuments,
    Lookup,
    Reply,
    Request,
    Summarise,
)
from citelight.planning.planner import plan
from citelight.system.errors import ModelError
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.tasks.calculate.task import calculate
from citelight.tasks.check import check
from citelight.tasks.compare.task import compare, compared
from citelight.tasks.compose import compose
from citelight.tasks.extract.task import extract
from citelight.tasks.gather import gather
from citelight.tasks.job import Job
from citelight.tasks.list_documents import list_documents
from citelight.tasks.lookup.checking import verify_answer
from citelight.tasks.lookup.evidence import find_other_evidence
from citelight.tasks.lookup.task import best_quotes, finished, gather_evidence
from citelight.tasks.lookup.writing import write_answer
from citelight.tasks.reply import reply
from citelight.tasks.summarise.target import target_of
from citelight.tasks.summarise.task import summarise

_STOPPED = Answer("", "model", stopped=True)


def _respond(job: Job, wanted: Request | Route | None, is_thorough: bool) -> Iterator[Event]:
    """Plan, gather, write and verify. Most messages are a lookup; each other kind has a task of its own."""
    request = _planned(job, wanted, is_thorough)
    lookup = yield from _run_own_task(job, request)
    if not lookup:
        return
    gathered = gather(job, lookup.in_full or job.question.text, lookup.names)
    result = Answer("", "not_found") if job.writer else best_quotes(gathered)
    try:
        findings = yield from gather_evidence(gathered, lookup)
        while findings:
            draft = yield from write_answer(gathered, findings, lookup.form)
            result = yield from verify_answer(gathered, findings, draft)
            findings = None if result.found else (yield from find_other_evidence(gathered, lookup, findings))
    except Stopped:
        result = _STOPPED
    yield replace(finished(result, gathered), request=request)


def answer(job: Job, wanted: Request | Route | None, *, is_thorough: bool = False) -> Generator[Event, None, None]:
    """Yield the events on the way to a message's answer, and last the answer, with the time and tokens that it took."""
    started, evidence, first_token = time.perf_counter(), 0.0, 0.0
    read_before = job.writer.tokens_read if job.writer else 0
    for event in _or_quotes(job, wanted, is_thorough):
        now = time.perf_counter() - started
        evidence = evidence or now
        first_token = first_token or (0 if isinstance(event, Evidence | Status) else now)
        if isinstance(event, Answer):
            trace = replace(event.trace, scope=job.question.scope)
            event = replace(event, seconds=Seconds(evidence, first_token, now), trace=trace)
            if job.writer and (read := job.writer.tokens_read - read_before):
                device = job.writer.placement.device if job.writer.placement else ""
                event = replace(event, model=job.writer.path.stem, device=device, prompt_tokens=read)
        yield event


def _or_quotes(job: Job, wanted: Request | Route | None, is_thorough: bool) -> Iterator[Event]:
    """Respond, and if the chat model fails, respond again without it."""
    try:
        yield from _respond(job, wanted, is_thorough)
    except Stopped:
        yield _STOPPED
    except ModelError as error:
        if not job.writer:
            raise
        yield Status(tr("Searching your documents…"))
        for event in _or_quotes(replace(job, writer=None), wanted, is_thorough):
            yield replace(event, notice=str(error)) if isinstance(event, Answer) else event


def _planned(job: Job, wanted: Request | Route | None, is_thorough: bool) -> Request:
    request = plan(job, wanted) if wanted is None or isinstance(wanted, str) else wanted
    return replace(request, is_thorough=True) if is_thorough and isinstance(request, Summarise) else request


def _run_own_task(job: Job, request: Request) -> Generator[Event, None, Lookup | None]:
    """Carry the request out, or else return the lookup that it comes down to."""
    task = _task_for(job, request)
    if isinstance(task, Lookup):
        return task
    repeatable = replace(request, resumes=False) if isinstance(request, Extract) else request
    for event in task:
        yield replace(event, request=repeatable) if isinstance(event, Answer) else event
    return None


def _task_for(job: Job, request: Request) -> Iterator[Event] | Lookup:
    match request:
        case Lookup():
            return request
        case ListDocuments():
            return list_documents(job, request)
        case Check():
            return check(job, request)
        case Reply():
            return reply(job, request)
        case Extract() if job.sources:
            return extract(job, request)
        case Summarise() if job.sources and (target := target_of(job, request)):
            return summarise(job, target, request.is_thorough)
        case Calculate():
            return _calculating(job, request)
        case Compare() if sources := compared(job, request):
            return compare(job, sources, request)
        case Compare():
            return Lookup("explanation", names=request.called)
        case Compose() if job.writer:
            return compose(job, job.writer, request)
        case _:
            return Lookup("explanation")


def _calculating(job: Job, request: Calculate) -> Iterator[Event]:
    yield Status(tr("Working it out…"))
    yield calculate(job, request)
