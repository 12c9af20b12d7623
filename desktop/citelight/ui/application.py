"""The Qt application, with the name and icon by which the desktop knows Citelight."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from citelight.system.paths import resources

APP_ID = "org.citelight.Citelight"


class Application(QApplication):
    """Gathers the files of "Open with", which macOS passes as one event each, even before there is a window."""

    def __init__(self) -> None:
        self._opened: list[Path] = []
        self._take: Callable[[list[Path]], object] | None = None
        # macOS sends the command line's words as such events too, and Qt drops those that it was told of.
        super().__init__(sys.argv if sys.platform == "darwin" else ["citelight"])
        self.setApplicationName("Citelight")
        self.setDesktopFileName(APP_ID)
        self.setWindowIcon(QIcon(str(resources() / "icons" / "citelight.svg")))

    def hand_files_to(self, take: Callable[[list[Path]], object] | None) -> None:
        self._take = take
        self._hand_over()

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        self._opened.append(Path(event.file()))
        QTimer.singleShot(0, self._hand_over)
        return True

    def _hand_over(self) -> None:
        if self._take and self._opened:
            paths, self._opened = self._opened, []
            self._take(paths)
