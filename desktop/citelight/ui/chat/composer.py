"""Where the question is typed."""

import math

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QTextEdit

from citelight.ui import theme
from citelight.ui.widgets import column, literal, menu_button, row, set_current, tool

_TALLEST = 140


class Composer(QFrame):
    asked = Signal(str)
    stopped = Signal()
    scope_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "composer")
        self._is_answering = False
        self.field = QTextEdit()
        self.field.setProperty("role", "bare")
        self.field.setAccessibleName("Your question")
        self.field.setAcceptRichText(False)
        self.field.setAcceptDrops(False)  # a dropped file goes to the window
        self.field.setTabChangesFocus(True)
        self.field.document().setDefaultFont(theme.font("reading"))
        self.field.installEventFilter(self)
        self.field.document().documentLayout().documentSizeChanged.connect(self._update)
        self.field.textChanged.connect(self._update)
        self.scope = tool("filter", "All documents", self.scope_wanted.emit, named=True)
        self.whole = QMenu(self)
        """Questions about whole documents."""
        tools = menu_button("table", "Tools", self.whole)
        self.send = tool("send", "Ask", self._pressed)
        self.send.setProperty("role", "send")
        self.send.setFixedSize(30, 30)
        self.setLayout(
            column(self.field, row(self.scope, tools, None, self.send, spacing=2), spacing=2, margins=(10, 8, 8, 8))
        )
        self.set_answering(False)

    def set_answering(self, answering: bool) -> None:
        self._is_answering = answering
        name = "Stop" if answering else "Ask"
        self.send.setIcon(theme.icon("stop" if answering else "send", "on_accent"))
        self.send.setToolTip(name)
        self.send.setAccessibleName(name)
        self._update()

    def show_scope(self, description: str, *, is_limited: bool) -> None:
        self.scope.setText(literal(self.fontMetrics().elidedText(description, Qt.TextElideMode.ElideMiddle, 150)))
        self.scope.setIcon(theme.icon("filter", "accent" if is_limited else "muted"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            set_current(self, event.type() == QEvent.Type.FocusIn)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._ask()
                return True
        return False

    def _pressed(self) -> None:
        if self._is_answering:
            self.stopped.emit()
        else:
            self._ask()

    def _ask(self) -> None:
        if not self._is_answering and (text := self.field.toPlainText().strip()):
            self.asked.emit(text)

    def _update(self) -> None:
        self.field.setFixedHeight(min(max(math.ceil(self.field.document().size().height()), 28), _TALLEST))
        self.send.setEnabled(self._is_answering or bool(self.field.toPlainText().strip()))
