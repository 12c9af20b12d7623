"""One chat: its turns, the composer, and the question being answered."""

import functools
import threading
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QSizePolicy, QWidget

from citelight.answering.answer import Answer, Quote
from citelight.api import samples, turns
from citelight.api.app import Citelight
from citelight.api.turns import Turn
from citelight.errors import CitelightError
from citelight.library.collections import Collection
from citelight.search.question import Question, Scope
from citelight.surveying.way import AS_ASKED, Way
from citelight.ui.chat.composer import Composer
from citelight.ui.chat.setup import SetupCard
from citelight.ui.chat.turn import TurnView
from citelight.ui.widgets import Picture, button, clear, column, frame, label, row
from citelight.ui.worker import Worker, explain, only_if

_WIDEST = 760


class ChatPane(QFrame):
    cited = Signal(object, object)
    saved = Signal()
    add_wanted = Signal()
    export_wanted = Signal(object)

    def __init__(self, app: Citelight, library: Worker) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setMinimumWidth(340)
        self.chat: int | None = None
        self.scope = Scope(())
        self.in_view: Callable[[], str] = str
        """Gives the path of the document that is open beside the chat."""
        self.views: list[TurnView] = []
        self._app, self._library = app, library
        self._answering = Worker(self)
        self._collection: Collection | None = None
        self._stop: threading.Event | None = None
        self._opened = 0
        """Counts changes of chat, so that late results for an earlier one can be dropped."""
        self._follows_end = True
        self.setup = SetupCard(app)
        self.composer = Composer()
        self.composer.asked.connect(self.ask)
        self.composer.stopped.connect(self.stop)
        self._welcome = column()
        self._turns = column(spacing=22)
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = frame(column(self._welcome, self._turns, None, spacing=16))
        self._content = frame(_centred(content, top=20, bottom=12), "page")
        self._scroll.setWidget(self._content)
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(lambda: QTimer.singleShot(0, self, self._grown))  # once the turns have moved
        bar.actionTriggered.connect(self._scrolled)
        layout = column(
            _centred(self.setup, top=0, bottom=0), self._scroll, _centred(self.composer, top=4, bottom=16), spacing=0
        )
        layout.setStretchFactor(self._scroll, 1)
        self.setLayout(layout)

    @property
    def is_answering(self) -> bool:
        return self._stop is not None

    def show_collection(self, collection: Collection) -> None:
        before, self._collection = self._collection, collection
        self.composer.field.setPlaceholderText(f"Ask about {collection.name}…")
        if before is None or before.id != collection.id:
            self.set_scope(Scope((collection.id,)))
        if before != collection:
            self._show_welcome()

    def set_scope(self, scope: Scope) -> None:
        self.scope = scope
        self.composer.show_scope(scope.described(), is_limited=scope != Scope(scope.collections[:1]))

    def open_chat(self, chat: int | None) -> None:
        self.stop()
        self._opened += 1
        self.chat, self.views, self._follows_end = chat, [], True
        clear(self._turns)
        self._show_welcome()
        opened = self._opened

        def show(saved: list[Turn]) -> None:
            for turn in saved if opened == self._opened else ():
                self._add_view(turn.question).show_saved(turn)

        if chat is not None:
            self._library.run(lambda: turns.load(self._app.library, chat), show)

    def ask(self, text: str, way: Way = AS_ASKED, scope: Scope | None = None) -> None:
        if self._stop or not self._collection or not text:
            return
        view = self._add_view(text[:2000])
        history = turns.history([earlier.turn for earlier in self.views if earlier.turn])
        try:
            question = Question(text, scope or self.scope, history)
            if not self._app.models.search.are_installed():
                self.setup.offer_what_is_missing()
                raise CitelightError("Citelight can answer once the download above is done.")
        except CitelightError as error:
            view.show_failure(str(error))  # and the question stays in the composer
            return
        if self.composer.field.toPlainText().strip() == text:
            self.composer.field.clear()
        self._answer(question, replace(way, in_view=self.in_view()), view)

    def _ask_again(self, view: TurnView, way: Way) -> None:
        """A table that was stopped goes on in its place."""
        if (turn := view.turn) and not self._stop:
            if way.begun:
                self._answer(Question(turn.question, turn.answer.trace.scope), way, view)
            else:
                self.ask(turn.question, way, turn.answer.trace.scope)

    def stop(self) -> None:
        if self._stop:
            self._stop.set()

    def show_current(self, quote: Quote | None) -> None:
        for view in self.views:
            view.show_current(quote)

    def close_down(self) -> None:
        """An answer under way is saved as far as it got."""
        self.stop()
        self._answering.close()
        self.setup.close_down()

    def _answer(self, question: Question, way: Way, view: TurnView) -> None:
        stop = self._stop = threading.Event()
        self.composer.set_answering(True)
        opened, chat, earlier = self._opened, self.chat, view.turn

        def answer() -> Turn | None:
            for event in self._app.ask(question, way, stop=stop):
                self._answering.post(only_if(lambda: opened == self._opened, view.show_event), event)
                if isinstance(event, Answer) and earlier:
                    return turns.replaced(self._app.library, earlier, event)
                if isinstance(event, Answer):
                    return turns.save(self._app.library, question.scope.collections[0], chat, question.text, event)
            return None

        def finish(result: Turn | Exception | None) -> None:
            self._stop = None
            self.composer.set_answering(False)
            if opened == self._opened and isinstance(result, Turn):
                self.chat = result.chat
                view.show_saved(result)
            elif opened == self._opened and isinstance(result, Exception):
                view.show_failure(explain(result))
                if not self.composer.field.toPlainText():
                    self.composer.field.setPlainText(question.text)
            elif isinstance(result, Turn) and result.chat == self.chat:
                self.open_chat(self.chat)  # the user left and came back before it was saved
            self.saved.emit()

        self._answering.run(answer, finish, finish)

    def _add_view(self, question: str) -> TurnView:
        view = TurnView(question)
        view.cited.connect(self.cited)
        view.asked_again.connect(lambda way: self._ask_again(view, way))
        view.replied.connect(lambda reply: self.ask(reply, AS_ASKED, view.answer.trace.scope if view.answer else None))
        view.export_wanted.connect(self.export_wanted)
        view.marked.connect(lambda turn, mark: self._library.run(lambda: self._app.library.chats.mark(turn, mark)))
        self.views.append(view)
        self._turns.addWidget(view)
        self._follows_end = True
        self._show_welcome()
        return view

    def _grown(self) -> None:
        """Follow the last answer as it grows, but never scroll its question out of sight."""
        if self._follows_end and self.views:
            self._scroll.verticalScrollBar().setValue(self.views[-1].mapTo(self._content, QPoint()).y() - 12)

    def _scrolled(self) -> None:
        bar = self._scroll.verticalScrollBar()
        self._follows_end = bar.sliderPosition() >= bar.maximum() - 8

    def _show_welcome(self) -> None:
        clear(self._welcome)
        if self.views or self.chat or not (collection := self._collection):
            return
        if collection.files:
            title, text = f"Ask about {collection.name}", "Every sentence of an answer links to its source."
        else:
            title = f"Add documents to {collection.name}"
            text = "Drop documents, scans, spreadsheets or mail, or whole folders, anywhere on this window."
        body = column(24, Picture("citelight", 44), 4, label(title, "display"), label(text, "muted"), 10)
        if not collection.files:
            body.addLayout(row(button("Add documents…", self.add_wanted.emit, "primary"), None))
        for question in samples.QUESTIONS if collection.name == samples.NAME and collection.files else ():
            suggestion = button(question, functools.partial(self.ask, question), "suggestion")
            suggestion.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            body.addWidget(suggestion)
        self._welcome.addWidget(frame(body))


def _centred(widget: QWidget, *, top: int, bottom: int) -> QBoxLayout:
    widget.setMaximumWidth(_WIDEST)
    layout = row(None, widget, None, spacing=0, margins=(22, top, 22, bottom))
    layout.setStretchFactor(widget, 1000)
    return layout
