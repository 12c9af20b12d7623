"""Back up and restore the library."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtWidgets

from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.prompts import confirm, save_as

if TYPE_CHECKING:
    from citelight.ui.window import Window

_SUFFIX = ".citelight"


def choose_backup(parent: QtWidgets.QWidget | None) -> Path | None:
    name, _ = QtWidgets.QFileDialog.getOpenFileName(
        parent, tr("Restore a backup"), filter=tr("Citelight backup (*.citelight)")
    )
    return Path(name) if name else None


class Backups:
    def __init__(self, window: "Window") -> None:
        self._window, self._library = window, window.app.library
        self.is_restoring = False
        """The window has closed so that the library can be replaced."""

    def back_up(self) -> None:
        from citelight.app import table_export
        from citelight.storage import backup

        kinds = {tr("Citelight backup (*.citelight)"): _SUFFIX}
        if path := save_as(self._window, tr("Back up the library"), tr("Library {today}", today=date.today()), kinds):
            self._window.status.show_idle(tr("Backing up…"))
            self._window.loading.run(
                lambda: table_export.save_with(self._library, path, lambda draft: backup.write(self._library, draft)),
                lambda _: self._window.show_saved(path),
            )

    def restore(self) -> None:
        if path := choose_backup(self._window):
            confirm(
                self._window,
                tr("Replace your library with “{name}”?", name=printable(path.name)),
                tr(
                    "Your present collections and chats, and Citelight's copies of temporary "
                    "files such as attachments, "
                    "give way to those in the backup. Back up first to keep them. Your original files are not touched."
                ),
                tr("Replace"),
                lambda: self._unpack(path),
            )

    def _unpack(self, path: Path) -> None:
        from citelight.storage import backup

        def close(_: None) -> None:
            self.is_restoring = True
            self._window.close()

        self._window.status.show_idle(tr("Checking the backup…"))
        self._window.loading.run(lambda: backup.unpack(self._library.home, path), close)
