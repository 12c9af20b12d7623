"""Copies of files that came from a temporary place."""

import hashlib
import os
import shutil
import threading
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

from citelight.storage.database import Database
from citelight.storage.files import stored_path
from citelight.system.errors import CitelightError
from citelight.system.filesystem import open_shared
from citelight.system.paths import printable
from citelight.system.translation import tr


class Copies:
    def __init__(self, database: Database, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.Lock()
        """This lock is held from making a copy until a collection lists it."""
        self._database = database

    def keep(self, path: Path) -> Path:
        try:
            with open_shared(path) as file:
                target = self.folder / hashlib.file_digest(file, "sha256").hexdigest()[:16] / path.name
                if not target.exists():
                    self._write(file, target)
        except OSError as error:
            name = printable(path.name)
            raise CitelightError(
                tr("{name} could not be copied into the library: {reason}.", name=name, reason=error.strerror)
            ) from error
        return target

    def delete_unused(self) -> None:
        with self.lock:
            for (stored,) in self._database.rows("SELECT path FROM copies WHERE path NOT IN (SELECT path FROM files)"):
                path = stored_path(stored)
                with suppress(OSError):  # open in a viewer, or the user saved something beside it
                    if path.is_relative_to(self.folder):  # which it is not in a library that was copied elsewhere
                        path.unlink(missing_ok=True)
                    self._database.run("DELETE FROM copies WHERE path = ?", stored)
                    path.parent.rmdir()

    def _write(self, original: BufferedReader, target: Path) -> None:
        draft = target.with_name(".unfinished")
        self._database.run_many("INSERT OR IGNORE INTO copies VALUES (?)", [(bytes(draft),), (bytes(target),)])
        target.parent.mkdir(parents=True, exist_ok=True)
        original.seek(0)
        with draft.open("wb") as copy:
            shutil.copyfileobj(original, copy)
        about = os.fstat(original.fileno())
        os.utime(draft, ns=(about.st_atime_ns, about.st_mtime_ns))
        draft.replace(target)
