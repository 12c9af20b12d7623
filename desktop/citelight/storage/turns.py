"""Save and load the turns of a chat."""

import functools
import json
from typing import TYPE_CHECKING, Any

from citelight.domain.answer import Answer
from citelight.domain.turns import Turn
from citelight.storage.library import Library

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@functools.cache
def _as_json() -> "TypeAdapter[Answer]":
    from pydantic import TypeAdapter

    return TypeAdapter(Answer)


def save(library: Library, collection: int, chat: int | None, question: str, answer: Answer) -> Turn | None:
    """Add a turn to a chat, or to a new one. Return None if the chat or its collection was deleted meanwhile."""
    saved = library.chats.save(collection, chat, question, _as_json().dump_json(answer).decode())
    if saved is None:
        return None
    chat, turn = saved
    return Turn(turn, chat, question, answer)


def replaced(library: Library, turn: Turn, answer: Answer) -> Turn:
    """Save another answer in the place of a turn's own, and return the changed turn."""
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
    """Give each sentence a verdict, since a chat of format 1 says only whether it was supported."""
    for sentence in (sentence for sentence in answer.get("sentences", ()) if "verdict" not in sentence):
        citations = sentence.get("citations", ())
        if not sentence["supported"]:
            sentence["verdict"] = "unsupported"
        elif sentence.get("calculation") or any(quote.get("rows") for quote in citations):
            sentence["verdict"] = "calculated"
        else:
            sentence["verdict"] = "supported" if citations else "no_claim"
    return answer
