"""Open a library with its models, and offer all that the window and the command line can do with them.

Search and answering are imported when they are first needed, so that the window opens sooner.
"""

import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from citelight.app import samples
from citelight.app.backups import Backups
from citelight.app.chats import Chats
from citelight.app.collections import Collections
from citelight.app.contents import Contents
from citelight.app.models import LEFT_GPU, Models
from citelight.app.suggestions import Suggestion, suggestions
from citelight.app.viewer import Viewer
from citelight.domain.answer import Answer, Quote, Route, Table
from citelight.domain.events import Event, Progress
from citelight.domain.files import File
from citelight.domain.library import Collection
from citelight.domain.models import DownloadProgress
from citelight.domain.question import Question, Scope
from citelight.domain.request import Request
from citelight.indexing import indexer
from citelight.indexing.background import BackgroundIndexer, Report
from citelight.indexing.watcher import Watcher
from citelight.storage.erasure import erase
from citelight.storage.library import Library
from citelight.system import paths
from citelight.system.errors import CitelightError
from citelight.system.process import Stopped

if TYPE_CHECKING:
    from citelight.app.evaluation import Evaluation
    from citelight.app.tables import TableOutline
    from citelight.retrieval.search import Results

_PATIENCE_SECONDS = 5
_LONG_PATIENCE_SECONDS = 30
"""A question waits this long for a few small files, which need it only on a computer that is busy."""
_FEW_FILES, _FEW_BYTES = 5, 500_000


