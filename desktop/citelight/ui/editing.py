"""What the user can change in the library, with the questions that come first."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtWidgets

from citelight.app import samples
from citelight.domain.files import File
from citelight.indexing.linking import lost_folder
from citelight.readers.file_types import READERS
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr, trn
from citelight.ui.prompts import ask_name, confirm, message

if TYPE_CHECKING:
    from citelight.ui.window import Window

OWN_DOCUMENTS = tr("My documents")
_ORIGINALS_STAY = tr("The original files stay where they are.")


class Editing:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._app = window.app
        self._library = window.app.library
        self.just_added: set[str] = set()
        """The last file, if it was added by itself."""
        self._may_ask_password = False

    def add(self, paths: list[Path]) -> None:
        """To the collection in view. One's own documents are never mixed in with the samples."""
        collection = self._window.collection

        def add() -> int:
            collections = self._library.collections
            target = collection or 0
            if not any(other.id == target and other.name != samples.NAME for other in collections.all()):
                target = collections.find(OWN_DOCUMENTS) or collections.create(OWN_DOCUMENTS)
            listed = self._app.contents.add(target, paths, dropped=True)
            self.just_added, self._may_ask_password = set(map(str, listed)) if len(listed) == 1 else set(), True
            return target

        if paths:
            self._window.library.run(add, self._window.show_collection)

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in READERS)
        names, _ = QtWidgets.QFileDialog.getOpenFileNames(
            self._window, tr("Add files"), filter=tr("Documents ({patterns});;All files (*)", patterns=patterns)
        )
        self.add([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QtWidgets.QFileDialog.getExistingDirectory(self._window, tr("Add a folder")):
            self.add([Path(name)])

    def create_collection(self) -> None:
        def create(name: str) -> None:
            self._window.library.run(lambda: self._library.collections.create(name), self._window.show_collection)

        ask_name(self._window, tr("New collection"), "", create)

    def rename_collection(self) -> None:
        for collection in self._window.sidebar.collections.selected()[:1]:
            self._rename(collection.id, collection.name)

    def _rename(self, collection: int, old: str) -> None:
        ask_name(
            self._window,
            tr("Rename collection"),
            old,
            lambda name: self._change(lambda: self._library.collections.rename(collection, name)),
        )

    def delete_collection(self) -> None:
        if chosen := self._window.sidebar.collections.selected():
            detail = tr("Its chats are deleted with it. {originals_stay}", originals_stay=_ORIGINALS_STAY)
            self._confirm(
                tr("Delete “{name}”?", name=chosen[0].name),
                detail,
                tr("Delete"),
                lambda: self._app.contents.delete_collection(chosen[0].id),
            )

    def read_again(self) -> None:
        self.retry(self._window.selected_files())

    def retry(self, files: list[File]) -> None:
        if files:
            self._change(lambda: self._app.contents.read_again(files))

    def ask_for_passwords(self, troubled: list[File]) -> None:
        """At once for a file that was added by itself. Among many, each waits to be clicked."""
        for file in troubled if self._may_ask_password else ():
            if file.is_locked and file.location in self.just_added:
                self._may_ask_password = False
                self.unlock(file.path)

    def unlock(self, path: Path) -> None:
        from citelight.ui.password import PasswordDialog

        window, collection = self._window, self._window.collection or 0
        dialog = PasswordDialog(
            window, printable(path.name), window.library, lambda text: self._app.contents.unlock(collection, path, text)
        )
        dialog.accepted.connect(window.refresh)
        dialog.accepted.connect(window.source.show_again)
        dialog.open()

    def relink(self) -> None:
        def choose(old: Path) -> None:
            if new := QtWidgets.QFileDialog.getExistingDirectory(
                self._window, tr("Where is “{name}” now?", name=printable(old.name))
            ):
                self._change(lambda: self._app.contents.relink(files[0].collection, old, Path(new)))

        if files := self._window.selected_files():
            self._window.library.run(lambda: lost_folder(self._library, files[0]), choose)

    def remove_documents(self) -> None:
        if files := self._window.selected_files():
            paths = [file.path for file in files]
            self._window.library.run(
                lambda: self._app.contents.chats_quoting(files[0].collection, paths),
                lambda chats: self._remove(files, len(chats)),
            )

    def _remove(self, files: list[File], chats: int) -> None:
        question = trn("Remove {n:,} document?", "Remove {n:,} documents?", len(files))
        question = question if files[1:] else tr("Remove “{name}”?", name=files[0].name)
        erased = trn(
            "What Citelight has read of it is erased.", "What Citelight has read of them is erased.", len(files)
        )
        detail = f"{erased} {_ORIGINALS_STAY}"
        if any(file.path.parent.parent == self._library.copies.folder for file in files[:1000]):
            detail += " " + tr("A copy that Citelight made of a temporary file is deleted.")
        with_chats = QtWidgets.QCheckBox(
            trn(
                "Also delete the chat with quotes from there", "Also delete the {n} chats with quotes from there", chats
            )
        )

        def remove() -> None:
            paths, is_ticked = [file.path for file in files], with_chats.isChecked()
            self._change(lambda: self._app.contents.remove(files[0].collection, paths, with_chats=is_ticked))

        confirm(self._window, question, detail, tr("Remove"), remove, with_chats if chats else None)

    def move_documents(self) -> None:
        from citelight.ui.dialog import ChoiceDialog

        def move(number: int) -> None:
            self._window.loading.run(lambda: self._app.move(files, others[number].id), lambda _: self._window.refresh())

        files = self._window.selected_files()
        others = [other for other in self._window.sidebar.collections.items if other.id != self._window.collection]
        if files and others:
            question = trn("Move {n:,} document to", "Move {n:,} documents to", len(files))
            ChoiceDialog(self._window, question, [other.name for other in others], tr("Move"), move).open()
        elif files:
            message(self._window, tr("There is no other collection."), tr("Make one with New collection first.")).open()

    def show_in_folder(self) -> None:
        from citelight.ui.outside import reveal

        try:
            for file in self._window.selected_files()[:1]:
                reveal(file.path)
        except CitelightError as error:
            message(self._window, str(error)).open()

    def _confirm(self, question: str, detail: str, verb: str, change: Callable[[], object]) -> None:
        confirm(self._window, question, detail, verb, lambda: self._change(change))

    def _change(self, change: Callable[[], object]) -> None:
        self._window.library.run(change, lambda _: self._window.refresh())
