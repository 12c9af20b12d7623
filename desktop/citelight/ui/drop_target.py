"""Take files that are dragged anywhere onto the window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow

from citelight.system.translation import tr
from citelight.ui.widgets import Picture, column, label, row


class DropTarget(QFrame):
    """Covers the window while files hover over it."""

    dropped = Signal(object)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setProperty("role", "drop")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        words = (
            label(tr("Drop to add"), "display", wrap=False),
            label(tr("The files stay where they are."), "muted", wrap=False),
        )
        self.setLayout(column(None, *(row(None, part, None) for part in (Picture("drop", 48, "accent"), *words)), None))
        self.hide()
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hide()
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        # Accepting a proposed move would have the file manager delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.setGeometry(self._window.rect().adjusted(12, 12, -12, -12))
        self.raise_()
        self.setVisible(event.type() != QEvent.Type.Drop)
        if event.type() == QEvent.Type.Drop:
            self.dropped.emit(paths)
        return True
