"""Describe a turn of a chat, and what a follow-up question takes from the turns before it."""

from dataclasses import dataclass

from citelight.domain.answer import Answer
from citelight.domain.request import Check, Reply


@dataclass(frozen=True)
class Turn:
    id: int
    chat: int
    question: str
    answer: Answer
    is_right: bool | None = None


def history(turns: list[Turn]) -> tuple[str, ...]:
    """Return each question about the documents, followed by its answer or, if none was found, by an empty text."""
    return tuple(
        text
        for turn in _about_documents(turns)
        for text in (turn.question, turn.answer.text if turn.answer.found else "")
    )


def last_answer(turns: list[Turn]) -> Answer | None:
    """Return the answer that a follow-up such as "shorter" or "why?" would mean."""
    return next((turn.answer for turn in reversed(_about_documents(turns)) if turn.answer.found), None)


def _about_documents(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if not isinstance(turn.answer.request, Reply | Check)]
