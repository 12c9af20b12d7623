"""Load, save, rename, restore and export chats."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from citelight.app.saving import save_bytes
from citelight.domain.answer import Answer
from citelight.domain.library import Chat, Deleted
from citelight.domain.turns import Turn
from citelight.storage import turns
from citelight.storage.library import Library

if TYPE_CHECKING:
    from citelight.app.transcript import Piece


class RestoredChat(NamedTuple):
    chat: int
    collection: int


class Chats:
    def __init__(self, library: Library) -> None:
        self._library = library

    def turns(self, chat: int) -> list[Turn]:
        return turns.load(self._library, chat)

    def save(self, collection: int, chat: int | None, question: str, answer: Answer) -> Turn | None:
        """Add a turn to a chat, or to a new one. Return None if the chat or its collection was deleted meanwhile."""
        return turns.save(self._library, collection, chat, question, answer)

    def replace_answer(self, turn: Turn, answer: Answer) -> Turn:
        return turns.replaced(self._library, turn, answer)

    def mark(self, turn: int, is_right: bool | None) -> None:
        """Record that the user holds an answer to be right or wrong. None takes the mark away."""
        self._library.chats.mark(turn, is_right)

    def rename(self, chat: int, title: str) -> None:
        self._library.chats.rename(chat, title)

    def restore(self, deleted: Deleted) -> RestoredChat:
        """Undo `Contents.delete_chat`."""
        self._library.chats.restore(deleted)
        chat, collection, _title = deleted.chat[0]
        return RestoredChat(chat, collection)

    def export(self, chat: Chat, path: Path, as_pdf: "Callable[[list[Piece]], bytes]") -> None:
        """Save a chat in the format that the path's suffix names. The caller typesets a PDF, since that takes Qt."""
        from citelight.app import transcript

        pieces = transcript.of_chat(chat.title, ((turn.question, turn.answer) for turn in self.turns(chat.id)))
        write = {".docx": transcript.as_docx, ".pdf": as_pdf, ".md": transcript.as_markdown}[path.suffix.lower()]
        save_bytes(self._library, path, write(pieces))
