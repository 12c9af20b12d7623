"""The Chroma index: ids and vectors only, one Chroma collection for each of the user's."""

import shutil
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from citelight.errors import CitelightError
from citelight.models.searchers import Vectors
from citelight.process import Child, ChildError


class IndexLostError(CitelightError):
    """Chroma failed, and its folder was thrown away."""


class ChromaIndex:
    """Opened on first use, in a child process: Chroma takes a second to import, and a damaged index can crash it.

    A kill can leave such an index. So a seal is written on a clean close and broken on opening,
    and an unsealed folder is thrown away unopened.
    """

    def __init__(self, folder: Path, encoder: str, emptied: Callable[[], None]) -> None:
        self._folder = folder
        self._seal = folder.with_suffix(".seal")
        self._encoder = encoder
        self._emptied = emptied
        self._child: Child | None = None
        self.lock = threading.RLock()

    def is_sound(self) -> bool:
        """Whether the folder is as it was left by a clean close, with this encoder's vectors."""
        return self._seal.is_file() and self._seal.read_bytes() == self._fingerprint()

    def reset(self, encoder: str | None = None) -> None:
        """Start empty. The indexer fills it again from the stored vectors."""
        with self.lock:
            self._release()
            self._seal.unlink(missing_ok=True)
            if self._folder.exists():
                shutil.rmtree(self._folder)
            self._encoder = encoder or self._encoder
            self._emptied()

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors) -> None:
        self._call("add", collection, ids, vectors)

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[tuple[int, float]]:
        """(id, cosine), nearest first."""
        with suppress(IndexLostError):
            return list(self._call("nearest", collection, vector, limit))
        return []

    def tidy(self, collections: Collection[int], deleted: Sequence[int]) -> None:
        """Drop these passages, and every collection but these."""
        with suppress(IndexLostError):
            self._call("tidy", collections, deleted)

    def close(self) -> None:
        with self.lock, suppress(IndexLostError):
            if self._child:
                self._call("close")
                self._release()
                self._seal.write_bytes(self._fingerprint())

    def _release(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _call(self, method: str, *arguments: object) -> Any:
        with self.lock:
            try:
                if self._child is None:
                    self._seal.unlink(missing_ok=True)
                    self._child = Child()
                elif not self._child.is_running:
                    raise ChildError
                return self._child.call(_serve, self._folder, method, *arguments)
            except ChildError as error:
                self.reset()
                raise IndexLostError("The search index could not be saved. Check the disk's free space.") from error

    def _fingerprint(self) -> bytes:
        files = sorted(path for path in self._folder.rglob("*") if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return repr((self._encoder, stamps)).encode()


def _serve(folder: Path, method: str, *arguments: object) -> object:
    from citelight.library.chroma_client import opened

    return getattr(opened(folder), method)(*arguments)
