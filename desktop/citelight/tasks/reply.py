"""Say a line to thanks, a greeting or "what can you do?". Nothing is searched."""

from collections.abc import Iterator

from citelight.domain.answer import Answer
from citelight.domain.events import Event
from citelight.domain.request import Reply
from citelight.generation import prompt
from citelight.models.completion import Completion
from citelight.system.translation import tr
from citelight.tasks.job import Job
from citelight.text.language import NAMES

_LINES = {
    "thanks": tr("Glad to help."),
    "greeting": tr("Hello. What would you like to know from your documents?"),
    "help": tr(
        "I answer questions from your documents and show the words that each sentence rests on. I can also "
        "summarise them, list them, fill in a table from them, calculate in a sheet, and draft a message."
    ),
}
_LONGEST = 120


def reply(job: Job, request: Reply) -> Iterator[Event]:
    """Answer with a fixed line, which the model only translates, so that it promises nothing."""
    line = _LINES[request.topic]
    if job.writer and request.language != "en":
        messages = prompt.rewriting(job.question.text, line, f"Say that in {NAMES[request.language]}.")
        line = Completion(job.writer, messages, job.stop).line("", longest=_LONGEST) or line
    yield Answer(line, "library")
