"""Start the window."""

import signal
import sys
import time
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import Qt

from citelight.app.facade import Citelight
from citelight.system import paths as folders
from citelight.system.errors import BusyError, CitelightError, DamagedError
from citelight.system.processor import give_memory_back
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.application import Application
from citelight.ui.backups import choose_backup
from citelight.ui.prompts import message
from citelight.ui.window import Window

_PATIENCE_SECONDS = 10


def run(paths: list[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would never run inside Qt's loop
    give_memory_back()
    application = Application()
    theme.follow_system(application)
    while app := _open_or_say_why(paths):
        with closing(app):
            window = Window(app)
            sys.excepthook = window.tell_of_exception
            window.show()
            window.edit.add(paths)
            application.hand_files_to(window.take)
            status = application.exec()
            application.hand_files_to(None)
        sys.excepthook = sys.__excepthook__
        if not window.backups.is_restoring:
            return status
        window.deleteLater()
        paths = []
        _restore()
    return 0


def _restore(path: Path | None = None) -> None:
    """With no path, what the window has unpacked."""
    from citelight.storage import backup

    try:
        if path:
            backup.unpack(folders.home(), path)
        backup.restore(folders.home())
    except CitelightError as error:
        message(None, str(error)).exec()


def _open_or_say_why(paths: list[Path]) -> Citelight | None:
    while True:
        try:
            return _open_or_hand_over(paths)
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


def _open_or_hand_over(paths: list[Path]) -> Citelight | None:
    """The window that has the library may be just opening or closing, so both are tried for a while."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return Citelight()
        except BusyError:
            from citelight.ui import handover

            if handover.send(folders.home(), paths):
                return None
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
