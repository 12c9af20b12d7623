"""A quote with its place. Clicking it opens the source."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL
from citelight.ui.widgets import ElidedLabel, column, label, row


def place_of(quote: Quote) -> str:
    return f"{quote.name}  ·  {quote.place}" if quote.place else quote.name


def _from_first_match(text: str, typed: str, longest: int) -> str:
    words = sorted(re.findall(r"\w+", typed), key=len, reverse=True)
    match = next(filter(None, (re.search(re.escape(word), text, re.IGNORECASE) for word in words)), None)
    if not match or match.end() < longest * 2 // 3:
        return text
    return "…" + re.sub(r"^\w{0,15}\W+", "", text[max(match.start() - longest // 4, 0) :])


class QuoteCard(QFrame):
    chosen = Signal(object)

    def __init__(self, quote: Quote, number: int | None = None, *, longest: int = 320, near: str = "") -> None:
        """Show at most `longest` characters of the quote, from the part that has the words in `near`."""
        super().__init__()
        self.quote = quote
        self.setProperty("role", "quote")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(place_of(quote))
        self.setAccessibleDescription(quote.text)
        badge = [label(str(number), "number", wrap=False)] if number else []
        layout = column(row(*badge, ElidedLabel(place_of(quote), "section")), spacing=4, margins=(12, 9, 12, 9))
        if longest:
            text = re.sub(r"\n+", "\n", re.sub(f"{CELL}+", "  ·  ", quote.text.strip()))
            text = _from_first_match(text, near, longest)
            layout.addWidget(label(text if len(text) <= longest else re.sub(r"\W+\w{0,15}$", "", text[:longest]) + "…"))
        self.setLayout(layout)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.chosen.emit(self.quote)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self.quote)
        else:
            super().keyPressEvent(event)
