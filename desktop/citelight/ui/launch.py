"""Start the window."""

import signal
import time
from contextlib import closing
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from citelight import folders
from citelight.api.app import Citelight
from citelight.errors import CitelightError
from citelight.library.store import BusyError
from citelight.processor import give_memory_back
from citelight.ui import theme
from citelight.ui.widgets import message
from citelight.ui.window import Window

_PATIENCE_SECONDS = 10


def run(paths: list[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would never run inside Qt's loop
    give_memory_back()
    application = QApplication(["citelight"])
    application.setApplicationName("Citelight")
    application.setWindowIcon(QIcon(str(folders.resources() / "icons" / "citelight.svg")))
    theme.follow_system(application)
    try:
        app = _open_or_hand_over(paths)
    except CitelightError as error:
        message(None, str(error)).exec()
        raise
    if app is None:
        return 0
    with closing(app):
        window = Window(app)
        window.show()
        window.edit.add(paths)
        return application.exec()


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
