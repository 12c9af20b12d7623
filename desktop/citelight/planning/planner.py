"""Decide what kind of request a message is."""

from collections.abc import Callable
from dataclasses import replace

from citelight.domain.answer import Route
from citelight.domain.request import Calculate, Compare, Extract, ListDocuments, Lookup, Request, Summarise
from citelight.models.completion import Completion
from citelight.planning import fallback_routing, prompt, request_fields, table_routing
from citelight.retrieval.follow_ups import exchanges_in
from citelight.system.errors import QuestionError
from citelight.system.translation import tr
from citelight.tasks.calculate.clarification import clarification_for
from citelight.tasks.job import Job
from citelight.tasks.selection import documents_called

_SURE = 0.5
"""Most messages are questions, so any other kind must be likelier than all the rest together."""
_OF_SEVERAL = 0.08
_DETAILS: dict[str, Callable[[Job], Request]] = {
    "summary": request_fields.summary,
    "files": request_fields.files,
    "each": request_fields.each,
    "compare": request_fields.compare,
    "draft": request_fields.draft,
    "rewrite": request_fields.rewrite,
    "chat": request_fields.chat,
}
_KINDS: dict[Route, str] = {"summary": "summary", "collection": "files", "compare": "compare"}
_MAY_MEAN_ROWS = ("question", "each", "files")
"""In "how many invoices are unpaid", the invoices can be files, or the rows of a sheet."""


def plan(job: Job, route: Route | None = None) -> Request:
    """Return the message's request. With a route, its kind is given."""
    if chosen := _chosen(job, route):
        return chosen
    if route == "each":
        return _one_column_a_line(job.question.text)
    if not job.judge:
        return _without_judge(job, route or fallback_routing.route_of(job))
    if route in _KINDS:
        return _DETAILS[_KINDS[route]](job)
    messages = prompt.messages(prompt.SORTING, job.question.text, job.question.history)
    completion = Completion(job.judge, messages, job.stop)
    odds = {"question": 1.0} if route else _odds_of_kinds(job, completion)
    kind = next((kind for kind in odds if odds[kind] > _SURE), "question")
    if kind not in _MAY_MEAN_ROWS and _fits(job, request := _DETAILS[kind](job)):
        return request
    completion.add("Kind:", "question")
    lookup = replace(request_fields.lookup(job, completion), is_of_several=odds.get("each", 0) >= _OF_SEVERAL)
    if route != "search" and (calculation := table_routing.calculation(job, lookup, is_wanted=route == "table")):
        return calculation
    if kind in ("each", "files") and _fits(job, request := _DETAILS[kind](job)):
        return request
    return lookup


def _odds_of_kinds(job: Job, completion: Completion) -> dict[str, float]:
    has_answer = any(exchange.answer for exchange in exchanges_in(job.question.history))
    kinds = ["question", *(kind for kind in _DETAILS if kind != "rewrite" or has_answer)]
    return completion.weigh("Kind:", kinds)


def _chosen(job: Job, route: Route | None) -> Request | None:
    """Return what a reply picks, if it is one of the choices that a calculation's question back has listed."""
    question = job.question
    if len(question.history) < 2 or f"- {question.text}" not in question.history[-1].split("\n"):
        return None
    earlier = replace(job, question=replace(question, text=question.history[-2], history=question.history[:-2]))
    request = plan(earlier, route)
    clarification = clarification_for(earlier, request) if isinstance(request, Calculate) else None
    return (
        next((choice.request for choice in clarification.choices if choice.text == question.text), None)
        if clarification
        else None
    )


def _fits(job: Job, request: Request) -> bool:
    """Return whether the documents that a list or a table is about exist.

    If they do not, the message was more likely a question about what the others say.
    """
    called = request.called if isinstance(request, ListDocuments | Extract) else ""
    return not called or bool(documents_called(job.sources, called))


def _one_column_a_line(text: str) -> Extract:
    lines = tuple(line.strip() for line in text.splitlines() if line.strip())
    if not 0 < len(lines) <= request_fields.MOST_COLUMNS:
        raise QuestionError(tr("Give 1 to {most} questions, one to a line.", most=request_fields.MOST_COLUMNS))
    return Extract(lines)


def _without_judge(job: Job, route: Route | None) -> Request:
    if route == "summary":
        return Summarise(fallback_routing.named(job), prefers_in_view=True)
    if route == "collection":
        return ListDocuments()
    if route == "compare":
        return Compare()
    if route == "table":
        raise QuestionError(
            tr("A calculation in words needs a chat model larger than tiny. Without one, use “Calculate in a table”.")
        )
    return Lookup()
