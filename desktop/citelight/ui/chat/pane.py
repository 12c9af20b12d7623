"""The pane that shows one chat: its turns, the composer, and the question being answered."""

import functools
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QWidget

from citelight.app.facade import Citelight
from citelight.app.suggestions import Suggestion
from citelight.domain.answer import Answer, Quote, Route
from citelight.domain.events import Event
from citelight.domain.files import File
from citelight.domain.library import Collection
from citelight.domain.question import Question, Scope
from citelight.domain.request import Extract, Request
from citelight.domain.turns import Turn, history, last_answer
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.answer_queue import AnswerQueue, PendingAnswer
from citelight.ui.chat.composer import Composer
from citelight.ui.chat.empty_state import EmptyState
from citelight.ui.chat.setup_card import SetupCard
from citelight.ui.chat.turn import TurnView
from citelight.ui.widgets import clear, column, frame, row
from citelight.ui.worker import Worker, explain, only_if

_WIDEST = 760
_LONGEST_SELECTION = 600


class ChatPane(QFrame):
    cited = Signal(object, object)
    chats_changed = Signal()
    attention_wanted = Signal()
    """The chat has something to show, and should be brought to the front."""
    scope_changed = Signal()
    retry_wanted = Signal(object)
    export_wanted = Signal(object)
    change_wanted = Signal(object)

    def __init__(self, app: Citelight, worker: Worker) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setMinimumWidth(340)
        self.chat: int | None = None
        self.scope = Scope(())
        self.in_view: Callable[[], str] = str
        """This gives the path of the document that is open beside the chat."""
        self.views: list[TurnView] = []
        self._app, self._worker = app, worker
        self.queue = AnswerQueue(app.chats, self)
        self.queue.advanced.connect(self._advanced)
        self.queue.finished.connect(self._finished)
        self._collection: Collection | None = None
        self._watched: tuple[PendingAnswer, TurnView] | None = None
        """This holds the open chat's pending answer, and the view that shows it."""
        self._opened = 0
        """This counts changes of chat, so that late results for an earlier one can be dropped."""
        self._follows_end = True
        self._temporary_scope: Scope | None = None
        self._edited: TurnView | None = None
        self._held: list[Callable[[], None]] = []
        """These questions wait for the search models."""
        self.setup = SetupCard(app)
        self.setup.changed.connect(self._show_opening)
        for signal in (self.setup.changed, self.setup.searchable, self.chats_changed):
            signal.connect(self._answer_what_is_held)
        self.composer = Composer()
        self.setFocusProxy(self.composer.field)
        self.composer.asked.connect(lambda text: self.ask(text, instead_of=self._edited))
        self.composer.field.textChanged.connect(self._typed)
        self.composer.mentioned.connect(self._mention)
        self.composer.stopped.connect(self.stop)
        self.opening = EmptyState()
        self.opening.suggested.connect(self._ask_suggested)
        self._turns = column(spacing=22)
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setAccessibleName(tr("Chat"))
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = frame(column(self.opening, self._turns, None, spacing=16))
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
        return self.queue.of(self.chat) is not None

    def show_collection(self, collection: Collection) -> None:
        before, self._collection = self._collection, collection
        self.composer.field.setPlaceholderText(tr("Ask about {name}…", name=collection.name[:40]))
        if before and before.id != collection.id:
            self.setup.end_welcome()
        if before is None or before.id != collection.id:
            self.set_scope(Scope((collection.id,)))
            self.opening.offer([])
        self._show_opening()

    def set_scope(self, scope: Scope) -> None:
        is_another, self.scope = scope != self.scope, scope
        if is_another:
            self.scope_changed.emit()
        self.composer.show_scope(scope.described(), is_limited=scope.is_limited)

    def open_chat(self, chat: int | None) -> None:
        self._watched = None
        self.composer.set_answering(False)
        if self.scope == self._temporary_scope:
            self.set_scope(Scope(self.scope.collections[:1]))
        self._temporary_scope = None
        self._opened += 1
        self.chat, self.views, self._follows_end, self._held = chat, [], True, []
        clear(self._turns)
        self._show_opening()
        opened = self._opened

        def show(saved: list[Turn]) -> None:
            for turn in saved:
                self._add_view(turn.question).show_saved(turn)
            if pending := self.queue.of(chat):
                resumed = (v for v in self.views if v.turn and pending.replaces and v.turn.id == pending.replaces.id)
                self._watch(pending, next(resumed, None) or self._add_view(pending.question.text))

        if chat is not None:
            self._worker.run(lambda: self._app.chats.turns(chat), only_if(lambda: opened == self._opened, show))

    def ask(
        self,
        text: str,
        request: Request | Route | None = None,
        scope: Scope | None = None,
        *,
        instead_of: TurnView | None = None,
        model: str | None = None,
    ) -> None:
        """Ask a question. One that is asked instead of an earlier one follows on from what came before that."""
        if self.is_answering or not self._collection or not text:
            return
        before = self.views[: self.views.index(instead_of)] if instead_of in self.views else self.views
        said = [earlier.turn for earlier in before if earlier.turn]
        self.setup.end_welcome()
        view = self._add_view(text[:2000])
        self.attention_wanted.emit()
        is_ready = self._app.models.can_search()
        try:
            question = Question(text, scope or self.scope, history(said))
            if not is_ready and not self.setup.is_downloading:
                self.setup.offer_what_is_missing()
                raise CitelightError(tr("Citelight can answer once the download above is done."))
        except CitelightError as error:
            view.show_failure(str(error))  # and the question stays in the composer
            return
        if self.composer.field.toPlainText().strip() == text:
            self.composer.field.clear()
        answer = functools.partial(self._answer, question, request, view, last_answer(said), model)
        if is_ready:
            answer()
        else:
            view.status.setText(tr("This is answered as soon as the first part of the download is there."))
            self._held.append(answer)

    def ask_about(self, collection: int, path: str, words: str) -> None:
        home = self.scope.collections[0]
        is_here = any(printable(file.location) == path for file in self.composer.files)
        self._limit_for_now(Scope((home,), (path,)) if is_here else Scope(tuple(dict.fromkeys((home, collection)))))
        self.attention_wanted.emit()
        if words := " ".join(words.split()):
            shortened = words[:_LONGEST_SELECTION] + "…" if len(words) > _LONGEST_SELECTION else words
            self.composer.write(
                tr("About “{shortened}”:", shortened=shortened) + " " + self.composer.field.toPlainText()
            )

    def _mention(self, file: File) -> None:
        typed = self.composer.field.toPlainText()
        named = (path for path in self.scope.documents if Path(path).name in typed)
        self._limit_for_now(Scope(self.scope.collections[:1], tuple(dict.fromkeys((*named, printable(file.location))))))

    def _limit_for_now(self, scope: Scope) -> None:
        """Limit where to look, until another chat is opened."""
        self._temporary_scope = scope
        self.set_scope(scope)

    def _ask_suggested(self, suggestion: Suggestion) -> None:
        self.ask(suggestion.question, suggestion.request, Scope(self.scope.collections[:1], suggestion.documents))

    def _answer_what_is_held(self) -> None:
        if self._held and not self.is_answering and self._app.models.can_search():
            self._app.wake_indexing()  # or the question would not wait for the documents
            self._held.pop(0)()

    def _edit(self, view: TurnView) -> None:
        if view.turn:
            self._limit_for_now(view.turn.answer.trace.scope)
            self.composer.write(view.turn.question)
            self._edited = view

    def _typed(self) -> None:
        if not self.composer.field.toPlainText():
            self._edited = None

    def retry(self, view: TurnView, model: str | None = None) -> None:
        if turn := view.turn:
            # Another model may understand the words better, but a button's request has no words to read again.
            route, request = turn.answer.route, turn.answer.request
            self.ask(
                turn.question,
                (request or route) if route != "search" else None,
                turn.answer.trace.scope,
                instead_of=view,
                model=model,
            )

    def _ask_again(self, view: TurnView, request: Request | Route) -> None:
        """Put a turn's question again with another request. A table that was stopped goes on in its place."""
        if (turn := view.turn) and not self.is_answering:
            if isinstance(request, Extract) and request.resumes:
                self._answer(Question(turn.question, turn.answer.trace.scope), request, view, turn.answer)
            else:
                self.ask(turn.question, request, turn.answer.trace.scope)

    def stop(self) -> None:
        if pending := self.queue.of(self.chat):
            self.queue.stop(pending)

    def show_current(self, quote: Quote | None) -> None:
        for view in self.views:
            view.show_current(quote)

    def close_down(self) -> None:
        self.queue.close()
        self.setup.close_down()

    def _answer(
        self,
        question: Question,
        request: Request | Route | None,
        view: TurnView,
        last: Answer | None,
        model: str | None = None,
    ) -> None:
        in_view = self.in_view()

        def answering(stop: threading.Event) -> Iterator[Event]:
            return self._app.ask(question, request, earlier=last, in_view=in_view, model=model, stop=stop)

        pending = self.queue.add(question, self.chat, view.turn, answering)
        self.chat = pending.chat
        self._watch(pending, view)
        self.chats_changed.emit()

    def _watch(self, pending: PendingAnswer, view: TurnView) -> None:
        self._watched = pending, view
        self.composer.set_answering(True)
        for event in pending.events:
            view.show_event(event)

    def _advanced(self, pending: PendingAnswer, event: Event) -> None:
        if self._watched and self._watched[0] is pending:
            self._watched[1].show_event(event)

    def _finished(self, pending: PendingAnswer, result: Turn | Exception | None) -> None:
        chat = result.chat if isinstance(result, Turn) else pending.saved_chat
        if self._watched and self._watched[0] is pending:
            view, self._watched = self._watched[1], None
            self.composer.set_answering(False)
            self.chat = chat
            if isinstance(result, Turn):
                view.show_saved(result)
            else:
                view.show_failure(explain(result) if result else tr("Stopped."))
                if not self.composer.field.toPlainText():
                    self.composer.field.setPlainText(pending.question.text)
        elif self.chat == pending.chat:  # the user has come back, and its turns were still being loaded
            self.open_chat(chat)
        elif isinstance(result, Exception):
            self._worker.failed.emit(result)
        self.chats_changed.emit()

    def _add_view(self, question: str) -> TurnView:
        view = TurnView(question)
        view.cited.connect(self.cited)
        view.asked_again.connect(lambda request: self._ask_again(view, request))
        view.replied.connect(lambda text, how: self.ask(text, how, view.answer.trace.scope if view.answer else None))
        view.change_wanted.connect(self.change_wanted)
        view.edit_wanted.connect(lambda: self._edit(view))
        view.retry_wanted.connect(lambda: self.retry_wanted.emit(view))
        view.export_wanted.connect(self.export_wanted)
        view.marked.connect(lambda turn, mark: self._worker.run(lambda: self._app.chats.mark(turn, mark)))
        self.views.append(view)
        self._turns.addWidget(view)
        self._follows_end = True
        self._show_opening()
        return view

    def _grown(self) -> None:
        """Follow the last answer as it grows, but never scroll its question out of sight."""
        if self._follows_end and self.views:
            self._scroll.verticalScrollBar().setValue(self.views[-1].mapTo(self._content, QPoint()).y() - 12)

    def _scrolled(self) -> None:
        bar = self._scroll.verticalScrollBar()
        self._follows_end = bar.sliderPosition() >= bar.maximum() - 8

    def _show_opening(self) -> None:
        collection = self._collection
        is_empty = not (self.views or self.chat or self.setup.is_welcoming)
        self.opening.setVisible(bool(is_empty and collection))
        self.opening.picture.setVisible(self.setup.isHidden())
        if is_empty and collection:
            self.opening.show_collection(collection)
            offer = only_if(lambda: collection == self._collection, self.opening.offer)
            self._worker.run(lambda: self._app.suggestions(collection), offer)


def _centred(widget: QWidget, *, top: int, bottom: int) -> QBoxLayout:
    widget.setMaximumWidth(_WIDEST)
    layout = row(None, widget, None, spacing=0, margins=(22, top, 22, bottom))
    layout.setStretchFactor(widget, 1000)
    return layout
