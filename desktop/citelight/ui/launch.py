"""Start the window."""

import signal
from contextlib import closing
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from citelight import folders
from citelight.api.app import Citelight
from citelight.errors import CitelightError
from citelight.ui import theme
from citelight.ui.widgets import message
from citelight.ui.window import Window


def run(paths: list[Path]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would never run inside Qt's loop
    application = QApplication(["citelight"])
    application.setApplicationName("Citelight")
    application.setWindowIcon(QIcon(str(folders.resources() / "icons" / "citelight.svg")))
    theme.follow_system(application)
    try:
        app = Citelight()
    except CitelightError as error:
        message(None, str(error)).exec()
        raise
    with closing(app):
        window = Window(app)
        window.show()
        window.edit.add(paths)
        return application.exec()
