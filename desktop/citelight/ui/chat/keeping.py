"""Rename, delete and export chats."""

from pathlib import Path
from typing import TYPE_CHECKING

from citelight.domain.library import Chat, Deleted
from citelight.storage import turns
from citelight.system.translation import tr
from citelight.ui.prompts import ask_name, save_as

if TYPE_CHECKING:
    from citelight.ui.window import Window


class Keeping:
    def __init__(self, window: "Window") -> None:
        self._window, self._library = window, window.app.library
        self._deleted: list[Deleted] = []

    def rename(self) -> None:
        if chats := self._chosen():
            ask_name(self._window, tr("Rename chat"), chats[0].title, lambda name: self._rename(chats[0], name))

    def delete(self) -> None:
        def deleted(rows: Deleted) -> None:
            self._deleted += [rows] if rows.chat else []
            self._window.sidebar.deleted.show()
            self._window.chat.open_chat(None)
            self._window.refresh()

        self._window.chat.stop()
        if chats := self._chosen():
            self._window.library.run(lambda: self._window.app.contents.delete_chat(chats[0].id), deleted)

    def undo(self) -> None:
        def restored(chat: int, collection: int) -> None:
            if collection == self._window.collection and not self._window.chat.is_answering:
                self._window.chat.open_chat(chat)
            self._window.refresh()

        if self._deleted:
            rows = self._deleted.pop()
            self._window.library.run(lambda: self._library.chats.restore(rows), lambda _: restored(*rows.chat[0][:2]))
        self._window.sidebar.deleted.hide()

    def export(self) -> None:
        kinds = {
            tr("Word document (*.docx)"): ".docx",
            tr("PDF document (*.pdf)"): ".pdf",
            tr("Markdown text (*.md)"): ".md",
        }
        if (chats := self._chosen()) and (path := save_as(self._window, tr("Export the chat"), chats[0].title, kinds)):
            self._window.library.run(lambda: self._export(chats[0], path), self._window.show_saved)

    def _export(self, chat: Chat, path: Path) -> Path:
        from citelight.app import table_export, transcript
        from citelight.ui.chat.printing import as_pdf

        pieces = transcript.of_chat(chat.title, ((t.question, t.answer) for t in turns.load(self._library, chat.id)))
        write = {".docx": transcript.as_docx, ".pdf": as_pdf, ".md": transcript.as_markdown}[path.suffix.lower()]
        table_export.save(self._library, path, write(pieces))
        return path

    def _rename(self, chat: Chat, name: str) -> None:
        self._window.library.run(lambda: self._library.chats.rename(chat.id, name), lambda _: self._window.refresh())

    def _chosen(self) -> list[Chat]:
        return [chat for chat in self._window.sidebar.all_chats if 0 < chat.id == self._window.chat.chat]
