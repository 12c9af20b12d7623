"""The box in which the question is typed."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFrame, QMenu, QTextEdit

from citelight.domain.files import File
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.widgets import column, literal, menu_button, row, set_current, tool

if TYPE_CHECKING:
    from citelight.ui.chat.mentions import Mentions

_TALLEST = 140


class Composer(QFrame):
    asked = Signal(str)
    stopped = Signal()
    scope_wanted = Signal()
    mentioned = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "composer")
        self.files: Sequence[File] = ()
        self.mentions: Mentions | None = None
        self._is_answering = False
        self.field = QTextEdit()
        self.field.setProperty("role", "typing")
        self.field.setAccessibleName(tr("Your question"))
        self.field.setAcceptRichText(False)
        self.field.setAcceptDrops(False)  # a dropped file goes to the window
        self.field.setTabChangesFocus(True)
        self.field.installEventFilter(self)
        self.field.document().documentLayout().documentSizeChanged.connect(self._update)
        self.field.textChanged.connect(self._update)
        self.field.textChanged.connect(self._offer_documents)
        self.scope = tool("filter", tr("All documents"), self.scope_wanted.emit, named=True)
        self.tools_menu = QMenu(self)
        """This lists the requests that need no words, such as to summarise."""
        tools = menu_button("table", tr("Tools"), self.tools_menu)
        self.send = tool("send", tr("Ask"), self._pressed)
        self.send.setProperty("role", "send")
        self.send.setFixedSize(30, 30)
        self.setLayout(
            column(self.field, row(self.scope, tools, None, self.send, spacing=2), spacing=2, margins=(10, 8, 8, 8))
        )
        self.set_answering(False)

    def set_answering(self, answering: bool) -> None:
        self._is_answering = answering
        name = tr("Stop") if answering else tr("Ask")
        self.send.setIcon(theme.icon("stop" if answering else "send", "on_accent"))
        self.send.setToolTip(name)
        self.send.setAccessibleName(name)
        self._update()

    def show_scope(self, description: str, *, is_limited: bool) -> None:
        self.scope.setText(literal(self.fontMetrics().elidedText(description, Qt.TextElideMode.ElideMiddle, 150)))
        self.scope.setIcon(theme.icon("filter", "accent" if is_limited else "muted"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and watched is self.field:
            set_current(self, event.type() == QEvent.Type.FocusIn)
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # With no typing to undo, the key is the window's.
            return event.matches(QKeySequence.StandardKey.Undo) and not self.field.document().isUndoAvailable()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if self.mentions and self.mentions.list.isVisible() and (is_enter or event.key() == Qt.Key.Key_Tab):
                self.mentions.pick(self.mentions.list.currentIndex())
                return True
            if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._ask()
                return True
        return False

    def write(self, text: str) -> None:
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self.field.setFocus()

    def _offer_documents(self) -> None:
        if not self.mentions and "@" in self.field.toPlainText():
            from citelight.ui.chat.mentions import Mentions

            self.mentions = Mentions(self.field, lambda: self.files, self.mentioned.emit)
            self.mentions.list.installEventFilter(self)
        if self.mentions:
            self.mentions.follow()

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
