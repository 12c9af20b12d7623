"""A grouped result as bars. A click on one opens its rows."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from citelight.domain.answer import Table
from citelight.system.translation import tr
from citelight.ui import theme

MOST_BARS = 40
_GAP = 10


class BarChart(QWidget):
    chosen = Signal(object)

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._rows = table.rows
        self.setAccessibleName(tr("Chart of {figure} by {name}", figure=table.columns[1], name=table.columns[0]))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(len(self._rows) * (self.fontMetrics().height() + _GAP))

    def bars(self) -> list[QRectF]:
        """Return the bars' rectangles. They start from a common zero, so a negative figure's bar points left."""
        numbers = [figure.number or 0 for _, figure in self._rows]
        low, high = min(*numbers, 0), max(*numbers, 0)
        left, line = self._width_of(0) + _GAP, self.height() / len(numbers)
        scale = max(self.width() - left - self._width_of(1) - _GAP, 1) / ((high - low) or 1)
        return [
            QRectF(left + (min(number, 0) - low) * scale, row * line + 4, max(abs(number) * scale, 1), line - 8)
            for row, number in enumerate(numbers)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, names = Qt.AlignmentFlag.AlignVCenter, self._width_of(0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (name, figure), bar in zip(self._rows, self.bars(), strict=True):
                painter.setPen(theme.colour("text"))
                short = self.fontMetrics().elidedText(name.text, Qt.TextElideMode.ElideRight, names)
                painter.drawText(QRectF(0, bar.top(), names, bar.height()), middle | Qt.AlignmentFlag.AlignRight, short)
                painter.setPen(theme.colour("muted"))
                painter.drawText(QRectF(bar.right() + 6, bar.top(), self.width(), bar.height()), middle, figure.text)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent"))
                painter.drawRoundedRect(bar, 3, 3)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row = int(event.position().y() * len(self._rows) // self.height())
        if 0 <= row < len(self._rows):
            self.chosen.emit(self._rows[row][0].quote)

    def _width_of(self, column: int) -> int:
        widest = max(self.fontMetrics().horizontalAdvance(row[column].text) for row in self._rows)
        return min(widest + 2, self.width() // 3)
