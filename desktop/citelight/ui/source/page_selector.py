"""Select words on pages by dragging over them."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from citelight.app.page_selection import NOTHING, Point, Selection
from citelight.app.viewer import PagePlace
from citelight.ui.source.page_view import PageView
from citelight.ui.worker import Worker


class PageSelector(QObject):
    def __init__(self, view: PageView, worker: Worker, select: Callable[[PagePlace, Point, Point], Selection]) -> None:
        super().__init__(view)
        self._view, self._worker, self._select = view, worker, select
        self._pressed = QPointF()
        self._first = Point(1, 0, 0)
        self._wanted: tuple[PagePlace, Point, Point] | None = None
        self._is_asking = False
        view.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        view.viewport().installEventFilter(self)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.SelectAll):
            self._want(Point(self._view.page, 0, 0), Point(self._view.page, 1, 1))
        elif isinstance(event, QMouseEvent) and watched is not self._view and self._view.place:
            self._follow(event)
        return False

    def _follow(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        point = self._view.point_at(event.position())
        if event.type() == QEvent.Type.MouseButtonPress:
            self._pressed, self._first, self._wanted = event.position(), point, None
            self._view.show_selection(NOTHING)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._want(point, point)
        elif (event.position() - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._want(self._first, point)

    def _want(self, first: Point, last: Point) -> None:
        if self._view.place:
            self._wanted = self._view.place, first, last
            self._ask()

    def _ask(self) -> None:
        """Look up the wanted selection, one at a time, so that a quick drag queues nothing up."""
        if self._is_asking or not (wanted := self._wanted):
            return

        def finish(result: Selection | Exception) -> None:
            self._is_asking = False
            if self._wanted and wanted[0] is self._view.place:
                if isinstance(result, Exception):
                    self._view.failed.emit(result)
                else:
                    self._view.show_selection(result)
            if self._wanted is not wanted:
                self._ask()

        self._is_asking = True
        self._worker.run(lambda: self._select(*wanted), finish, finish)
