"""The bar that appears when words or cells of a source are selected."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame

from citelight.system.translation import tr
from citelight.ui.widgets import button, row
from citelight.ui.worker import Worker

Words = Callable[[], str]
"""Such a function gives the selected text, and is called off the GUI thread."""


class SelectionBar(QFrame):
    asked_about = Signal(str)

    def __init__(self, worker: Worker, cited: Callable[[], str]) -> None:
        """Take the function that gives the cited words, which the commands use when nothing is selected."""
        super().__init__()
        self.setProperty("role", "footer")
        self._worker, self._cited = worker, cited
        self._words: str | Words = ""
        self.copy_button = button(tr("Copy"), self.copy, "compact")
        self.ask_button = button(tr("Ask about this"), self.ask_about, "compact")
        self.setLayout(row(None, self.copy_button, self.ask_button, None, margins=(8, 5, 8, 5)))
        self.hide()

    def offer(self, words: str | Words) -> None:
        self._words = words
        self.setVisible(bool(words))

    def copy(self) -> None:
        self._use(lambda words: QApplication.clipboard().setText(words))

    def ask_about(self) -> None:
        self._use(self.asked_about.emit)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handle the Copy key for the views that cannot copy by themselves."""
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
            return True
        return False

    def _use(self, use: Callable[[str], object]) -> None:
        if callable(self._words):
            self._worker.run(self._words, use)
        elif words := self._words or self._cited():
            use(words)
