"""One library folder, opened."""

from pathlib import Path

from filelock import FileLock, Timeout

from citelight.errors import CitelightError
from citelight.library.chats import Chats
from citelight.library.chroma import ChromaIndex
from citelight.library.collections import Collections
from citelight.library.database import Database
from citelight.library.documents import Documents
from citelight.library.files import Files, PathSet
from citelight.library.passages import Passages
from citelight.library.vectors import VectorStore


class BusyError(CitelightError):
    pass


class Library:
    def __init__(self, home: Path, encoder: str, *, look_only: bool = False) -> None:
        """Only one process may have it open, since Chroma is not safe for two. Any number may look."""
        self.home = home
        self.index_generation = 0
        """Grows each time that the Chroma index starts empty."""
        self._lock = FileLock(home / "library.lock", blocking=False, thread_local=False)
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not look_only:
                self._lock.acquire()
            self.database = Database(home / "library.sqlite3")
            self.collections = Collections(self.database)
            self.files = Files(self.database)
            self.folders = PathSet(self.database, "folders")
            self.exclusions = PathSet(self.database, "exclusions")
            self.passages = Passages(self.database)
            self.documents = Documents(self.database, self.passages)
            self.vectors = VectorStore(self.database)
            self.chats = Chats(self.database)
            self.index = ChromaIndex(home / "chroma", encoder, self._index_emptied)
            if not look_only and not self.index.is_sound():
                self.index.reset()
        except Timeout as error:
            raise BusyError("The library is busy: Citelight is already open. Close it and try again.") from error
        except OSError as error:
            self._lock.release()
            raise CitelightError(f"The library in {home} cannot be opened: {error.strerror}.") from error
        except CitelightError:
            self._lock.release()
            raise

    @property
    def is_ours(self) -> bool:
        return self._lock.is_locked

    def close(self) -> None:
        self.index.close()
        self.database.close()
        self._lock.release()

    def _index_emptied(self) -> None:
        self.index_generation += 1
        self.vectors.mark_all_unindexed()
