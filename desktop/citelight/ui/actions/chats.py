"""Rename, delete and export chats."""

from pathlib import Path

from citelight.app.chats import RestoredChat
from citelight.domain.library import Chat, Deleted
from citelight.system.translation import tr
from citelight.ui.actions.context import Context
from citelight.ui.dialogs.standard import ask_name, save_as


class ChatActions:
    def __init__(self, context: Context) -> None:
        self._context, self._app, self._parent = context, context.app, context.parent
        self._chat = context.chat
        self._deleted: list[Deleted] = []

    def rename(self) -> None:
        if chats := self._chosen():
            ask_name(self._parent, tr("Rename chat"), chats[0].title, lambda name: self._rename(chats[0], name))

    def delete(self) -> None:
        def deleted(rows: Deleted) -> None:
            if rows.chat:
                self._deleted.append(rows)
            self._context.sidebar.deleted.show()
            self._chat.open_chat(None)
            self._context.presenter.refresh()

        self._chat.stop()
        if chats := self._chosen():
            self._context.worker.run(lambda: self._app.contents.delete_chat(chats[0].id), deleted)

    def undo(self) -> None:
        def show(restored: RestoredChat) -> None:
            if restored.collection == self._context.presenter.collection and not self._chat.is_answering:
                self._chat.open_chat(restored.chat)
            self._context.presenter.refresh()

        if self._deleted:
            rows = self._deleted.pop()
            self._context.worker.run(lambda: self._app.chats.restore(rows), show)
        self._context.sidebar.deleted.hide()

    def export(self) -> None:
        kinds = {
            tr("Word document (*.docx)"): ".docx",
            tr("PDF document (*.pdf)"): ".pdf",
            tr("Markdown text (*.md)"): ".md",
        }
        if (chats := self._chosen()) and (path := save_as(self._parent, tr("Export the chat"), chats[0].title, kinds)):
            self._context.worker.run(lambda: self._export(chats[0], path), self._context.show_saved)

    def _export(self, chat: Chat, path: Path) -> Path:
        from citelight.ui.pdf_export import as_pdf

        self._app.chats.export(chat, path, as_pdf)
        return path

    def _rename(self, chat: Chat, name: str) -> None:
        self._context.change(lambda: self._app.chats.rename(chat.id, name))

    def _chosen(self) -> list[Chat]:
        """Return the open chat in a list, which is empty if that chat has not been saved."""
        return [chat for chat in self._context.sidebar.all_chats if 0 < chat.id == self._chat.chat]
