"""Change what the library holds. Reading, and erasing what was deleted, follow in `Citelight.index`."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from citelight.domain.files import File
from citelight.domain.library import Deleted
from citelight.indexing import linking, reader, temporary_files
from citelight.indexing.sync import sync
from citelight.indexing.walk import Focus
from citelight.readers import file_types
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.process import Child, waited_for
from citelight.system.translation import tr


class Contents:
    def __init__(
        self, library: Library, own_folders: Sequence[Path], stop: threading.Event, changed: Callable[[], None]
    ) -> None:
        self._library, self._own_folders, self._stop, self._changed = library, own_folders, stop, changed
        self._syncing: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def add(self, collection: int, paths: Iterable[Path], *, dropped: bool = False) -> list[Path]:
        """Queue files and folders to be read, and return them as they are listed: a temporary file as its copy."""
        paths = linking.existing(paths)
        if own := [path for path in paths if path.is_dir() and any(map(path.is_relative_to, self._own_folders))]:
            raise CitelightError(tr("{own} holds Citelight's own data, and cannot be added.", own=printable(own[0])))
        listed = []
        with self._library.copies.lock:
            for path in paths:
                is_temporary = (
                    temporary_files.is_temporary(path, dropped=dropped) and self._library.home not in path.parents
                )
                listed += temporary_files.kept(self._library, path, self._stop) if is_temporary else [path]
            linking.add(self._library, collection, listed)
        self.sync(collection, Focus(set(map(str, listed))))
        self._changed()
        return listed

    def check_paths(self, paths: Iterable[Path]) -> list[Path]:
        """Return the paths as absolute ones without links, or raise an error for the first that does not exist."""
        return linking.existing(paths)

    def readable_suffixes(self) -> list[str]:
        return list(file_types.READERS)

    def is_safe_to_open(self, path: Path) -> bool:
        """Return whether a file may be handed to its own program, as a script or an unknown file may not."""
        return file_types.is_safe_to_open(path)

    def is_own_copy(self, file: File) -> bool:
        """Return whether a file is the library's copy of a temporary one, which is deleted when it is removed."""
        return file.path.parent.parent == self._library.copies.folder

    def sync(self, collection: int, focus: Focus | None = None) -> None:
        with waited_for(self._syncing[collection], self._stop):
            if sync(self._library, collection, self._own_folders, self._stop, focus):
                self._changed()

    def read_again(self, files: Sequence[File]) -> None:
        """Queue files to be read again, with the pictures that were held back and the pages that failed."""
        present = [file for file in files if not file.absence]
        with self._library.database.transaction():
            self._library.documents.doubt(file.document for file in present)
            self._library.scans.forget_failures(file.digest for file in present)
            self._library.files.retry(present)
        self.sync(files[0].collection, Focus({file.location for file in files}))
        self._changed()

    def unlock(self, collection: int, path: Path, password: str) -> None:
        """Open a file with a password, which is remembered until the app closes. A wrong one raises LockedError."""
        known = self._library.passwords.get(digest := reader.digest(path), ())
        with closing(Child()) as child:
            reader.require_password(child, path, known, password, self._stop)
        self._library.passwords[digest] = (*known, password)
        if locked := [file for file in self._library.files.of(collection) if file.is_locked and file.digest == digest]:
            self.read_again(locked)

    def lost_folder(self, file: File) -> Path:
        """Return the folder to relink for a file that cannot be reached."""
        return linking.lost_folder(self._library, file)

    def relink(self, collection: int, old: Path, new: Path) -> None:
        linking.relink(self._library, collection, old, new)
        self.sync(collection)
        self._changed()

    def chats_quoting(self, collection: int, paths: Iterable[Path]) -> list[int]:
        _, files = linking.chosen(self._library, collection, paths)
        documents = {file.document for file in files}
        digests = {s.digest for s in self._library.documents.sources(collection) if s.document in documents}
        return self._library.chats.quoting(collection, digests, [printable(file.location) for file in files])

    def remove(self, collection: int, paths: Sequence[Path], *, with_chats: bool = False) -> None:
        with self._library.database.transaction():
            for chat in self.chats_quoting(collection, paths) if with_chats else ():
                self._library.chats.delete(chat)
            linking.remove(self._library, collection, paths)
        self._changed()

    def move(self, files: Sequence[File], target: int) -> None:
        """Move files to another collection. Nothing may be indexing meanwhile."""
        linking.move(self._library, files, target)
        self.sync(target, Focus({file.location for file in files}))
        self._changed()

    def delete_chat(self, chat: int) -> Deleted:
        deleted = self._library.chats.delete(chat)
        self._changed()
        return deleted

    def delete_collection(self, collection: int) -> None:
        with self._library.database.transaction():
            self._library.edits += 1
            self._library.collections.delete(collection)
        self._changed()
