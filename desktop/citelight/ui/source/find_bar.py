"""The bar for finding words in the document in view."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from citelight.app.viewer import MOST_MATCHES
from citelight.domain.blocks import Span
from citelight.system.translation import tr
from citelight.ui.widgets import filter_field, label, row, tool
from citelight.ui.worker import Worker, only_if

_PAUSE_MILLISECONDS = 250


class FindBar(QFrame):
    found = Signal(object)

    def __init__(self, worker: Worker, find: Callable[[str], list[Span]]) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self._worker, self._find = worker, find
        self._matches: list[Span] | None = None
        self._at = self._request = 0
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(lambda: self.step(0))
        self.field = filter_field(tr("Find in this document"))
        self.field.textChanged.connect(self._typed)
        self.field.returnPressed.connect(lambda: self.step(1))
        self.count = label(role="small", wrap=False)
        self.previous = tool("up", tr("Previous match"), lambda: self.step(-1))
        self.next = tool("down", tr("Next match"), lambda: self.step(1))
        close = tool("close", tr("Stop finding"), self.hide)
        self.setLayout(
            row(self.field, 4, self.count, self.previous, self.next, close, spacing=2, margins=(12, 6, 8, 6))
        )

    def forget(self) -> None:
        """Drop the matches, since the typed words or the document have changed."""
        self._request += 1
        self._matches = None
        self.count.clear()

    def step(self, by: int) -> None:
        self._pause.stop()
        request, typed = self._request, self.field.text()
        if self._matches is not None:
            self._go(self._at + by)
        elif typed.strip():
            self._worker.run(lambda: self._find(typed), only_if(lambda: request == self._request, self._take))

    def _typed(self) -> None:
        self.forget()
        self._pause.start()

    def _take(self, matches: list[Span]) -> None:
        self._matches = matches
        self._go(0)

    def _go(self, number: int) -> None:
        if not self._matches:
            self.count.setText(tr("No match"))
            return
        self._at = number % len(self._matches)
        total = format(len(self._matches), ",")
        if len(self._matches) == MOST_MATCHES:
            total += "+"
        self.count.setText(tr("{at:,} of {total}", at=self._at + 1, total=total))
        self.found.emit(self._matches[self._at])
