"""Decide what kind of request a message is."""

from collections.abc import Callable

from citelight.answering.answer import Route
from citelight.domain.request import Calculate, Extract, ListDocuments, Lookup, Request, Summarise
from citelight.errors import QuestionError
from citelight.models.completion import Completion
from citelight.planning import details, likeness, prompt, sheets
from citelight.tasks.calculate.reckoning import goes_on
from citelight.tasks.job import Job
from citelight.tasks.selection import documents_called

_SURE = 0.5
"""Most messages are questions, so any other kind must be likelier than all the rest together."""
_DETAILS: dict[str, Callable[[Job], Request]] = {
    "summary": details.summary,
    "files": details.files,
    "each": details.each,
    "draft": details.draft,
    "rewrite": details.rewrite,
    "chat": details.chat,
}


def plan(job: Job, route: Route | None = None) -> Request:
    """Return the message's request. With a route, its kind is given."""
    if route == "table" or (not route and goes_on(job.question)):
        return Calculate()
    if route == "each":
        return _one_column_a_line(job.question.text)
    if not job.judge:
        return _without_judge(job, route or likeness.route_of(job))
    if route in ("summary", "collection"):
        return _DETAILS["summary" if route == "summary" else "files"](job)
    messages = prompt.messages(prompt.SORTING, job.question.text, job.question.history)
    completion = Completion(job.judge, messages, job.stop)
    if not route:
        kinds = ["question", *(kind for kind in _DETAILS if kind != "rewrite" or any(job.question.history[1::2]))]
        odds = completion.weigh("Kind:", kinds)
        kind = max(odds, key=odds.__getitem__)
        if kind in ("question", "each") and sheets.is_calculation(job):
            return Calculate()
        if kind in _DETAILS and odds[kind] > _SURE and _fits(job, request := _DETAILS[kind](job)):
            return request
    completion.add("Kind:", "question")
    return details.lookup(job, completion)


def _fits(job: Job, request: Request) -> bool:
    """A list or a table of documents that are not there was more likely a question about what the others say."""
    called = request.called if isinstance(request, ListDocuments | Extract) else ""
    return not called or bool(documents_called(job.sources, called))


def _one_column_a_line(text: str) -> Extract:
    lines = tuple(line.strip() for line in text.splitlines() if line.strip())
    if not 0 < len(lines) <= details.MOST_COLUMNS:
        raise QuestionError(f"Give 1 to {details.MOST_COLUMNS} questions, one to a line.")
    return Extract(lines)


def _without_judge(job: Job, route: Route | None) -> Request:
    if route == "summary":
        return Summarise(likeness.named(job), prefers_in_view=True)
    if route == "collection":
        return ListDocuments()
    return Calculate(is_certain=False) if not route and sheets.best_sheet(job) else Lookup()
