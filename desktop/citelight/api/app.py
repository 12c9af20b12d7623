"""One open library with its models."""

import threading
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path

from citelight import folders
from citelight.answering import pipeline, prompt
from citelight.answering.answer import Event
from citelight.api import samples
from citelight.api.models import Models
from citelight.api.viewer import Viewer
from citelight.errors import CitelightError
from citelight.indexing import indexer, scan
from citelight.indexing.background import BackgroundIndexer
from citelight.language.detect import language_of
from citelight.library.store import Library
from citelight.process import Stopped
from citelight.search.finder import Results, search
from citelight.search.question import Question, Scope


class Citelight:
    def __init__(self, *, look_only: bool = False) -> None:
        self.models = Models(folders.home(), folders.models())
        self.library = Library(folders.home(), self.models.search.encoder, look_only=look_only)
        self.viewer = Viewer(self.library)
        self.background = BackgroundIndexer(self._index_if_possible)
        self.closing = threading.Event()
        """Set it to cut short the loading of a model."""
        if self.library.database.is_new:
            samples.install(self.library)

    def add(self, collection: int, paths: Iterable[Path]) -> None:
        """Queue files and folders. `index`, or the background indexer, reads them."""
        scan.add(self.library, collection, paths, own=(self.library.home, self.models.folder))
        self.background.wake()

    def remove(self, collection: int, paths: Iterable[Path]) -> None:
        scan.remove(self.library, collection, paths)
        self.background.wake()

    def delete_collection(self, collection: int) -> None:
        self.library.collections.delete(collection)
        self.background.wake()

    def index(self, collection: int | None = None) -> Generator[indexer.Progress, None, None]:
        self.models.search.require()
        return indexer.index(self.library, self.models.search, collection)

    def use_model(self, choice: str) -> None:
        """After a change of encoder, keyword search goes on while the new vectors are made."""
        with self.background.interrupted():
            before = self.models.search.encoder
            self.models.use(choice)
            if self.models.search.encoder != before:
                self.library.reindex(self.models.search.encoder)

    def search(self, question: Question, limit: int) -> Results:
        with self.background.held():
            return search(self.library, self.models.search, question, limit)

    def ask(
        self, question: Question, *, model: str | None = None, stop: threading.Event | None = None
    ) -> Generator[Event, None, None]:
        stop = stop or threading.Event()
        while self._is_about_to_read(question.scope) and not stop.wait(0.05):
            pass
        with self.background.held():
            yield from pipeline.answer(self.library, self.models.search, self.models.chat(model), question, stop)

    def warm_up(self, model: str | None = None, *, chat: bool = True) -> None:
        """Load what the first question needs. That question reports whatever is wrong."""
        with suppress(CitelightError, Stopped):
            self.models.search.embedder()
            self.models.search.reranker()
            language_of("")
            self.library.index.warm_up()
            if chat and (writer := self.models.chat(model)):
                writer.reading_speed(prompt.OPENING, self.closing)

    def close(self) -> None:
        self.background.close()
        self.models.close()
        self.viewer.close()
        try:
            if self.library.is_ours:
                indexer.tidy(self.library)
        finally:
            self.library.close()

    def _is_about_to_read(self, scope: Scope) -> bool:
        """A question asked just after the first drop waits for it, rather than find nothing."""
        unread = sum(map(self.library.files.count_unread, scope.collections))
        if not (unread and self.background.is_working):
            return False
        return not any(map(self.library.documents.sources, scope.collections))

    def _index_if_possible(self) -> Generator[indexer.Progress, None, None]:
        if self.models.search.are_installed():
            yield from self.index()
