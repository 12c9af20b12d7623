"""Stream what the model writes."""

from collections.abc import Generator

from citelight.domain.answer import Answer, Trace
from citelight.domain.events import Event, Token
from citelight.generation import prompt
from citelight.generation.sentence_stream import Draft
from citelight.models.completion import Completion
from citelight.system.process import Stopped
from citelight.system.translation import tr

_LONGEST = 400
"""Tokens of an answer."""


def write(
    completion: Completion, language: str, *, lead: str = "", opening: str = "", most: int | None = None
) -> Generator[Event, None, Answer]:
    """Continue after the lead, for at most so many sentences. The answer is not yet checked.

    `opening` is the start of the answer, where code has settled that.
    """
    draft, count, stopped = Draft(language), 0, False
    if opening:
        yield Token(draft.add(opening))
    try:
        with completion.pieces(f"{lead} {opening}".strip(), longest=_LONGEST) as pieces:
            for piece in pieces:
                count += 1
                if shown := draft.add(piece):
                    yield Token(shown)
                if draft.is_repeating or len(draft.spans) == most:
                    break
    except Stopped:
        stopped = True
    if len(draft.spans) != most:
        draft.finish()
    notice = tr("The answer reached its length limit here. Ask about a part of it.") if count == _LONGEST else ""
    trace = Trace(prompt=prompt.transcript(completion.messages, completion.text))
    return Answer(draft.text, "model", notice=notice, stopped=stopped, trace=trace)


def outcome(events: Generator[Event, None, Answer]) -> Answer:
    """Return the answer, and show nothing of it while it is written."""
    while True:
        try:
            next(events)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
