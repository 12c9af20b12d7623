"""The Search tab, which lists the passages that match, without an answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea

from citelight.app.facade import Citelight
from citelight.domain.answer import Quote
from citelight.domain.question import LONGEST_QUESTION, Question, Scope
from citelight.system.translation import tr, trn
from citelight.ui.quote_card import QuoteCard
from citelight.ui.widgets import clear, column, filter_field, frame, label, set_current
from citelight.ui.worker import Worker, explain

_PASSAGES = 20
_PAUSE_MILLISECONDS = 450


class SearchView(QFrame):
    cited = Signal(object, object)

    def __init__(self, app: Citelight, scope: Callable[[], Scope]) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.cards: list[QuoteCard] = []
        self._app, self._scope = app, scope
        self._worker = Worker(self)
        self._request = 0
        self.field = filter_field(tr("Search for words or a topic"))
        self.field.setMaxLength(LONGEST_QUESTION)
        self.setFocusProxy(self.field)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.search)
        self.field.textChanged.connect(lambda: self._pause.start())
        self.field.returnPressed.connect(self.search)
        self.status = label(role="muted")
        self._found = column(spacing=8)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setAccessibleName(tr("Passages"))
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(frame(column(self._found, None, margins=(22, 0, 22, 16)), "page"))
        self.setLayout(column(column(self.field, self.status, margins=(22, 16, 22, 2)), scroll))
        self.search()

    def search(self) -> None:
        self._pause.stop()
        self._request += 1
        request, scope = self._request, self._scope()
        if not (text := self.field.text().strip()):
            self._show([], tr("The passages that match best are listed here, without an answer."))
            return

        def find() -> list[Quote]:
            return self._app.passages(Question(text, scope), _PASSAGES) if request == self._request else []

        def finish(found: list[Quote] | Exception) -> None:
            if request != self._request:
                return
            if isinstance(found, Exception):
                self._show([], explain(found))
            elif found:
                count = trn("{n} passage.", "{n} passages, best first.", len(found))
                self._show(
                    found,
                    tr("{count} Where to look: {where}.", count=count, where=scope.described())
                    if scope.is_limited
                    else count,
                )
            else:
                self._show([], tr("Nothing matches. Try other words, or another collection."))

        self.status.setText(tr("Searching your documents…"))
        self._worker.run(find, finish, finish)

    def show_current(self, quote: Quote | None) -> None:
        for card in self.cards:
            set_current(card, card.quote == quote)

    def close_down(self) -> None:
        self._request += 1
        self._worker.close()

    def _show(self, quotes: list[Quote], status: str) -> None:
        self.status.setText(status)
        clear(self._found)
        self.cards = [QuoteCard(quote, longest=240, near=self.field.text()) for quote in quotes]
        for card in self.cards:
            card.chosen.connect(lambda quote: self.cited.emit(quote, quotes))
            self._found.addWidget(card)
