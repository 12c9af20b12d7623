"""Stream what the model writes, and then cite and check each sentence."""

from collections.abc import Callable, Generator

from citelight.answering.answer import Answer, Event, Token, Trace
from citelight.answering.citing import Citer
from citelight.generation import prompt
from citelight.generation.draft import Draft
from citelight.models.completion import Completion
from citelight.process import Stopped
from citelight.translation import tr

_LONGEST = 400
"""Tokens of an answer."""


def write(
    completion: Completion, language: str, citer_for: Callable[[str], Citer], *, lead: str = "", opening: str = ""
) -> Generator[Event, None, Answer]:
    """Continue after the lead. `opening` is the start of the answer, where code has settled that.

    The check may ask the model, so it waits until the writing is done.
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
                if draft.is_repeating:
                    break
    except Stopped:
        stopped = True
    draft.finish()
    sentences = draft.cited(citer_for(draft.text))
    notice = tr("The answer reached its length limit here. Ask about a part of it.") if count == _LONGEST else ""
    trace = Trace(prompt=prompt.transcript(completion.messages, completion.text))
    return Answer(draft.text, "model", sentences, notice=notice, stopped=stopped, trace=trace)