class Citelight:
    def __init__(self, *, look_only: bool = False) -> None:
        self.closing = threading.Event()
        """Set it to cut short whatever is being loaded, drawn or looked for."""
        self.home = paths.home()
        self.models = Models(self.home, paths.models())
        self.library = Library(self.home, self.models.encoder, look_only=look_only)
        """The window and the command line never touch this: they call the use cases beside it."""
        self.collections = Collections(self.library)
        self.chats = Chats(self.library)
        self.backups = Backups(self.library)
        self._has_told_of_gpu = False
        self._asking = threading.Lock()  # the models are not changed under an answer
        self.viewer = Viewer(self.library, self.closing)
        self.background = BackgroundIndexer(self._index_if_possible)
        own_folders = (self.home, self.models.folder)
        self.contents = Contents(self.library, own_folders, self.closing, self._changed)
        self._watcher = Watcher(self.library, self.contents.sync, own_folders, self.closing)
        self.library.index_emptied = self.background.wake
        self.is_new = not self.library.collections.has_had_any()
        if self.is_new:
            samples.install(self.library)

    def watch(self, report: Report) -> None:
        """Follow the linked files and folders, until closed."""

        def changed(failure: Exception | None) -> None:
            if failure or not self.background.is_working:
                report(failure)

        self._watcher.start(changed)

    def start_indexing(self, report: Report) -> None:
        """Index on a background thread from now on, whenever there is something to read."""
        self.background.start(report)

    def wake_indexing(self) -> None:
        """Have the background thread look for work again, as it must once the search models have arrived."""
        self.background.wake()

    def pause_indexing(self, is_paused: bool) -> None:
        self.background.pause(is_paused)

    @property
    def is_indexing_paused(self) -> bool:
        return self.background.is_paused

    def indexing_held(self) -> AbstractContextManager[None]:
        """Return a context within which the background thread leaves the processor to other work."""
        return self.background.held()

    def index(self, collection: int | None = None) -> Generator[Progress, None, None]:
        self.models.search.require()
        return indexer.index(self.library, self.models.search, collection)

    def use_model(self, choice: str) -> None:
        """Choose a chat model or an encoder. Keyword search goes on while a new encoder's vectors are made."""
        with self._asking, self.background.interrupted():
            before = self.models.search.encoder
            self.models.use(choice)
            if self.models.search.encoder != before:
                self.library.index.encoder = self.models.search.encoder
                self.library.index.drop([collection.id for collection in self.library.collections.all()])

    def download_model(self, wanted: str | None, stop: threading.Event) -> Iterator[DownloadProgress | None]:
        """Download a model and what it needs, and choose it. Yield None while waiting for a connection."""
        self.models.note_download(wanted or self.models.encoder)
        self.discard_damaged(wanted)
        yield from self.models.get_with_retries(wanted, stop)
        if wanted and self.models.info(wanted).role != "checker" and not stop.is_set():
            self.use_model(wanted)

    def load_chat_model(self, choice: str) -> None:
        """Load a chat model, given by name or path, and raise an error if it does not work."""
        from citelight.generation import prompt

        if model := self.models.chat(choice):
            model.warm_up(prompt.OPENING)

    def discard_damaged(self, wanted: str | None) -> None:
        """Delete the damaged models among the wanted one and those that it needs, to be downloaded again."""
        if damaged := self.models.damaged(wanted):
            with self._asking, self.background.interrupted():
                self.models.discard(damaged)

    def delete_model(self, name: str) -> None:
        with self._asking:
            self.models.delete(name)

    def move(self, files: Sequence[File], target: int) -> None:
        with self.background.interrupted():
            self.contents.move(files, target)

    def passages(self, question: Question, limit: int) -> list[Quote]:
        """Return the best passages for a question, without those that have nothing to do with it."""
        self.models.search.require()
        results = self.search(question, limit)
        return [Quote.of(hit.source, hit.passage) for hit in results.hits if results.is_related(hit)]

    def ranked_passages(self, question: Question, limit: int) -> list[Quote]:
        """Return the best passages for a question, however weakly they match."""
        return [Quote.of(hit.source, hit.passage) for hit in self.search(question, limit).hits]

    def suggestions(self, collection: Collection) -> list[Suggestion]:
        return suggestions(self.library, collection)

    def tables_in(self, scope: Scope) -> "list[TableOutline]":
        from citelight.app.tables import tables_in

        return tables_in(self.library, scope)

    def export_table(self, table: Table | None, path: Path) -> None:
        from citelight.app.table_export import save_table

        save_table(self.library, table, path)

    def evaluation(self, collection: int, questions: Path | None) -> "Evaluation":
        from citelight.app.evaluation import Evaluation

        return Evaluation(self.library, collection, questions)

    def use_gpu(self, use_gpu: bool) -> None:
        with self._asking, self.background.interrupted():
            self.models.set_use_gpu(use_gpu)
            self._has_told_of_gpu = False

    def search(self, question: Question, limit: int) -> "Results":
        from citelight.retrieval.search import search

        with self.background.held():
            return search(self.library, self.models.search, question, limit)

    def ask(
        self,
        question: Question,
        request: Request | Route | None = None,
        *,
        earlier: Answer | None = None,
        in_view: str = "",
        is_thorough: bool = False,
        model: str | None = None,
        stop: threading.Event | None = None,
    ) -> Generator[Event, None, None]:
        """Answer a question, and yield the events on the way, with the answer last.

        A request says all that is to be done. A route says only its kind, and leaves the rest to the words.
        """
        from citelight.app.pipeline import answer
        from citelight.tasks.job import Job

        stop = stop or threading.Event()
        self._wait_for_reading(question.scope, stop)
        with self._asking, self.background.held():
            job = Job(self.library, self.models.search, self.models.chat(model), question, stop, earlier, in_view)
            for event in answer(job, request, is_thorough=is_thorough):
                yield self._with_news_of_gpu(event) if isinstance(event, Answer) else event

    def warm_up(self, collections: Iterable[int], model: str | None = None, *, chat: bool = True) -> None:
        """Load what the first question needs. That question reports whatever is wrong."""
        from citelight.generation import prompt
        from citelight.planning.prompt import OPENING
        from citelight.retrieval.sources import sources_in
        from citelight.text.language import language_of

        with suppress(CitelightError, Stopped):
            self.models.search.warm_up()
            language_of("")
            for collection in collections:
                sources_in(self.library, Scope((collection,))).by_name  # noqa: B018
                self.library.index.nearest(collection, self.models.search.embed([""])[0], 1)
            # An answer under way may be using another model, which this would close.
            if chat and not self._asking.locked() and (writer := self.models.chat(model)):
                writer.warm_up(prompt.OPENING, self.closing)
                self.models.search.warm_up_checker()
                if writer.can_judge:
                    writer.warm_up(OPENING, self.closing)
            self.models.search.try_gpu()  # last, since the chat model gains more from the same memory

    def close(self) -> None:
        self.closing.set()
        self._watcher.close()
        self.background.close()
        self.models.close()
        self.viewer.close()
        try:
            if self.library.is_ours:
                erase(self.library, closing=True)
        finally:
            self.library.close()

    def _changed(self) -> None:
        self._watcher.changed.set()
        self.background.wake()

    def _with_news_of_gpu(self, answer: Answer) -> Answer:
        if self._has_told_of_gpu or not self.models.devices().has_left_gpu:
            return answer
        self._has_told_of_gpu = True
        return replace(answer, notice=f"{answer.notice} {LEFT_GPU}".strip())

    def _wait_for_reading(self, scope: Scope, stop: threading.Event) -> None:
        """Wait a little for unread files, or until one is read, since a question just after a drop is about them."""
        unread = [
            file for collection in scope.collections for file in self.library.files.unread(collection, _FEW_FILES + 1)
        ]
        is_little = len(unread) <= _FEW_FILES and sum(file.stamp.size for file in unread) < _FEW_BYTES
        deadline = time.monotonic() + (_LONG_PATIENCE_SECONDS if is_little else _PATIENCE_SECONDS)
        while self.background.is_working and any(map(self.library.files.count_unread, scope.collections)):
            is_late = time.monotonic() > deadline and any(map(self.library.documents.exist_in, scope.collections))
            if is_late or stop.wait(0.05):
                return

    def _index_if_possible(self) -> Generator[Progress, None, None]:
        if self.models.search.are_installed():
            yield from self.index()
        else:
            erase(self.library)
