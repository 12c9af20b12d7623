"""Back up and restore the library."""

from datetime import date
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QObject, Signal

from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.actions.context import Context
from citelight.ui.dialogs.standard import confirm, save_as

_SUFFIX = ".citelight"


def choose_backup(parent: QtWidgets.QWidget | None) -> Path | None:
    name, _ = QtWidgets.QFileDialog.getOpenFileName(
        parent, tr("Restore a backup"), filter=tr("Citelight backup (*.citelight)")
    )
    return Path(name) if name else None


class BackupActions(QObject):
    unpacked = Signal()
    """A backup is ready to be restored, for which the library must be closed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.parent)
        self._context, self._app, self._parent = context, context.app, context.parent
        self.is_restoring = False
        """Whether the library is to be replaced once it is closed."""

    def back_up(self) -> None:
        kinds = {tr("Citelight backup (*.citelight)"): _SUFFIX}
        if path := save_as(self._parent, tr("Back up the library"), tr("Library {today}", today=date.today()), kinds):
            self._context.status.show_idle(tr("Backing up…"))
            self._context.slow_worker.run(
                lambda: self._app.backups.write(path),
                lambda _: self._context.show_saved(path),
            )

    def restore(self) -> None:
        if path := choose_backup(self._parent):
            confirm(
                self._parent,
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
        def finish(_: None) -> None:
            self.is_restoring = True
            self.unpacked.emit()

        self._context.status.show_idle(tr("Checking the backup…"))
        self._context.slow_worker.run(lambda: self._app.backups.unpack(path), finish)
