"""Follow the indexing that goes on in the background, and say in the status bar how it stands."""

from PySide6.QtCore import QObject, QTimer, Signal

from citelight.app.facade import Citelight
from citelight.domain.events import Progress
from citelight.domain.library import Overview
from citelight.system.errors import CitelightError
from citelight.system.translation import tr
from citelight.ui.status_bar import StatusBar
from citelight.ui.worker import Worker, explain, report_if_unexpected

_REFRESH_MILLISECONDS = 400


class IndexingMonitor(QObject):
    refresh_wanted = Signal()

    def __init__(self, app: Citelight, worker: Worker, status: StatusBar) -> None:
        super().__init__(status)
        self._app, self._worker, self._status = app, worker, status
        self._is_indexing = self._has_reported = False
        self._summary = self._failure = ""
        self._files = 0
        self._refresh_timer = QTimer(self, singleShot=True)
        self._refresh_timer.timeout.connect(self.refresh_wanted)

    def report(self, news: Progress | Exception | None) -> None:
        """Take a step of indexing, its failure, or None at its end. Any thread may call this."""
        self._worker.post(self._show, news)

    def follow(self, overview: Overview) -> None:
        self._summary, self._files = overview.summary, len(overview.files)
        self.show_if_idle()

    def toggle_pause(self) -> None:
        self._app.pause_indexing(not self._app.is_indexing_paused)
        self._is_indexing = False
        self.refresh_wanted.emit()

    def show_if_idle(self) -> None:
        if not self._is_indexing:
            self._status.show_idle(self._failure or self._summary, is_paused=self._app.is_indexing_paused)

    def close_down(self) -> None:
        self._refresh_timer.stop()

    def _show(self, news: Progress | Exception | None) -> None:
        if self._app.is_indexing_paused and isinstance(news, Progress):
            news = None
        self._is_indexing = isinstance(news, Progress)
        if isinstance(news, Exception) and not self._has_reported:
            self._has_reported = not isinstance(news, CitelightError)  # it may fail alike at every change
            report_if_unexpected(news)
        self._failure = tr("Reading has stopped. {reason}", reason=explain(news)) if isinstance(news, Exception) else ""
        if isinstance(news, Progress):
            self._status.show_progress(news)
            if not self._refresh_timer.isActive():
                self._refresh_timer.start(_REFRESH_MILLISECONDS + self._files // 10)
        else:
            self.refresh_wanted.emit()
