"""The questions that are being answered, one after another. Each goes on whichever chat is in view."""

import itertools
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from citelight.domain.answer import Answer
from citelight.domain.events import Event, Status, TaskProgress
from citelight.domain.library import Chat
from citelight.domain.question import Question
from citelight.storage import turns
from citelight.storage.library import Library
from citelight.storage.turns import Turn
from citelight.system.translation import tr
from citelight.ui.worker import Worker


@dataclass(eq=False)
class Work:
    question: Question
    chat: int
    """Negative for a new chat, which is saved only with its first answer."""
    replaces: Turn | None
    answering: Callable[[threading.Event], Iterator[Event]]
    stop: threading.Event = field(default_factory=threading.Event)
    events: list[Event] = field(default_factory=list)
    """Enough of those so far to show it again."""

    @property
    def collection(self) -> int:
        return self.question.scope.collections[0]

    @property
    def progress(self) -> str:
        last = next((event for event in reversed(self.events) if isinstance(event, TaskProgress)), None)
        return tr("{done} of {total}", done=last.done, total=last.total) if last else tr("Working…")


class WorkQueue(QObject):
    changed = Signal()
    advanced = Signal(object, object)
    """A piece of work, and its latest event."""
    finished = Signal(object, object)
    """A piece of work, and its turn, its error, or None if nothing was saved."""

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.pending: list[Work] = []
        """The first is under way."""
        self._library, self._worker = library, Worker(self)
        self._unsaved_ids = itertools.count(-1, -1)

    def add(
        self,
        question: Question,
        chat: int | None,
        replaces: Turn | None,
        answering: Callable[[threading.Event], Iterator[Event]],
    ) -> Work:
        self.pending.append(work := Work(question, chat or next(self._unsaved_ids), replaces, answering))
        if self.pending[1:]:
            work.events.append(Status(tr("Waiting for the answer in another chat…")))
        else:
            self._start(work)
        self.changed.emit()
        return work

    def of(self, chat: int | None) -> Work | None:
        return next((work for work in self.pending if work.chat == chat), None)

    def unsaved_chats(self, collection: int) -> list[Chat]:
        new = (work for work in reversed(self.pending) if work.chat < 0 and work.collection == collection)
        return [Chat(work.chat, work.question.text) for work in new]

    def stop(self, work: Work) -> None:
        work.stop.set()
        if work in self.pending[1:]:
            self._finish(work, None)

    def close(self) -> None:
        """An answer under way is saved as far as it got."""
        for work in self.pending:
            work.stop.set()
        self._worker.close()

    def _start(self, work: Work) -> None:
        def finish(result: Turn | Exception | None) -> None:
            self._finish(work, result)

        if work.events:
            self._advance(work, Status(tr("Searching your documents…")))
        self._worker.run(lambda: self._answer(work), finish, finish)

    def _answer(self, work: Work) -> Turn | None:
        for event in work.answering(work.stop):
            self._worker.post(lambda latest: self._advance(work, latest), event)
            if isinstance(event, Answer) and work.replaces:
                return turns.replaced(self._library, work.replaces, event)
            if isinstance(event, Answer):
                chat = work.chat if work.chat > 0 else None
                return turns.save(self._library, work.collection, chat, work.question.text, event)
        return None

    def _advance(self, work: Work, event: Event) -> None:
        if isinstance(event, TaskProgress) and event.so_far:
            work.events.clear()
        work.events.append(event)
        self.advanced.emit(work, event)
        if isinstance(event, TaskProgress):
            self.changed.emit()

    def _finish(self, work: Work, result: Turn | Exception | None) -> None:
        was_first = work is self.pending[0]
        self.pending.remove(work)
        if was_first and self.pending:
            self._start(self.pending[0])
        self.finished.emit(work, result)
        self.changed.emit()
