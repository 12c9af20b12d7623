"""The pages of a PDF or a scan in one scrolling column, with a highlight painted over one of them."""

import bisect
import itertools
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from citelight.app.page_selection import NOTHING, Point, Selection
from citelight.app.viewer import PagePlace
from citelight.domain.blocks import Box, Picture
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.worker import Worker

_GAP = 12
_ZOOMS = (0.3, 6.0)


def _identity(place: PagePlace) -> object:
    return place.source.digest, place.member, place.turns


class PageView(QAbstractScrollArea):
    page_changed = Signal()
    selection_changed = Signal()
    failed = Signal(object)

    def __init__(self, worker: Worker, draw: Callable[[PagePlace, int, tuple[int, int]], Picture]) -> None:
        super().__init__()
        self.setProperty("role", "bare")
        self.setAccessibleName(tr("Page"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.place: PagePlace | None = None
        self.zoom = 1.0
        """At a zoom of 1, the cited page fits the width."""
        self._worker, self._draw = worker, draw
        self._scale = 1.0
        self._tops = [0.0]
        self._images: dict[int, tuple[int, QImage]] = {}
        self._is_drawing = False
        self.selection = NOTHING

    @property
    def pages(self) -> int:
        return len(self._tops) - 1

    @property
    def page(self) -> int:
        """The number of the page at the middle of the view, or of the first when scrolled right to the top."""
        bar = self.verticalScrollBar()
        return self._page_at(bar.value() + self.viewport().height() / 2 if bar.value() else 0)

    @property
    def is_drawn(self) -> bool:
        return self.place is not None and self._undrawn() is None

    def show_place(self, place: PagePlace) -> None:
        if self.place is None or _identity(self.place) != _identity(place):
            self._images = {}
        self.place = place
        self.show_selection(NOTHING)
        self._lay_out()
        self._reveal()

    def go_to(self, page: int) -> None:
        self.verticalScrollBar().setValue(round(self._tops[min(max(page, 1), self.pages) - 1] - _GAP))

    def set_zoom(self, zoom: float) -> None:
        self.zoom = min(max(zoom, _ZOOMS[0]), _ZOOMS[1])
        self._rescale()

    def page_area(self, page: int) -> QRectF:
        """Return where a page lies in the viewport."""
        assert self.place
        width, height = (side * self._scale for side in self.place.sizes[page - 1])
        across = self.horizontalScrollBar()
        left = (self.viewport().width() + across.maximum() - width) / 2 - across.value()
        return QRectF(round(left), round(self._tops[page - 1]) - self.verticalScrollBar().value(), width, height)

    def highlight_areas(self) -> list[QRectF]:
        return self._areas(self.place.page, self.place.highlights) if self.place else []

    def show_selection(self, selection: Selection) -> None:
        self.selection = selection
        self.viewport().update()
        self.selection_changed.emit()

    def point_at(self, position: QPointF) -> Point:
        area = self.page_area(page := self._page_at(position.y() + self.verticalScrollBar().value()))
        return Point(page, (position.x() - area.left()) / area.width(), (position.y() - area.top()) / area.height())

    def _areas(self, page: int, boxes: Iterable[Box]) -> list[QRectF]:
        area = self.page_area(page)

        def point(x: float, y: float) -> QPointF:
            return area.topLeft() + QPointF(x * area.width(), y * area.height())

        return [QRectF(point(box.left, box.top), point(box.right, box.bottom)) for box in boxes]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("desk"))
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            for page in self._in_view():
                area = self.page_area(page)
                painter.fillRect(area, Qt.GlobalColor.white)
                if page in self._images:
                    width, image = self._images[page]
                    # Pixel for pixel once it is drawn at this zoom; stretched until then.
                    if width == self._pixels(page) <= image.width():
                        area.setSize(image.size().toSizeF() / self.devicePixelRatioF())
                    painter.drawImage(area, image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("highlight"))
            others = self.place.others if self.place else {}
            more = (area for page in self._in_view() for area in self._areas(page, others.get(page, ())))
            for area in (*self.highlight_areas(), *more):
                painter.drawRoundedRect(area.adjusted(-1, 0, 1, 0), 2, 2)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for page in self._in_view():
                for area in self._areas(page, self.selection.boxes.get(page, ())):
                    painter.fillRect(area, theme.colour("selection"))
        self._draw_next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.page_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.0015 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def _rescale(self) -> None:
        """Keep the highlight in view if it was, and otherwise the same part of the same page."""
        if not self.place:
            return
        had_highlight = any(area.intersects(QRectF(self.viewport().rect())) for area in self.highlight_areas())
        bar = self.verticalScrollBar()
        share = bar.value() / self._tops[-1]
        self._lay_out()
        if had_highlight:
            self._reveal()
        else:
            bar.setValue(round(share * self._tops[-1]))

    def _lay_out(self) -> None:
        assert self.place
        view, sizes = self.viewport(), self.place.sizes
        self._scale = self.zoom * max(view.width() - 2 * _GAP, 100) / max(sizes[self.place.page - 1][0], 1)
        self._tops = list(itertools.accumulate((height * self._scale + _GAP for _, height in sizes), initial=_GAP))
        widest = max(width for width, _ in sizes) * self._scale + 2 * _GAP
        for bar, length, shown in (
            (self.verticalScrollBar(), self._tops[-1], view.height()),
            (self.horizontalScrollBar(), widest, view.width()),
        ):
            bar.setRange(0, max(0, round(length) - shown))
            bar.setPageStep(shown)
            bar.setSingleStep(30)
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum() // 2)
        view.update()
        self.page_changed.emit()

    def _reveal(self) -> None:
        assert self.place
        if not (areas := self.highlight_areas()):
            self.go_to(self.place.page)
            return
        whole = areas[0]
        for area in areas[1:]:
            whole = whole.united(area)
        view, down, across = self.viewport(), self.verticalScrollBar(), self.horizontalScrollBar()
        # What is too large to be seen whole is shown from its beginning.
        middle = (whole if whole.height() < view.height() - 2 * _GAP else areas[0]).center().y()
        down.setValue(round(down.value() + middle - view.height() / 2))
        if whole.left() < 0 or whole.right() > view.width():
            fits = whole.width() < view.width()
            shift = whole.center().x() - view.width() / 2 if fits else areas[0].left() - 2 * _GAP
            across.setValue(round(across.value() + shift))

    def _page_at(self, y: float) -> int:
        return min(max(bisect.bisect_right(self._tops, y), 1), self.pages)

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        return range(self._page_at(top), self._page_at(top + self.viewport().height()) + 1) if self.place else range(0)

    def _pixels(self, page: int) -> int:
        return round(self.page_area(page).width() * self.devicePixelRatioF())

    def _undrawn(self) -> int | None:
        nearest_first = sorted(self._in_view(), key=lambda page: abs(page - self.page))
        return next((page for page in nearest_first if self._images.get(page, (0,))[0] != self._pixels(page)), None)

    def _draw_next(self) -> None:
        """Draw the nearest undrawn page. Only one is drawn at a time, so that fast scrolling queues nothing up."""
        if self._is_drawing or not self.place or (page := self._undrawn()) is None:
            return
        self._is_drawing = True
        place, width = self.place, self._pixels(page)
        size = width, max(round(self.page_area(page).height() * self.devicePixelRatioF()), 1)

        def draw() -> QImage:
            picture = self._draw(place, page, size)
            return QImage(picture.pixels, picture.width, picture.height, QImage.Format.Format_RGB32).copy()

        def finish(result: QImage | Exception) -> None:
            self._is_drawing = False
            if self.place and _identity(self.place) == _identity(place):
                if isinstance(result, Exception):
                    self.failed.emit(result)
                    return
                view = self._in_view()
                self._images = {n: image for n, image in self._images.items() if view.start - 2 < n <= view.stop}
                self._images[page] = width, result
            self.viewport().update()

        self._worker.run(draw, finish, finish)
