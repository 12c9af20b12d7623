"""Answer questions one after another, and save them. Each answer goes on whichever chat is in view."""

import itertools
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from citelight.app.chats import Chats
from citelight.domain.answer import Answer
from citelight.domain.events import Event, Status, TaskProgress
from citelight.domain.library import Chat
from citelight.domain.question import Question
from citelight.domain.turns import Turn
from citelight.system.translation import tr
from citelight.ui.worker import Worker


@dataclass(eq=False)
class PendingAnswer:
    question: Question
    chat: int
    """This is negative for a new chat, which is saved only with its first answer."""
    replaces: Turn | None
    answering: Callable[[threading.Event], Iterator[Event]]
    stop: threading.Event = field(default_factory=threading.Event)
    events: list[Event] = field(default_factory=list)
    """These are enough of the events so far to show the answer again."""

    @property
    def collection(self) -> int:
        return self.question.scope.collections[0]

    @property
    def saved_chat(self) -> int | None:
        """The chat's id, or None while the chat is new."""
        return self.chat if self.chat > 0 else None

    @property
    def progress(self) -> str:
        last = next((event for event in reversed(self.events) if isinstance(event, TaskProgress)), None)
        return tr("{done} of {total}", done=last.done, total=last.total) if last else tr("Working…")


class AnswerQueue(QObject):
    changed = Signal()
    advanced = Signal(object, object)
    """It carries a pending answer and its latest event."""
    finished = Signal(object, object)
    """It carries a pending answer and its turn, its error, or None if nothing was saved."""

    def __init__(self, chats: Chats, parent: QObject) -> None:
        super().__init__(parent)
        self.pending: list[PendingAnswer] = []
        """The first is under way."""
        self._chats, self._worker = chats, Worker(self)
        self._unsaved_ids = itertools.count(-1, -1)

    def add(
        self,
        question: Question,
        chat: int | None,
        replaces: Turn | None,
        answering: Callable[[threading.Event], Iterator[Event]],
    ) -> PendingAnswer:
        pending = PendingAnswer(question, chat or next(self._unsaved_ids), replaces, answering)
        self.pending.append(pending)
        if len(self.pending) > 1:
            pending.events.append(Status(tr("Waiting for the answer in another chat…")))
        else:
            self._start(pending)
        self.changed.emit()
        return pending

    def of(self, chat: int | None) -> PendingAnswer | None:
        return next((pending for pending in self.pending if pending.chat == chat), None)

    def unsaved_chats(self, collection: int) -> list[Chat]:
        new = (pending for pending in reversed(self.pending) if pending.chat < 0 and pending.collection == collection)
        return [Chat(pending.chat, pending.question.text) for pending in new]

    def stop(self, pending: PendingAnswer) -> None:
        pending.stop.set()
        if pending in self.pending[1:]:
            self._finish(pending, None)

    def close(self) -> None:
        """Stop all answers. The one under way is saved as far as it got."""
        for pending in self.pending:
            pending.stop.set()
        self._worker.close()

    def _start(self, pending: PendingAnswer) -> None:
        def finish(result: Turn | Exception | None) -> None:
            self._finish(pending, result)

        if pending.events:
            self._advance(pending, Status(tr("Searching your documents…")))
        self._worker.run(lambda: self._answer(pending), finish, finish)

    def _answer(self, pending: PendingAnswer) -> Turn | None:
        for event in pending.answering(pending.stop):
            self._worker.post(lambda latest: self._advance(pending, latest), event)
            if isinstance(event, Answer) and pending.replaces:
                return self._chats.replace_answer(pending.replaces, event)
            if isinstance(event, Answer):
                return self._chats.save(pending.collection, pending.saved_chat, pending.question.text, event)
        return None

    def _advance(self, pending: PendingAnswer, event: Event) -> None:
        if isinstance(event, TaskProgress) and event.so_far:
            pending.events.clear()
        pending.events.append(event)
        self.advanced.emit(pending, event)
        if isinstance(event, TaskProgress):
            self.changed.emit()

    def _finish(self, pending: PendingAnswer, result: Turn | Exception | None) -> None:
        was_first = pending is self.pending[0]
        self.pending.remove(pending)
        if was_first and self.pending:
            self._start(self.pending[0])
        self.finished.emit(pending, result)
        self.changed.emit()
