"""A list of rows with an icon, a name and a second line. Only the rows in view are ever looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QRect,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from citelight.ui import theme
from citelight.ui.widgets import Index, tip, true_runs


class HasId(Protocol):
    @property
    def id(self) -> int: ...


T = TypeVar("T", bound=HasId)


@dataclass(frozen=True)
class Row:
    icon: str
    name: str
    detail: str = ""
    count: str = ""
    tone: str = "muted"
    tooltip: str = ""


class _Model(QStringListModel):
    """Holds a blank string for each item, so that Qt can count the rows itself, which it does once for each row."""

    def __init__(self, look: Callable[[Any], Row]) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self._look = look

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        look = self.look(index)
        if role == Qt.ItemDataRole.DisplayRole:
            return look.name
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return look.detail
        return tip(look.tooltip or look.name) if role == Qt.ItemDataRole.ToolTipRole else None

    def look(self, index: Index) -> Row:
        return self._look(self.items[index.row()])


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model, lines: int) -> None:
        super().__init__(model)
        self._model, self._lines = model, lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, option.fontMetrics.height() * self._lines + 14 - 3 * self._lines)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        look = self._model.look(index)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("tint" if selected else "hover"))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 7, 7)
        if option.state & QStyle.StateFlag.State_HasFocus and option.state & QStyle.StateFlag.State_KeyboardFocusChange:
            painter.setPen(theme.colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 7, 7)
        area = option.rect.adjusted(34, 3, -8, -3)
        tone = "accent" if selected and look.tone == "muted" else look.tone
        theme.icon(look.icon, tone).paint(painter, QRect(option.rect.left() + 8, area.center().y() - 8, 18, 18))
        middle = Qt.AlignmentFlag.AlignVCenter
        name_area = QRect(area)
        small = theme.font("small")
        painter.setFont(small)
        painter.setPen(theme.colour(look.tone))
        if look.count:
            painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, look.count)
            name_area.adjust(0, 0, -QFontMetrics(small).horizontalAdvance(look.count) - 8, 0)
        if look.detail:
            name_area.setHeight(area.height() // 2 + 1)
            detail = QFontMetrics(small).elidedText(look.detail, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area.adjusted(0, name_area.height(), 0, 0), middle, detail)
        painter.setFont(option.font)
        painter.setPen(theme.colour("text"))
        mode = Qt.TextElideMode.ElideMiddle if self._lines > 1 else Qt.TextElideMode.ElideRight
        name = option.fontMetrics.elidedText(" ".join(look.name.split()), mode, name_area.width())
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        painter.drawText(name_area, middle | Qt.AlignmentFlag.AlignAbsolute, name)
        painter.restore()


class RowList(QListView, Generic[T]):
    def __init__(self, name: str, look: Callable[[T], Row], *, lines: int = 1, empty: str = "") -> None:
        super().__init__()
        self._model = _Model(look)
        self.empty = empty
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model, lines))
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def items(self) -> Sequence[T]:
        return self._model.items

    def selected(self) -> list[T]:
        return [item for rows in self.selectionModel().selection().toList() for item in self._within(rows)]

    def _within(self, rows: QItemSelectionRange) -> Sequence[T]:
        return self.items[rows.top() : rows.bottom() + 1]

    def show_items(self, items: Sequence[T]) -> None:
        """The selection and the scroll position stay."""
        if len(items) == len(self.items) and all(a.id == b.id for a, b in zip(items, self.items, strict=True)):
            self._model.items = items
            self.viewport().update()
            return
        chosen, position = {item.id for item in self.selected()}, self.verticalScrollBar().value()
        self._model.items = items
        self._model.setStringList([""] * len(items))
        self.select(chosen)
        self.verticalScrollBar().setValue(position)

    def select(self, ids: set[int]) -> None:
        selection = QItemSelection()
        for first, last in true_runs([item.id in ids for item in self.items] if ids else []):
            selection.select(self._model.index(first), self._model.index(last))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if selection.count():
            self.selectionModel().setCurrentIndex(selection.at(0).topLeft(), QItemSelectionModel.SelectionFlag.NoUpdate)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.items:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("muted"))
                painter.setFont(theme.font("small"))
                painter.drawText(self.viewport().rect().adjusted(8, 4, -8, 0), Qt.TextFlag.TextWordWrap, self.empty)
