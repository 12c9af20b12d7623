"""The Documents tab, which shows all of a collection's documents as a table to sort and filter."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QTableView

from citelight.domain.files import File, Status
from citelight.domain.filtering import has_words
from citelight.system.paths import printable
from citelight.system.translation import tr, trn
from citelight.ui import theme
from citelight.ui.widgets import Index, column, filter_field, label, menu_button, row, tip, true_runs

Role = Qt.ItemDataRole

_TOP = QModelIndex()
_PAGES, _STATUS = 2, 4
_STATUSES = {
    Status.READY: tr("Ready"),
    Status.WAITING: tr("Waiting"),
    Status.SKIPPED: tr("Skipped"),
    Status.FAILED: tr("Not read"),
    Status.UNAVAILABLE: tr("Unavailable"),
}


def _kind(file: File) -> str:
    return file.name.rpartition(".")[2].upper() if "." in file.name else ""


def _status(file: File) -> str:
    return tr("Partly read") if file.status is Status.READY and file.reason else _STATUSES[file.status]


def _natural(file: File) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), file.name.casefold())


class _Column(NamedTuple):
    name: str
    text: Callable[[File], str]
    sort_key: Callable[[File], Any]


_COLUMNS = [
    _Column(tr("Name"), lambda file: " ".join(file.name.split()), _natural),
    _Column(tr("Type"), _kind, _kind),
    _Column(tr("Pages"), lambda file: format(file.pages, ",") if file.pages else "", lambda file: file.pages or 0),
    _Column(tr("Changed"), lambda file: file.stamp.day.isoformat(), lambda file: file.stamp.modified_ns),
    _Column(tr("Status"), _status, _status),
]


class _Model(QAbstractTableModel):
    files: Sequence[File] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.files)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        return _COLUMNS[section].name if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        file, number = self.files[index.row()], index.column()
        if role == Role.ToolTipRole:
            return tip(f"{file.reason or ''}\n{printable(file.location)}".strip())
        if role == Role.ForegroundRole and number:
            return theme.colour("warning" if number == _STATUS and file.has_problem else "muted")
        if role == Role.TextAlignmentRole and number == _PAGES:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return _COLUMNS[number].text(file) if role == Role.DisplayRole else None

    def show(self, files: Sequence[File]) -> None:
        self.beginResetModel()
        self.files = files
        self.endResetModel()


class DocumentsView(QFrame):
    file_chosen = Signal(object)

    def __init__(self, actions: Sequence[QAction]) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self._all: Sequence[File] = ()
        self._model = _Model(self)
        self.field = filter_field(tr("Filter by name, type or status"))
        self.field.textChanged.connect(self._list)
        self.count = label(role="small")
        self.table = table = QTableView(wordWrap=False, showGrid=False)
        table.setTabKeyNavigation(False)
        self.setFocusProxy(table)
        table.setProperty("role", "answer")
        table.setAccessibleName(tr("Table of documents"))
        table.setModel(self._model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table.addActions(actions)
        table.activated.connect(lambda index: self.file_chosen.emit(self.files[index.row()]))
        table.selectionModel().selectionChanged.connect(self._count)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._list)
        self.order = QMenu(self)
        for number, (name, _, _) in enumerate(_COLUMNS):
            self.order.addAction(name).triggered.connect(lambda _=False, number=number: self._sort(number))
        menu = QMenu(self)
        menu.addActions(actions)
        self._actions = menu_button("document", tr("With selected"), menu)
        top = row(self.field, menu_button("down", tr("Sort"), self.order))
        self.setLayout(column(top, table, row(self.count, self._actions), margins=(22, 16, 22, 10)))

    @property
    def files(self) -> Sequence[File]:
        return self._model.files

    def selected(self) -> list[File]:
        spans = self.table.selectionModel().selection().toList()
        return [self.files[n] for n in sorted({n for span in spans for n in range(span.top(), span.bottom() + 1)})]

    def show_files(self, files: Sequence[File]) -> None:
        if files != self._all:
            self._all = files
            self._list()

    def resizeEvent(self, event: QResizeEvent) -> None:
        metrics = self.table.fontMetrics()
        self.table.verticalHeader().setDefaultSectionSize(metrics.height() + 12)
        widest = ("WEBP", "9,999", "2000-00-00", max(_STATUSES.values(), key=len))
        widths = [
            max(metrics.horizontalAdvance(text), metrics.horizontalAdvance(name) + 8) + 22
            for text, (name, _, _) in zip(widest, _COLUMNS[1:], strict=True)
        ]
        for number, width in enumerate([max(self.width() - 58 - sum(widths), metrics.height() * 10), *widths]):
            self.table.setColumnWidth(number, width)

    def _sort(self, number: int) -> None:
        header = self.table.horizontalHeader()
        is_again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (number, Qt.SortOrder.AscendingOrder)
        header.setSortIndicator(number, Qt.SortOrder.DescendingOrder if is_again else Qt.SortOrder.AscendingOrder)

    def _list(self) -> None:
        """Filter and sort the files, and keep the selection and the scroll position."""
        header, typed = self.table.horizontalHeader(), self.field.text()
        files = sorted(
            (file for file in self._all if not typed or has_words(f"{file.name} {_status(file)}", typed)),
            key=_COLUMNS[header.sortIndicatorSection()].sort_key,
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        if len(files) == len(self.files) and all(a.id == b.id for a, b in zip(files, self.files, strict=True)):
            self._model.files = files
            self.table.viewport().update()
        else:
            chosen, position = {file.id for file in self.selected()}, self.table.verticalScrollBar().value()
            self._model.show(files)
            selection = QItemSelection()
            for first, last in true_runs([file.id in chosen for file in files]):
                selection.select(self._model.index(first, 0), self._model.index(last, len(_COLUMNS) - 1))
            self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
            self.table.verticalScrollBar().setValue(position)
        self._count()

    def _count(self) -> None:
        chosen, text = len(self.selected()), trn("{n:,} document", "{n:,} documents", len(self._all))
        if len(self.files) < len(self._all):
            text = tr("{count:,} of {text}", count=len(self.files), text=text)
        self.count.setText(tr("{text}, {chosen:,} selected", text=text, chosen=chosen) if chosen else text)
        self._actions.setEnabled(bool(chosen))
