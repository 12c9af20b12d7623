"""One library folder, opened."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from citelight.domain.files import File
from citelight.storage.blocks import Layout
from citelight.storage.chats import Chats
from citelight.storage.chroma import ChromaIndex
from citelight.storage.collections import Collections
from citelight.storage.copies import Copies
from citelight.storage.database import Database
from citelight.storage.documents import Documents
from citelight.storage.files import Files
from citelight.storage.linked_folders import Exclusions, PathSet
from citelight.storage.passages import Passages
from citelight.storage.scans import Scans
from citelight.storage.vectors import VectorStore
from citelight.system.errors import BusyError, CitelightError
from citelight.system.translation import tr

DATABASE = "library.sqlite3"
SCRATCH = "scratch"
"""A folder for a backup that is being made or restored."""


def locked(home: Path) -> BaseFileLock:
    return FileLock(home / "library.lock", blocking=False, thread_local=False)


class Library:
    def __init__(self, home: Path, encoder: str, *, look_only: bool = False) -> None:
        """Open the library. Only one process may write, since Chroma is not safe for two. Any number may look."""
        self.home = home
        self.edits = 0
        """This grows, inside a transaction, whenever the user changes a collection's files or folders."""
        self.passwords: dict[str, tuple[str, ...]] = {}
        """The passwords are kept by digest, and are never written anywhere."""
        self.index_generation = 0
        """This grows each time that a part of the Chroma index starts empty."""
        self.index_emptied: Callable[[], None] = lambda: None
        self._lock = locked(home)
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            _make_private(home)
            if not look_only:
                self._lock.acquire()
                shutil.rmtree(home / SCRATCH, ignore_errors=True)
            self.database = Database(home / DATABASE)
            self.collections = Collections(self.database)
            self.files = Files(self.database)
            self.folders = PathSet(self.database, "folders")
            self.exclusions = Exclusions(self.database)
            self.passages = Passages(self.database)
            self.layout = Layout(self.database)
            self.documents = Documents(self.database, self.layout, self.passages)
            self.scans = Scans(self.database)
            self.vectors = VectorStore(self.database)
            self.copies = Copies(self.database, home / "copies")
            self.chats = Chats(self.database)
            self.index = ChromaIndex(home / "chroma", encoder, self._index_emptied)
            if not look_only:
                self.index.discard_stale([collection.id for collection in self.collections.all()])
        except Timeout as error:
            self._lock.release()
            raise BusyError(
                tr(
                    "The library is busy: Citelight's window or another command has it open. Try "
                    "again when that is closed."
                )
            ) from error
        except OSError as error:
            self._lock.release()
            raise CitelightError(
                tr("The library in {home} cannot be opened: {reason}.", home=home, reason=error.strerror)
            ) from error
        except CitelightError:
            self._lock.release()
            raise

    @property
    def is_ours(self) -> bool:
        return self._lock.is_locked

    def forget(self, files: Sequence[File]) -> None:
        """Take files of one collection off its list."""
        if files:
            with self.database.transaction():
                self.release(files[0].collection, self.files.forget(files))

    def release(self, collection: int, documents: Collection[int]) -> None:
        """Delete the documents that no file holds any more, and have them erased."""
        self.documents.release(documents)
        reason = "edited" if all(map(self.documents.exists, documents)) else "removed"
        self.database.run("INSERT INTO erasures (reason, collection_id) VALUES (?, ?)", reason, collection)

    def close(self) -> None:
        self.index.close()
        self.database.close()
        self._lock.release()

    def _index_emptied(self, collection: int) -> None:
        self.index_generation += 1
        self.vectors.mark_unindexed(collection)
        self.index_emptied()


def _make_private(folder: Path) -> None:
    """Windows has no such modes, and keeps other users out of the profile that the folder is in."""
    if os.name == "posix" and (mode := folder.stat().st_mode) & 0o077:
        with suppress(OSError):  # a drive that has no owners
            folder.chmod(mode & 0o700)
