"""The Chroma index: ids and vectors only, in a folder for each of the user's collections."""

import shutil
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from filelock import FileLock

from citelight.models.search_models import Vectors
from citelight.storage import chroma_client
from citelight.system.errors import CitelightError
from citelight.system.process import Child, ChildError, Limits
from citelight.system.translation import tr

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LIMITS = Limits(seconds=600, memory_bytes=2**40)


class IndexLostError(CitelightError):
    """Chroma failed, and what it had open was thrown away."""


class ChromaIndex:
    """The vector index, which is opened on first use in a child process.

    Chroma takes a second to import, and a damaged index can crash it. A kill can leave such an index. So a seal is
    written on a clean close and broken on opening, and an unsealed folder is thrown away unopened. The indexer then
    fills a new one from the stored vectors.
    """

    def __init__(self, folder: Path, encoder: str, emptied: Callable[[int], None]) -> None:
        self.encoder = encoder
        self.lock = threading.RLock()
        self._folder = folder
        self._emptied = emptied
        self._child: Child | None = None
        self._open: set[int] = set()

    def discard_stale(self, collections: Collection[int]) -> None:
        """Throw away all but what a clean close left of these collections, with this encoder's vectors."""
        with FileLock(self._folder.with_suffix(".lock"), timeout=10):
            if not self._folder.is_dir():
                self._folder.unlink(missing_ok=True)
                self._folder.mkdir()
            sealed = {str(collection) for collection in collections if self._is_sealed(collection)}
            for collection in collections:
                if str(collection) not in sealed:
                    self._emptied(collection)
            for entry in self._folder.iterdir():
                if entry.stem not in sealed:
                    _delete(entry)

    def drop(self, collections: Collection[int]) -> None:
        with self.lock:
            for collection in collections:
                self._emptied(collection)
                self._seal(collection).unlink(missing_ok=True)
                if collection in self._open:
                    with suppress(IndexLostError):
                        self._call(chroma_client.close, collection)
                    self._open.discard(collection)
                _delete(self._folder / str(collection))

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors) -> None:
        self._call(chroma_client.add, collection, ids, vectors)

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[tuple[int, float]]:
        """Return the id and the cosine of the nearest passages, nearest first."""
        with suppress(IndexLostError):
            return self._call(chroma_client.nearest, collection, vector, limit)
        return []

    def delete(self, passages: Mapping[int, Sequence[int]]) -> None:
        """Delete the vectors of these passages, which are listed by collection."""
        for collection, ids in passages.items():
            with suppress(IndexLostError):
                self._call(chroma_client.delete, collection, ids)

    def close(self) -> None:
        with self.lock, suppress(IndexLostError):
            for collection in self._open.copy():
                self._call(chroma_client.close, collection)
            for collection in self._end_child():
                with suppress(OSError):  # on a full disk; it is then made anew at the next start
                    self._seal(collection).write_bytes(self._fingerprint(collection))

    def _call(self, function: Callable[[Path, *Arguments], T], collection: int, *arguments: *Arguments) -> T:
        """Call a function in the child process, with the collection's folder as its first argument."""
        with self.lock:
            try:
                if self._child is None:
                    self._child = Child()
                    self._child.call(chroma_client.hold, self._folder.with_suffix(".lock"))
                elif not self._child.is_running:
                    raise ChildError
                if collection not in self._open:
                    self._seal(collection).unlink(missing_ok=True)
                    self._open.add(collection)
                folder = self._folder / str(collection)
                return self._child.call(function, folder, *arguments, limits=_LIMITS)
            except ChildError as error:
                self.drop(self._end_child())
                raise IndexLostError(tr("The search index could not be saved. Check the disk's free space.")) from error

    def _end_child(self) -> set[int]:
        """End the child process, and return the collections that it had open."""
        if self._child:
            self._child.close()
        opened, self._child, self._open = self._open, None, set()
        return opened

    def _seal(self, collection: int) -> Path:
        return self._folder / f"{collection}.seal"

    def _is_sealed(self, collection: int) -> bool:
        seal = self._seal(collection)
        return seal.is_file() and seal.read_bytes() == self._fingerprint(collection)

    def _fingerprint(self, collection: int) -> bytes:
        files = sorted(path for path in (self._folder / str(collection)).rglob("*") if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return repr((self.encoder, stamps)).encode()


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
