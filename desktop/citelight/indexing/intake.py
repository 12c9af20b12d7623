"""Read the files that are waiting, a few at a time, and store their text."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from citelight.errors import InaccessibleError, SkippedError, UnreadableError
from citelight.indexing import reader
from citelight.library.documents import Content
from citelight.library.files import File, Stamp
from citelight.library.store import Library
from citelight.process import Child
from citelight.processor import cores
from citelight.reading import formats

_READERS = 3
_UNFINISHED = "It is still being written, and will be read once it is complete."


class Intake:
    def __init__(self, library: Library, tokenizer: Path, collection: int | None) -> None:
        self.done = 0
        self._library, self._tokenizer, self._collection = library, tokenizer, collection
        self._children = [Child(low_priority=True) for _ in range(min(cores(), _READERS))]
        self._running: dict[Child, tuple[File, Future[None]]] = {}
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(_READERS)

    def start_more(self) -> list[Future[None]]:
        """Give each idle reader a file. Returns the work under way."""
        for child, (_, work) in list(self._running.items()):
            if work.done():
                del self._running[child]
                work.result()
                self.done += 1
        for number, child in enumerate(self._children):
            if child not in self._running:
                # Small files first make most documents searchable soonest; one reader sees to it that no long
                # file is left for the end.
                waiting = self._library.files.unread(self._collection, _READERS, largest_first=number == 1)
                busy = {file.id for file, _ in self._running.values()}
                if file := next((file for file in waiting if file.id not in busy), None):
                    self._running[child] = file, self._pool.submit(self._take_in, file, child)
                else:
                    child.close()
        return [work for _, work in self._running.values()]

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown()
        for child in self._children:
            child.close()

    def _take_in(self, file: File, child: Child) -> None:
        library = self._library
        try:
            try:
                formats.check(file.path)
                stamp, digest = Stamp.of(file.path.stat()), reader.digest(file.path)
                if not _store(library, file, digest, None):
                    content = reader.content_of(child, file.path, self._tokenizer, self._stop)
                    if Stamp.of(file.path.stat()) != stamp:
                        return library.files.put_off(file, "unfinished", _UNFINISHED)
                    _store(library, file, digest, content)
            except InaccessibleError as error:
                library.files.put_off(file, "failed", str(error))
            except UnreadableError as error:
                # Half a file is not a damaged one, and neither is one whose drive has just gone.
                if file.stamp.size >= 0 and Stamp.of(file.path.stat()) != file.stamp:
                    return library.files.put_off(file, "unfinished", _UNFINISHED)
                _give_up(library, file, error)
        except OSError as error:
            library.files.put_off(file, "failed", str(formats.inaccessible(error)))


def _store(library: Library, file: File, digest: str, content: Content | None) -> bool:
    """Replace the file's document in one step. False if the content is needed and was not given."""
    with library.database.transaction():
        if library.files.is_unread(file):
            document = library.documents.find(file.collection, digest)
            if document is None:
                if content is None:
                    return False
                document = library.documents.add(file.collection, digest, file.path, content)
            library.files.attach(file, document)
            library.documents.release([file.document, document])
    return True


def _give_up(library: Library, file: File, error: UnreadableError) -> None:
    with library.database.transaction():
        if library.files.is_unread(file):
            library.files.give_up(file, "skipped" if isinstance(error, SkippedError) else "failed", str(error))
            if file.document:
                library.release(file.collection, [file.document])
