"""A sheet as a grid with its own row numbers, and the cited rows highlighted. Rows are fetched as they are seen."""

import itertools
import string
from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QFrame, QHeaderView, QTabBar, QTableView

from citelight.app.viewer import GridPlace
from citelight.domain.blocks import Block, Kind, Value
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.source.selection_bar import Words
from citelight.ui.widgets import Index, column, literal, tip
from citelight.ui.worker import Worker

Fetch = Callable[[GridPlace, range], list[Block]]
Role = Qt.ItemDataRole

_AT_ONCE = 200
_KEPT = 20
_WIDEST = 260
_TOP = QModelIndex()


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + string.ascii_uppercase[column % 26]


class _Sheet(QAbstractTableModel):
    def __init__(self, place: GridPlace, worker: Worker, fetch: Fetch) -> None:
        super().__init__()
        self.place, self._worker, self._fetch = place, worker, fetch
        self._names: dict[int, str] = {}
        self._batches: dict[int, dict[int, tuple[Kind, dict[int, tuple[str, str, Value]]]]] = {}

    def rowCount(self, parent: Index = _TOP) -> int:
        return self.place.sheet.rows

    def columnCount(self, parent: Index = _TOP) -> int:
        return self.place.sheet.columns

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role != Role.DisplayRole:
            return None
        return (
            str(section + 1)
            if orientation == Qt.Orientation.Vertical
            else self._names.get(section) or _letters(section)
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        number = index.row() + 1
        kind, cells = self._row(number)
        _, text, value = cells.get(index.column(), ("", "", None))
        if role == Role.DisplayRole:
            return text
        if role == Role.ToolTipRole:
            return tip(text[:2000]) if len(text) > 12 else None
        if role == Role.TextAlignmentRole and value is not None and kind is Kind.RECORD:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.FontRole and kind in (Kind.NAMES, Kind.HEADING):
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        if number in self.place.highlights and role in (Role.BackgroundRole, Role.ForegroundRole):
            return theme.colour("highlight") if role == Role.BackgroundRole else QColor(Qt.GlobalColor.black)
        return None

    def name_columns(self, top: int) -> None:
        """Once a table's own header has scrolled away, its names replace the letters."""
        rows = list(itertools.takewhile(lambda row: row[0] is Kind.RECORD, map(self._row, range(top, top + 20))))
        names = {column: name for _, cells in rows for column, (name, _, _) in cells.items()}
        if names != self._names:
            self._names = names
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def titles(self, numbers: range) -> list[tuple[int, int]]:
        """Return the row and column of each cell that stands alone, and so may run on over its neighbours."""
        rows = ((number, *self._row(number)) for number in numbers)
        return [(number - 1, min(cells)) for number, kind, cells in rows if kind in (Kind.HEADING, Kind.PARAGRAPH)]

    def _row(self, number: int) -> tuple[Kind, dict[int, tuple[str, str, Value]]]:
        if (batch := number // _AT_ONCE) not in self._batches:
            self._batches = dict(list(self._batches.items())[-_KEPT:]) | {batch: {}}
            numbers = range(batch * _AT_ONCE, (batch + 1) * _AT_ONCE)
            self._worker.run(lambda: self._fetch(self.place, numbers), lambda blocks: self._take(numbers, blocks))
        return self._batches[batch].get(number, (Kind.RECORD, {}))

    def _take(self, numbers: range, blocks: list[Block]) -> None:
        rows = {b.row.number: (b.kind, {cell[0]: cell[1:] for cell in b.cells()}) for b in blocks if b.row}
        self._batches[numbers.start // _AT_ONCE] = rows
        if blocks:
            self.dataChanged.emit(self.index(min(rows) - 1, 0), self.index(max(rows) - 1, self.columnCount() - 1))


class GridView(QFrame):
    selection_changed = Signal()

    def __init__(self, worker: Worker, fetch: Fetch) -> None:
        super().__init__()
        self.place: GridPlace | None = None
        self.zoom = 1.0
        self.is_fitted = False
        self._worker, self._fetch = worker, fetch
        self._sheet: _Sheet | None = None
        self.table = QTableView(wordWrap=False, showGrid=True)
        self.table.setTabKeyNavigation(False)
        self.setFocusProxy(self.table)
        self.table.setAccessibleName(tr("Sheet"))
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.horizontalHeader().setResizeContentsPrecision(0)
        self.table.horizontalHeader().setMaximumSectionSize(_WIDEST * 4)
        self.table.verticalScrollBar().valueChanged.connect(self._name_columns)
        self.tabs = QTabBar(shape=QTabBar.Shape.RoundedSouth, expanding=False, drawBase=False)
        self.tabs.setAccessibleName(tr("Sheets"))
        self.tabs.currentChanged.connect(self._show_sheet)
        self.setLayout(column(self.table, self.tabs, spacing=0))

    def show_place(self, place: GridPlace) -> None:
        self.place = place
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for sheet in place.sheets:
                self.tabs.addTab(literal(sheet.part.name))
            self.tabs.setCurrentIndex(place.sheets.index(place.sheet))
        self.tabs.setVisible(len(place.sheets) > 1)
        self._show_sheet(self.tabs.currentIndex())

    def selection(self) -> str | Words:
        """Return a function that gives the selected text, since its rows may not have been fetched yet."""
        areas = [(a.top(), a.bottom(), a.left(), a.right()) for a in self.table.selectionModel().selection().toList()]
        place = self._sheet.place if self._sheet else None

        def lines() -> Iterator[str]:
            for top, bottom, left, right in sorted(areas):
                for block in self._fetch(place, range(top + 1, bottom + 2)) if place else ():
                    cells = {number: text for number, _, text, _ in block.cells()}
                    yield "\t".join(cells.get(number, "") for number in range(left, right + 1))

        return (lambda: "\n".join(lines())) if areas else ""

    def set_zoom(self, zoom: float) -> None:
        self.zoom = min(max(zoom, 0.6), 3.0)
        self._show_sheet(self.tabs.currentIndex())

    def _show_sheet(self, number: int) -> None:
        if not (place := self.place):
            return
        if place.sheets[number] != place.sheet:
            place = replace(place, sheet=place.sheets[number], highlights=frozenset())
        self.table.setStyleSheet(f"* {{ font-size: {theme.font('small').pointSizeF() * 1.1 * self.zoom:.1f}pt }}")
        self.table.ensurePolished()
        self.table.verticalHeader().setDefaultSectionSize(self.table.fontMetrics().height() + 10)
        sheet, self.is_fitted = _Sheet(place, self._worker, self._fetch), False
        self.table.clearSpans()
        self.table.setModel(sheet)
        self.table.selectionModel().selectionChanged.connect(self.selection_changed)
        self._sheet = sheet
        self.selection_changed.emit()
        sheet.dataChanged.connect(self._rows_arrived)
        QTimer.singleShot(0, self, self._reveal)

    def _reveal(self) -> None:
        if sheet := self._sheet:
            first = sheet.index(min(sheet.place.highlights, default=1) - 1, 0)
            self.table.scrollTo(first, QTableView.ScrollHint.PositionAtCenter)

    def _rows_arrived(self, first: QModelIndex, last: QModelIndex) -> None:
        if not (sheet := self._sheet):
            return
        for row, start in sheet.titles(range(first.row() + 1, last.row() + 2)):
            if start + 1 < sheet.columnCount() and self.table.columnSpan(row, start) == 1:
                self.table.setSpan(row, start, 1, sheet.columnCount() - start)
        self._name_columns()
        if not self.is_fitted and first.row() < min(sheet.place.highlights, default=first.row() + 1) <= last.row() + 1:
            self.is_fitted = True
            self._reveal()
            self._name_columns()
            header = self.table.horizontalHeader()
            for number in range(min(sheet.columnCount(), 100)):
                wanted = max(self.table.sizeHintForColumn(number) + 12, header.sectionSizeHint(number))
                self.table.setColumnWidth(number, min(wanted, round(_WIDEST * self.zoom)))

    def _name_columns(self) -> None:
        if self._sheet:
            self._sheet.name_columns(self.table.verticalScrollBar().value() + 1)
