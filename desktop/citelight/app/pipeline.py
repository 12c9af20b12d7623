"""A message's way: plan it as a request, carry out that request's task, and note what the answer took."""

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
from citelight.tasks.job import Job
from citelight.tasks.list_documents import list_documents
from citelight.tasks.lookup.task import look_up
from citelight.tasks.reply import reply
from citelight.tasks.summarise.target import target_of
from citelight.tasks.summarise.task import summarise


def answer(job: Job, wanted: Request | Route | None, *, is_thorough: bool = False) -> Generator[Event, None, None]:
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
    """A chat model that fails costs the user only its wording."""
    try:
        request = plan(job, wanted) if wanted is None or isinstance(wanted, str) else wanted
        if is_thorough and isinstance(request, Summarise):
            request = replace(request, is_thorough=True)
        kept = replace(request, resumes=False) if isinstance(request, Extract) else request  # to try it again
        for event in _carried_out(job, request):
            yield replace(event, request=kept) if isinstance(event, Answer) else event
    except Stopped:
        yield Answer("", "model", stopped=True)
    except ModelError as error:
        if not job.writer:
            raise
        yield Status(tr("Searching your documents…"))
        for event in _or_quotes(replace(job, writer=None), wanted, is_thorough):
            yield replace(event, notice=str(error)) if isinstance(event, Answer) else event


def _carried_out(job: Job, request: Request) -> Iterator[Event]:
    """What turns out to be no matter for its own task is looked up."""
    match request:
        case ListDocuments():
            yield from list_documents(job, request)
        case Check():
            yield from check(job, request)
        case Reply():
            yield from reply(job, request)
        case Extract() if job.sources:
            yield from extract(job, request)
        case Summarise() if job.sources and (target := target_of(job, request)):
            yield from summarise(job, target, request.is_thorough)
        case Calculate():
            yield Status(tr("Working it out…"))
            yield calculate(job, request)
        case Compare() if sources := compared(job, request):
            yield from compare(job, sources, request)
        case Compare():
            yield from look_up(job, Lookup("explanation", names=request.called))
        case Compose() if job.writer:
            yield from compose(job, job.writer, request)
        case _:
            yield from look_up(job, request if isinstance(request, Lookup) else Lookup("explanation"))
