"""An answer's table. A click on a cell opens its source."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from citelight.answering.answer import Table
from citelight.translation import tr
from citelight.ui import theme
from citelight.ui.sidebar.rows import Index
from citelight.ui.widgets import tip

Role = Qt.ItemDataRole

_ROWS_IN_VIEW = 10
_NARROWEST, _WIDEST = 110, 320
_TOP = QModelIndex()


class _Model(QAbstractTableModel):
    table = Table((), ())

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        return (
            self.table.columns[section]
            if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        cell = self.table.rows[index.row()][index.column()]
        if role == Role.ToolTipRole:
            source = f"{cell.quote.text}\n\n{cell.quote.place}" if cell.quote and cell.quote.text else ""
            return tip(source.strip() or cell.document or cell.text)
        if role == Role.ForegroundRole:
            is_link = cell.quote and (cell.quote.text or not index.column())
            return theme.colour("accent" if is_link else "muted" if cell.text == "not stated" else "text")
        return cell.text if role == Role.DisplayRole else None

    def show(self, table: Table) -> None:
        known = len(self.table.rows)
        if table.columns == self.table.columns and len(table.rows) > known:
            self.beginInsertRows(_TOP, known, len(table.rows) - 1)
            self.table = table
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()


class AnswerTable(QTableView):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setProperty("role", "answer")
        self.setAccessibleName(tr("Table of answers"))
        self._model = _Model(self)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.clicked.connect(self._open)
        self.activated.connect(self._open)

    def show_table(self, table: Table) -> None:
        bar = self.verticalScrollBar()
        follows = bool(table.waiting) and bar.value() == bar.maximum()
        has_ended = bool(self._model.table.waiting) and not table.waiting
        self._model.show(table)
        self._fit()
        if follows:
            self.scrollToBottom()
        elif has_ended:
            self.scrollToTop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _fit(self) -> None:
        self.ensurePolished()
        header, line = self.horizontalHeader(), self.fontMetrics().height() + 10
        wanted = [
            min(max(self.sizeHintForColumn(i), header.sectionSizeHint(i)) + 8, _WIDEST) for i in range(header.count())
        ]
        room = self.width() - 16
        scale = min(room / max(sum(wanted), 1), 1)
        widths = [max(int(width * scale), min(width, _NARROWEST)) for width in wanted]
        for i, width in enumerate(widths):
            self.setColumnWidth(i, width)
        self.verticalHeader().setDefaultSectionSize(line)
        rows = min(self._model.rowCount(), _ROWS_IN_VIEW)
        self.setFixedHeight(header.sizeHint().height() + rows * line + 4 + 12 * (sum(widths) > room))

    def _open(self, index: QModelIndex) -> None:
        row = self._model.table.rows[index.row()]
        if quote := row[index.column()].quote or row[0].quote:
            self.chosen.emit(quote)
