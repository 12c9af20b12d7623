"""Save and load the turns of a chat."""

import functools
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from citelight.domain.answer import Answer
from citelight.domain.request import Check, Reply
from citelight.storage.library import Library

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(frozen=True)
class Turn:
    id: int
    chat: int
    question: str
    answer: Answer
    is_right: bool | None = None


@functools.cache
def _as_json() -> "TypeAdapter[Answer]":
    from pydantic import TypeAdapter

    return TypeAdapter(Answer)


def save(library: Library, collection: int, chat: int | None, question: str, answer: Answer) -> Turn | None:
    """None if the chat or its collection was deleted meanwhile."""
    saved = library.chats.save(collection, chat, question, _as_json().dump_json(answer).decode())
    return Turn(saved[1], saved[0], question, answer) if saved else None


def replaced(library: Library, turn: Turn, answer: Answer) -> Turn:
    library.chats.replace(turn.id, _as_json().dump_json(answer).decode())
    return Turn(turn.id, turn.chat, turn.question, answer)


def load(library: Library, chat: int) -> list[Turn]:
    return [
        Turn(
            turn.id, chat, turn.question, _as_json().validate_python(_upgraded(json.loads(turn.answer))), turn.is_right
        )
        for turn in library.chats.turns(chat)
    ]


def _upgraded(answer: dict[str, Any]) -> dict[str, Any]:
    """Format 1 says of a sentence only whether it was supported."""
    for sentence in (sentence for sentence in answer.get("sentences", ()) if "verdict" not in sentence):
        citations = sentence.get("citations", ())
        if not sentence["supported"]:
            sentence["verdict"] = "unsupported"
        elif sentence.get("calculation") or any(quote.get("rows") for quote in citations):
            sentence["verdict"] = "calculated"
        else:
            sentence["verdict"] = "supported" if citations else "no_claim"
    return answer


def history(turns: list[Turn]) -> tuple[str, ...]:
    return tuple(
        text
        for turn in _about_documents(turns)
        for text in (turn.question, turn.answer.text if turn.answer.found else "")
    )


def last_answer(turns: list[Turn]) -> Answer | None:
    """Return the one that "shorter" or "why?" would mean."""
    return next((turn.answer for turn in reversed(_about_documents(turns)) if turn.answer.found), None)


def _about_documents(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if not isinstance(turn.answer.request, Reply | Check)]
