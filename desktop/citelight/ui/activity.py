"""Follow the reading that goes on in the background, and say how it stands."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from citelight.domain.events import Progress
from citelight.system.errors import CitelightError
from citelight.system.translation import tr
from citelight.ui.worker import explain, report_if_unexpected

if TYPE_CHECKING:
    from citelight.ui.window import Window

_REFRESH_MILLISECONDS = 400


class Activity:
    def __init__(self, window: "Window") -> None:
        self.summary = ""
        """What the status bar says while nothing is being read."""
        self._window, self._background = window, window.app.background
        self._is_indexing = self._has_reported = False
        self._trouble = ""
        self._refreshing = QTimer(window, singleShot=True)
        self._refreshing.timeout.connect(window.refresh)
        window.closed.connect(self._refreshing.stop)

    def report(self, news: Progress | Exception | None) -> None:
        """From any thread."""
        self._window.library.post(self._show, news)

    def toggle_pause(self) -> None:
        self._background.pause(not self._background.is_paused)
        self._is_indexing = False
        self._window.refresh()

    def show_if_idle(self) -> None:
        if not self._is_indexing:
            self._window.status.show_idle(self._trouble or self.summary, is_paused=self._background.is_paused)

    def _show(self, news: Progress | Exception | None) -> None:
        news = None if self._background.is_paused and isinstance(news, Progress) else news
        self._is_indexing = isinstance(news, Progress)
        if isinstance(news, Exception) and not self._has_reported:
            self._has_reported = not isinstance(news, CitelightError)  # it may fail alike at every change
            report_if_unexpected(news)
        self._trouble = tr("Reading has stopped. {reason}", reason=explain(news)) if isinstance(news, Exception) else ""
        if isinstance(news, Progress):
            self._window.status.show_progress(news)
            if not self._refreshing.isActive():
                self._refreshing.start(_REFRESH_MILLISECONDS + len(self._window.sidebar.files) // 10)
        else:
            self._window.refresh()
