"""Small building blocks. All of them show text as text, never as markup."""

import html
import itertools
from collections.abc import Callable, Iterator, Sequence

from PySide6 import QtWidgets
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from citelight.system.translation import tr
from citelight.ui import theme

Index = QModelIndex | QPersistentModelIndex
Part = QWidget | QLayout | int | None
"""A part of a row or a column. A number is a gap of that size, and None takes up the slack."""


def label(text: str = "", role: str = "", *, wrap: bool = True, selectable: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(1)  # one endless word must not widen the pane
    if selectable:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


class ElidedLabel(QLabel):
    """A label of one line, which is shortened in the middle to fit."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(" ".join(self.text().split()), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), text)


class ElidedButton(QPushButton):
    """A button for a suggested question, which is shortened to fit."""

    def __init__(self, text: str, clicked: Callable[[], object]) -> None:
        super().__init__(literal(text))
        self.setProperty("role", "suggestion")
        self.setAccessibleName(text)
        self.setToolTip(tip(text))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: clicked())

    def resizeEvent(self, event: QResizeEvent) -> None:
        text = " ".join(self.accessibleName().split())
        self.setText(literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - 32)))


class WrappingButton(QPushButton):
    """A button whose text wraps, for a choice in which every word matters."""

    def __init__(self, text: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "suggestion")
        self.setAccessibleName(text)
        self._words = row(label(text), margins=(12, 7, 12, 7))
        self.setLayout(self._words)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: clicked())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(self._words.heightForWidth(self.width()))


class Picture(QWidget):
    def __init__(self, name: str, size: int, tone: str = "muted") -> None:
        super().__init__()
        self._icon = theme.icon(name, tone)
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: clicked())
    return widget


def tool(icon: str, name: str, clicked: Callable[[], object], *, named: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(theme.icon(icon))
    widget.setIconSize(QSize(16, 16) if named else QSize(18, 18))
    widget.setText(name)
    widget.setAccessibleName(name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if named:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    else:
        widget.setToolTip(name)
    widget.clicked.connect(lambda: clicked())
    return widget


def menu_button(icon: str, name: str, menu: "QtWidgets.QMenu", *, named: bool = True) -> QToolButton:
    widget = tool(icon, name, lambda: None, named=named)
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def filter_field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setAccessibleName(name)
    field.setAcceptDrops(False)
    return field


def literal(text: str) -> str:
    """Escape text for a button or a menu, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """Escape text for a tooltip, which would otherwise guess whether it is HTML."""
    return "<p>" + html.escape(text).replace("\n", "<br>") + "</p>"


def size_of(megabytes: float) -> str:
    if megabytes >= 1000:
        return tr("{size:.1f} GB", size=megabytes / 1000)
    return tr("{size:.0f} MB", size=megabytes)


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            stretches = isinstance(part, ElidedLabel) and direction == QBoxLayout.Direction.LeftToRight
            layout.addWidget(part, 1 if stretches else 0)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def set_current(widget: QWidget, current: bool) -> None:
    widget.setProperty("current", current)
    widget.style().polish(widget)
    widget.update()


def true_runs(flags: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each run of true flags, from which a view's selection is made."""
    for is_set, run in itertools.groupby(range(len(flags)), flags.__getitem__):
        if is_set:
            places = list(run)
            yield places[0], places[-1]
