"""Start the window."""

import signal
import sys
import time
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import Qt

from citelight.app import backups
from citelight.app.facade import Citelight
from citelight.system import paths
from citelight.system.errors import BusyError, CitelightError, DamagedError
from citelight.system.processor import give_memory_back
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.actions.backups import choose_backup
from citelight.ui.application import Application
from citelight.ui.dialogs.standard import message
from citelight.ui.window import Window

_PATIENCE_SECONDS = 10


def run(files: list[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would never run inside Qt's loop
    give_memory_back()
    application = Application()
    theme.follow_system(application)
    while app := _open_or_say_why(files):
        with closing(app):
            window = Window(app)
            sys.excepthook = window.tell_of_exception
            window.show()
            window.edit.add(files)
            application.hand_files_to(window.open_paths)
            status = application.exec()
            application.hand_files_to(None)
        sys.excepthook = sys.__excepthook__
        if not window.backups.is_restoring:
            return status
        window.deleteLater()
        files = []
        _restore()
    return 0


def _restore(path: Path | None = None) -> None:
    """Restore a backup or, given no path, the one that the window has unpacked. A failure is shown."""
    try:
        backups.restore(path)
    except CitelightError as error:
        message(None, str(error)).exec()


def _open_or_say_why(files: list[Path]) -> Citelight | None:
    while True:
        try:
            return _open_or_hand_over(files)
        except CitelightError as error:
            if not (_wants_to_restore(error) and (path := choose_backup(None))):
                raise
            _restore(path)


def _wants_to_restore(error: CitelightError) -> bool:
    box = message(None, str(error))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    if isinstance(error, DamagedError):
        box.addButton(tr("Restore a backup…"), box.ButtonRole.YesRole)
        box.addButton(tr("Quit"), box.ButtonRole.RejectRole)
    box.exec()
    return box.buttonRole(box.clickedButton()) == box.ButtonRole.YesRole


def _open_or_hand_over(files: list[Path]) -> Citelight | None:
    """Open the library, or hand the files to the window that has it and return None.

    That window may be just opening or closing, so both are tried for a while.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return Citelight()
        except BusyError:
            from citelight.ui import single_instance

            if single_instance.send(paths.home(), files):
                return None
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
