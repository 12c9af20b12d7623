"""What the user can change in the library, with the questions that come first."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog

from citelight.api import samples
from citelight.reading.formats import READERS
from citelight.ui.widgets import confirm

if TYPE_CHECKING:
    from citelight.ui.window import Window

OWN_DOCUMENTS = "My documents"
_ORIGINALS_STAY = "The original files stay where they are."


class Editing:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._app = window.app
        self._library = window.app.library

    def add(self, paths: list[Path]) -> None:
        """To the collection in view. One's own documents are never mixed in with the samples."""
        collection = self._window.collection

        def add() -> int:
            collections = self._library.collections
            target = collection or 0
            if not any(other.id == target and other.name != samples.NAME for other in collections.all()):
                target = collections.find(OWN_DOCUMENTS) or collections.create(OWN_DOCUMENTS)
            self._app.add(target, paths)
            return target

        if paths:
            self._window.library.run(add, self._window.show_collection)

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in READERS)
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Add files", filter=f"Documents ({patterns});;All files (*)"
        )
        self.add([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Add a folder"):
            self.add([Path(name)])

    def create_collection(self) -> None:
        def create(name: str) -> None:
            self._window.library.run(lambda: self._library.collections.create(name), self._window.show_collection)

        self._ask_name("New collection", "", create)

    def rename_collection(self) -> None:
        for collection in self._window.sidebar.collections.selected()[:1]:
            self._rename(collection.id, collection.name)

    def _rename(self, collection: int, old: str) -> None:
        self._ask_name(
            "Rename collection",
            old,
            lambda name: self._change(lambda: self._library.collections.rename(collection, name)),
        )

    def delete_collection(self) -> None:
        if chosen := self._window.sidebar.collections.selected():
            detail = f"Its chats are deleted with it. {_ORIGINALS_STAY}"
            self._confirm(
                f"Delete “{chosen[0].name}”?", detail, "Delete", lambda: self._app.delete_collection(chosen[0].id)
            )

    def read_again(self) -> None:
        if files := self._window.sidebar.documents.selected():
            self._change(lambda: self._app.add(files[0].collection, [file.path for file in files]))

    def remove_documents(self) -> None:
        if files := self._window.sidebar.documents.selected():
            what = f"{len(files)} documents" if files[1:] else f"“{files[0].name}”"
            paths = [file.path for file in files]
            self._confirm(
                f"Remove {what}?", _ORIGINALS_STAY, "Remove", lambda: self._app.remove(files[0].collection, paths)
            )

    def delete_chat(self) -> None:
        if chats := self._window.sidebar.chats.selected():
            self._confirm(
                "Delete this chat?",
                f"{chats[0].title}\n\nYour right and wrong marks in it go too.",
                "Delete",
                lambda: self._library.chats.delete(chats[0].id),
            )

    def _confirm(self, question: str, detail: str, verb: str, change: Callable[[], object]) -> None:
        confirm(self._window, question, detail, verb, lambda: self._change(change))

    def _change(self, change: Callable[[], object]) -> None:
        self._window.library.run(change, lambda _: self._window.refresh())

    def _ask_name(self, title: str, name: str, chosen: Callable[[str], object]) -> None:
        dialog = QInputDialog(self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.setLabelText("Name")
        dialog.setTextValue(name)
        dialog.textValueSelected.connect(chosen)
        dialog.resize(360, dialog.sizeHint().height())
        dialog.open()
