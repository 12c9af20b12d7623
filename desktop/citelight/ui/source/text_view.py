"""A document without pages, as formatted text with an exact highlight."""

import itertools

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtGui import (
    QResizeEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit

from citelight.app.viewer import TextPlace
from citelight.domain.blocks import ROWS, Span
from citelight.system.translation import tr
from citelight.ui.source.typesetting import Writer, tables


class TextView(QTextEdit):
    more_wanted = Signal(int)
    """The edge of what is shown has come near, so this part and the next are wanted."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setAccessibleName(tr("Document"))
        self.setReadOnly(True)
        self.setAcceptDrops(False)
        self.place: TextPlace | None = None
        self.zoom = 1.0
        self._highlight: list[Span] = []
        self._positions: dict[int, int] = {}
        """This maps each block's offset in the document's text to its position in the widget."""
        bar = self.verticalScrollBar()
        for moved in (bar.actionTriggered, bar.sliderReleased):
            moved.connect(lambda: QTimer.singleShot(0, self, self._look_ahead))

    @property
    def part(self) -> int:
        """The number of the part at the top of the view."""
        assert self.place
        is_at_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        return self.place.part + self.place.count - 1 if is_at_end else self.place.part_at(self._offset_at_top())

    def show_more(self, place: TextPlace) -> None:
        """Show other parts of the same document, and keep what is in view where it is."""
        offset = self._offset_at_top()
        before = self._top_of(offset)
        self.show_place(place)
        if offset in self._positions:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + self._top_of(offset) - before)

    def _offset_at_top(self) -> int:
        top = self.cursorForPosition(QPoint()).position()
        return max(
            (offset for offset, at in self._positions.items() if at <= top), default=min(self._positions, default=0)
        )

    def _top_of(self, offset: int) -> int:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._positions.get(offset, 0))
        return self.cursorRect(cursor).top()

    def _look_ahead(self) -> None:
        bar, place = self.verticalScrollBar(), self.place
        if not place or bar.isSliderDown():
            return
        last = place.part + place.count - 1
        if bar.maximum() - bar.value() < bar.pageStep() and last < place.parts:
            self.more_wanted.emit(last)
        elif bar.value() < bar.pageStep() and place.part > 1:
            self.more_wanted.emit(place.part - 1)

    def show_place(self, place: TextPlace) -> None:
        self.place = place
        old, document = self.document(), QTextDocument(self)
        document.setDocumentMargin(28)
        document.setUndoRedoEnabled(False)
        writer = Writer(document, (place.highlight, *place.others), self.zoom)
        for is_table, blocks in itertools.groupby(place.blocks, lambda block: block.kind in ROWS):
            for group in tables(list(blocks)) if is_table else ([block] for block in blocks):
                if (caption := place.captions.get(group[0].start)) and caption != group[0].text:
                    writer.caption(caption)
                if is_table:
                    writer.table(group)
                else:
                    writer.paragraph(group[0])
        self._highlight, self._positions = writer.highlighted, writer.positions
        was_ours = old.parent() is self
        self.setDocument(document)
        if was_ours:
            old.deleteLater()
        self._reveal()

    def set_zoom(self, zoom: float) -> None:
        self.zoom = min(max(zoom, 0.6), 3.0)
        if self.place:
            self.show_place(self.place)

    def highlights(self) -> list[QTextCursor]:
        cursors = [QTextCursor(self.document()) for _ in self._highlight]
        for cursor, (start, end) in zip(cursors, self._highlight, strict=True):
            cursor.setPosition(end)
            cursor.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        return cursors

    def resizeEvent(self, event: QResizeEvent) -> None:
        in_view = any(0 <= self.cursorRect(cursor).top() <= event.oldSize().height() for cursor in self.highlights())
        super().resizeEvent(event)
        if in_view:
            self._reveal()

    def _reveal(self) -> None:
        self.document().size()  # lays all of it out, which the scroll range depends on
        bar = self.verticalScrollBar()
        for cursor in self.highlights()[:1]:
            bar.setValue(bar.value() + self.cursorRect(cursor).top() - self.viewport().height() // 3)
