"""Do what is waiting: read every file first, so that keywords find it, then make the vectors.

All state is in SQLite, so the work can be dropped after any step and taken up again.
"""

import threading
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Literal

from citelight.errors import SkippedError, UnreadableError
from citelight.indexing import reader
from citelight.library.documents import Content
from citelight.library.files import File, Stamp
from citelight.library.passages import Passage
from citelight.library.store import Library
from citelight.models.searchers import SearchModels
from citelight.process import CORES, Child
from citelight.reading import formats

_READERS = min(CORES, 3)
_EMBEDDED_AT_ONCE = 8 * CORES
_INDEXED_AT_ONCE = 500


@dataclass(frozen=True)
class Progress:
    stage: Literal["reading", "embedding"]
    done: int
    total: int
    """Files while reading, and passages while embedding."""


def index(library: Library, models: SearchModels, collection: int | None = None) -> Generator[Progress, None, None]:
    """Work until nothing is waiting, in one collection or in all."""
    while True:
        if library.files.count_unread(collection):
            yield from _read(library, models, collection)
        elif library.vectors.unindexed(collection):
            yield from _embed(library, models, collection)
        else:
            return tidy(library)


def tidy(library: Library) -> None:
    if deleted := library.vectors.deleted():
        library.index.tidy([collection.id for collection in library.collections.all()], deleted)
        library.vectors.drop_unused(deleted)


def _read(library: Library, models: SearchModels, collection: int | None) -> Iterator[Progress]:
    tokenizer = models.tokenizer_folder()
    idle = [Child(low_priority=True) for _ in range(_READERS)]
    children = list(idle)
    running: dict[Future[None], tuple[File, Child]] = {}
    stop = threading.Event()
    done = 0

    def work(file: File, child: Child) -> None:
        try:
            formats.check(file.path)
            digest = reader.digest(file.path)
            if not _store(library, file, digest, None):
                content = reader.guarded(child, reader.content_of, file.path, tokenizer, stop=stop)
                if Stamp.of(file.path.stat()) != file.stamp and reader.digest(file.path) != digest:
                    raise UnreadableError("It was still being written. Add it again once it is complete.")
                _store(library, file, digest, content)
        except OSError as error:
            library.files.put_off(file, str(formats.inaccessible(error)))
        except UnreadableError as error:
            _give_up(library, file, error)

    with ThreadPoolExecutor(_READERS) as pool:
        try:
            while True:
                busy = {file.id for file, _ in running.values()}
                for file in library.files.unread(collection, _READERS):
                    if idle and file.id not in busy:
                        child = idle.pop()
                        running[pool.submit(work, file, child)] = file, child
                if not running:
                    return
                yield Progress("reading", done, done + library.files.count_unread(collection))
                for future in wait(running, 0.2, FIRST_COMPLETED).done:
                    future.result()
                    idle.append(running.pop(future)[1])
                    done += 1
        finally:
            stop.set()
            wait(running)
            for child in children:
                child.close()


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
            library.documents.release([file.document])
    return True


def _give_up(library: Library, file: File, error: UnreadableError) -> None:
    with library.database.transaction():
        if library.files.is_unread(file):
            library.files.give_up(file, "skipped" if isinstance(error, SkippedError) else "failed", str(error))
            library.documents.release([file.document])


def _embed(library: Library, models: SearchModels, only: int | None) -> Iterator[Progress]:
    waiting = library.vectors.unindexed(only)
    total = sum(count for _, _, count in waiting)
    done = 0
    for collection, passages, finished in _batches(library, waiting):
        missing = library.vectors.missing(models.encoder, passages)
        for start in range(0, len(missing), _EMBEDDED_AT_ONCE):
            yield Progress("embedding", done + len(passages) - len(missing) + start, total)
            if library.files.count_unread(only):
                return  # new files go first
            part = missing[start : start + _EMBEDDED_AT_ONCE]
            library.vectors.add(models.encoder, part, models.embedder().embed([p.in_context for p in part]))
        ids, vectors = library.vectors.of_passages(models.encoder, [passage.id for passage in passages])
        library.index.add(collection, ids, vectors)
        library.vectors.mark_indexed(finished)
        done += len(passages)
        yield Progress("embedding", done, total)


def _batches(library: Library, waiting: list[tuple[int, int, int]]) -> Iterator[tuple[int, list[Passage], list[int]]]:
    """(collection, passages, the documents that end with them): small documents together, long ones in parts."""
    passages: list[Passage] = []
    finished: list[int] = []
    for (collection, document, _), following in zip(waiting, [*waiting[1:], None], strict=True):
        after = 0
        while part := library.passages.of(document, after, _INDEXED_AT_ONCE):
            if len(passages) + len(part) > _INDEXED_AT_ONCE:
                yield collection, passages, finished
                passages, finished = [], []
            passages += part
            after = part[-1].id
        finished.append(document)
        if following is None or following[0] != collection or len(passages) > _INDEXED_AT_ONCE // 4:
            yield collection, passages, finished
            passages, finished = [], []
