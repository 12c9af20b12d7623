"""Add, move and remove documents and collections, after the questions that come first."""

from collections.abc import Callable
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QObject, Signal

from citelight.domain.files import File
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr, trn
from citelight.ui.actions.context import Context
from citelight.ui.dialogs.standard import ask_name, confirm, message

_ORIGINALS_STAY = tr("The original files stay where they are.")


class LibraryActions(QObject):
    unlocked = Signal()
    """A file was opened with its password."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.parent)
        self._context, self._app, self._parent = context, context.app, context.parent
        self.just_added: set[str] = set()
        """This holds the last file, if it was added by itself."""
        self._may_ask_password = False

    def add(self, paths: list[Path]) -> None:
        """Add files and folders to the collection in view. One's own documents are never mixed in with the samples."""
        in_view = self._context.presenter.collection

        def add() -> int:
            target = self._app.collections.for_own_documents(in_view)
            listed = self._app.contents.add(target, paths, dropped=True)
            self.just_added = set(map(str, listed)) if len(listed) == 1 else set()
            self._may_ask_password = True
            return target

        if paths:
            self._context.worker.run(add, self._context.presenter.show_collection)

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in self._app.contents.readable_suffixes())
        names, _ = QtWidgets.QFileDialog.getOpenFileNames(
            self._parent, tr("Add files"), filter=tr("Documents ({patterns});;All files (*)", patterns=patterns)
        )
        self.add([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QtWidgets.QFileDialog.getExistingDirectory(self._parent, tr("Add a folder")):
            self.add([Path(name)])

    def create_collection(self) -> None:
        def create(name: str) -> None:
            self._context.worker.run(
                lambda: self._app.collections.create(name), self._context.presenter.show_collection
            )

        ask_name(self._parent, tr("New collection"), "", create)

    def rename_collection(self) -> None:
        for collection in self._context.sidebar.collections.selected()[:1]:
            self._rename(collection.id, collection.name)

    def _rename(self, collection: int, old: str) -> None:
        ask_name(
            self._parent,
            tr("Rename collection"),
            old,
            lambda name: self._context.change(lambda: self._app.collections.rename(collection, name)),
        )

    def delete_collection(self) -> None:
        if chosen := self._context.sidebar.collections.selected():
            detail = tr("Its chats are deleted with it. {originals_stay}", originals_stay=_ORIGINALS_STAY)
            self._confirm(
                tr("Delete “{name}”?", name=chosen[0].name),
                detail,
                tr("Delete"),
                lambda: self._app.contents.delete_collection(chosen[0].id),
            )

    def read_again(self) -> None:
        self.retry(self._context.selected_files())

    def retry(self, files: list[File]) -> None:
        if files:
            self._context.change(lambda: self._app.contents.read_again(files))

    def ask_for_passwords(self, problem_files: list[File]) -> None:
        """Ask at once for the password of a file that was added by itself. Among many, each waits to be clicked."""
        for file in problem_files if self._may_ask_password else ():
            if file.is_locked and file.location in self.just_added:
                self._may_ask_password = False
                self.unlock(file.path)

    def unlock(self, path: Path) -> None:
        from citelight.ui.dialogs.password import PasswordDialog

        collection = self._context.presenter.collection or 0

        def unlock(password: str) -> None:
            self._app.contents.unlock(collection, path, password)

        dialog = PasswordDialog(self._parent, printable(path.name), self._context.worker, unlock)
        dialog.accepted.connect(self._context.presenter.refresh)
        dialog.accepted.connect(self.unlocked)
        dialog.open()

    def relink(self) -> None:
        def choose(old: Path) -> None:
            if new := QtWidgets.QFileDialog.getExistingDirectory(
                self._parent, tr("Where is “{name}” now?", name=printable(old.name))
            ):
                self._context.change(lambda: self._app.contents.relink(files[0].collection, old, Path(new)))

        if files := self._context.selected_files():
            self._context.worker.run(lambda: self._app.contents.lost_folder(files[0]), choose)

    def remove_documents(self) -> None:
        if files := self._context.selected_files():
            paths = [file.path for file in files]
            self._context.worker.run(
                lambda: self._app.contents.chats_quoting(files[0].collection, paths),
                lambda chats: self._remove(files, len(chats)),
            )

    def _remove(self, files: list[File], chats: int) -> None:
        question = trn("Remove {n:,} document?", "Remove {n:,} documents?", len(files))
        if len(files) == 1:
            question = tr("Remove “{name}”?", name=files[0].name)
        erased = trn(
            "What Citelight has read of it is erased.", "What Citelight has read of them is erased.", len(files)
        )
        detail = f"{erased} {_ORIGINALS_STAY}"
        if any(map(self._app.contents.is_own_copy, files[:1000])):
            detail += " " + tr("A copy that Citelight made of a temporary file is deleted.")
        with_chats = QtWidgets.QCheckBox(
            trn(
                "Also delete the chat with quotes from there", "Also delete the {n} chats with quotes from there", chats
            )
        )

        def remove() -> None:
            paths, is_ticked = [file.path for file in files], with_chats.isChecked()
            self._context.change(lambda: self._app.contents.remove(files[0].collection, paths, with_chats=is_ticked))

        confirm(self._parent, question, detail, tr("Remove"), remove, with_chats if chats else None)

    def move_documents(self) -> None:
        from citelight.ui.dialogs.base import ChoiceDialog

        def move(number: int) -> None:
            self._context.slow_worker.run(
                lambda: self._app.move(files, others[number].id), lambda _: self._context.presenter.refresh()
            )

        files = self._context.selected_files()
        others = [
            other for other in self._context.sidebar.collections.items if other.id != self._context.presenter.collection
        ]
        if files and others:
            question = trn("Move {n:,} document to", "Move {n:,} documents to", len(files))
            ChoiceDialog(self._parent, question, [other.name for other in others], tr("Move"), move).open()
        elif files:
            message(self._parent, tr("There is no other collection."), tr("Make one with New collection first.")).open()

    def show_in_folder(self) -> None:
        from citelight.ui.desktop_services import reveal

        try:
            for file in self._context.selected_files()[:1]:
                reveal(file.path)
        except CitelightError as error:
            message(self._parent, str(error)).open()

    def _confirm(self, question: str, detail: str, verb: str, change: Callable[[], object]) -> None:
        confirm(self._parent, question, detail, verb, lambda: self._context.change(change))
