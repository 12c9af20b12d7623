"""An answer's table. Cells wrap, figures align and columns sort. A click on a cell opens its source."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument, QTextOption
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from citelight.domain.answer import NOT_STATED, Cell, Table
from citelight.domain.filtering import name_order
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.widgets import Index, tip

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag

_LINES_IN_VIEW = 28
_NARROWEST, _WIDEST = 110, 320
_PADDING = 5
_MOST_FITTED = 300
"""Measuring more rows than this would hold the window up, so a longer table has one line to a row."""
_TOP = QModelIndex()


class _Model(QAbstractTableModel):
    table = Table((), ())
    rows: Sequence[tuple[Cell, ...]] = ()
    """The rows are in the order in which they are shown."""
    figures: frozenset[int] = frozenset()
    """These columns hold nothing but figures."""
    _order = (-1, Qt.SortOrder.AscendingOrder)

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.table.columns)

    def cell(self, index: Index) -> Cell:
        return self.rows[index.row()][index.column()]

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return Align.AlignRight if column in self.figures else Align.AlignLeft

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        name = self.table.columns[section]
        alignment = self.alignment(section) | Align.AlignVCenter
        return {Role.DisplayRole: name, Role.ToolTipRole: tip(name), Role.TextAlignmentRole: alignment}.get(Role(role))

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        cell = self.cell(index)
        if role == Role.ToolTipRole:
            source = f"{cell.quote.text}\n\n{cell.quote.place}" if cell.quote and cell.quote.text else ""
            return tip(source.strip() or cell.document or cell.text)
        return cell.text if role == Role.DisplayRole else None

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table, self.rows = table, table.rows
        columns = enumerate(zip(*table.rows, strict=True))
        self.figures = frozenset(
            i for i, cells in columns if {c.number is None for c in cells if _is_filled(c)} == {False}
        )
        if 0 <= (column := self._order[0]) < len(table.columns):
            filled = [row for row in table.rows if _is_filled(row[column])]
            filled.sort(key=lambda row: _sort_key(row[column]), reverse=self._order[1] == Qt.SortOrder.DescendingOrder)
            self.rows = [*filled, *(row for row in table.rows if not _is_filled(row[column]))]
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order
        self.show(self.table)


def _is_filled(cell: Cell) -> bool:
    return cell.text not in ("", NOT_STATED)


def _sort_key(cell: Cell) -> tuple[float, list[tuple[int, str]]]:
    return math.inf if cell.number is None else cell.number, name_order(cell.text)


class _Cells(QStyledItemDelegate):
    """Writes a cell with a text cursor, so that nothing in it is taken for markup."""

    def __init__(self, view: QTableView, model: _Model) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        document = self._document(index, self._view.columnWidth(index.column()))
        width = option.fontMetrics.horizontalAdvance(self._model.cell(index).text[:200]) + 4 * _PADDING
        return QSize(width, math.ceil(document.size().height()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("tint"))
        painter.setPen(theme.colour("border"))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.translate(QPointF(option.rect.topLeft()) + QPointF(2, 0))
        self._document(index, option.rect.width()).drawContents(painter)
        painter.restore()

    def _document(self, index: Index, width: int) -> QTextDocument:
        cell, document = self._model.cell(index), QTextDocument()
        document.setDefaultFont(self._view.font())
        document.setDocumentMargin(_PADDING)
        document.setDefaultTextOption(QTextOption(self._model.alignment(index.column())))
        document.setTextWidth(width - 4)
        is_link = cell.quote and (cell.quote.text or not index.column()) and not self._model.table.has_clauses
        plain, marked = QTextCharFormat(), QTextCharFormat()
        plain.setForeground(theme.colour("accent" if is_link else "text" if _is_filled(cell) else "muted"))
        marked.setForeground(QColor(Qt.GlobalColor.black))
        marked.setBackground(theme.colour("highlight"))
        cursor, written = QTextCursor(document), 0
        for start, end in cell.marks:
            cursor.insertText(cell.text[written:start], plain)
            cursor.insertText(cell.text[start:end], marked)
            written = end
        cursor.insertText(cell.text[written:], plain)
        return document


class AnswerTable(QTableView):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self.setProperty("role", "answer")
        self.setAccessibleName(tr("Table of answers"))
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self, self._model))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setResizeContentsPrecision(40)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self._model.modelReset.connect(self._fit)
        self.clicked.connect(self._open)
        self.activated.connect(self._open)

    def show_table(self, table: Table) -> None:
        bar = self.verticalScrollBar()
        position, follows = bar.value(), bool(table.waiting) and bar.value() == bar.maximum()
        has_ended = bool(self._model.table.waiting) and not table.waiting
        self._model.show(table)
        if follows:
            self.scrollToBottom()
        else:
            bar.setValue(0 if has_ended else position)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        self.ensurePolished()
        header, line = self.horizontalHeader(), self.fontMetrics().height()
        wanted = [
            min(max(self.sizeHintForColumn(i), header.sectionSizeHint(i)), _WIDEST) for i in range(header.count())
        ]
        room = self.width() - 16
        least = [min(width, _NARROWEST) for width in wanted]
        stretch = max(room - sum(least), 0) / max(sum(wanted) - sum(least), 1)
        is_roomy = sum(wanted) < room
        for i, (low, high) in enumerate(zip(least, wanted, strict=True)):
            self.setColumnWidth(i, high * room // sum(wanted) if is_roomy else low + int((high - low) * stretch))
        self.verticalHeader().setDefaultSectionSize(line + 2 * _PADDING + 1)
        if self._model.rowCount() <= _MOST_FITTED:
            self.resizeRowsToContents()
        rows = min(self.verticalHeader().length(), _LINES_IN_VIEW * line)
        header.setStretchLastSection(sum(least) <= room)
        self.setFixedHeight(header.sizeHint().height() + rows + 2 + (0 if sum(least) <= room else 12))

    def _open(self, index: QModelIndex) -> None:
        row = self._model.rows[index.row()]
        if quote := row[index.column()].quote or next(filter(None, (cell.quote for cell in row)), None):
            self.chosen.emit(quote)
