"""The files and linked folders of each collection, and how far each file has come."""

import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, NamedTuple

from citelight.folders import printable
from citelight.library.database import Database


class Status(StrEnum):
    READY = "ready"
    WAITING = "waiting"
    SKIPPED = "skipped"
    FAILED = "failed"
    UNAVAILABLE = "unavailable"


class Stamp(NamedTuple):
    """Differs when a file has changed."""

    size: int
    modified_ns: int

    @classmethod
    def of(cls, about: os.stat_result) -> "Stamp":
        return cls(about.st_size, about.st_mtime_ns)

    @property
    def day(self) -> date:
        return date.fromtimestamp(max(self.modified_ns / 1e9, 86_400))  # Windows refuses times before 1970


@dataclass(frozen=True, slots=True)
class File:
    id: int
    collection: int
    path: Path
    stamp: Stamp
    status: Status
    reason: str | None
    document: int | None
    name: str


_SELECT = """SELECT files.id, files.collection_id, path, size, modified_ns, state, reason, available,
    document_id, indexed FROM files LEFT JOIN documents ON documents.id = document_id"""


def stored_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


@functools.lru_cache(maxsize=50_000)  # the window lists them all again and again while they are read
def _file(row: Any) -> File:
    number, collection, path, size, modified, state, reason, available, document, indexed = row
    if not available:
        status, reason = (Status.UNAVAILABLE, "Its folder or drive is not there. What was read can still be searched.")
    elif state in ("read", "unread"):
        status = Status.READY if state == "read" and indexed else Status.WAITING
    else:
        status = Status(state)
    path = stored_path(path)
    return File(number, collection, path, Stamp(size, modified), status, reason, document, printable(path.name))


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, collection: int) -> list[File]:
        rows = self._database.rows(f"{_SELECT} WHERE files.collection_id = ? ORDER BY path", collection)
        return [_file(row) for row in rows]

    def unread(self, collection: int | None, limit: int, *, largest_first: bool = False) -> list[File]:
        rows = self._database.rows(
            f"""{_SELECT} WHERE state = 'unread' AND available
            AND files.collection_id = coalesce(?, files.collection_id)
            ORDER BY size {"DESC" * largest_first} LIMIT ?""",
            collection,
            limit,
        )
        return [_file(row) for row in rows]

    def count_unread(self, collection: int | None) -> int:
        count: int = self._database.value(
            """SELECT count(*) FROM files
            WHERE state = 'unread' AND available AND collection_id = coalesce(?, collection_id)""",
            collection,
        )
        return count

    def count_unsearchable(self, collection: int) -> int:
        sql = "SELECT count(*) FROM files WHERE collection_id = ? AND document_id IS NULL"
        count: int = self._database.value(sql, collection)
        return count

    def is_unread(self, file: File) -> bool:
        """False if it was removed, or changed again, while it was being read."""
        sql = "SELECT 1 FROM files WHERE id = ? AND size = ? AND modified_ns = ? AND state = 'unread'"
        return bool(self._database.value(sql, file.id, *file.stamp))

    def queue(self, collection: int, found: Mapping[Path, Stamp]) -> None:
        """Have these read. A changed file keeps its old document until the new one replaces it."""
        self._database.run_many(
            """INSERT INTO files (collection_id, path, size, modified_ns, state) VALUES (?, ?, ?, ?, 'unread')
            ON CONFLICT DO UPDATE SET size = excluded.size, modified_ns = excluded.modified_ns,
            state = 'unread', reason = NULL, available = 1""",
            ((collection, os.fsencode(path), *stamp) for path, stamp in found.items()),
        )

    def attach(self, file: File, document: int) -> None:
        self._database.run("UPDATE files SET state = 'read', document_id = ? WHERE id = ?", document, file.id)

    def give_up(self, file: File, state: Literal["skipped", "failed"], reason: str) -> None:
        sql = "UPDATE files SET state = ?, reason = ?, document_id = NULL WHERE id = ?"
        self._database.run(sql, state, reason, file.id)

    def put_off(self, file: File, reason: str) -> None:
        """It could not be opened just now. Its old text stays, and the impossible size has a sync try again."""
        self._database.run("UPDATE files SET state = 'failed', reason = ?, size = -1 WHERE id = ?", reason, file.id)

    def set_available(self, files: Iterable[File], available: bool) -> None:
        self._database.run_many("UPDATE files SET available = ? WHERE id = ?", ((available, f.id) for f in files))

    def forget(self, files: Iterable[File]) -> None:
        self._database.run_many("DELETE FROM files WHERE id = ?", ((file.id,) for file in files))


class PathSet:
    """A collection's linked folders, or its exclusions."""

    def __init__(self, database: Database, table: Literal["folders", "exclusions"]) -> None:
        self._database = database
        self._table = table

    def of(self, collection: int) -> list[Path]:
        rows = self._database.rows(f"SELECT path FROM {self._table} WHERE collection_id = ?", collection)
        return [stored_path(path) for (path,) in rows]

    def add(self, collection: int, path: Path) -> None:
        self._database.run(f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?)", collection, os.fsencode(path))

    def discard_under(self, collection: int, root: Path) -> None:
        self._database.run_many(
            f"DELETE FROM {self._table} WHERE collection_id = ? AND path = ?",
            [(collection, os.fsencode(path)) for path in self.of(collection) if path.is_relative_to(root)],
        )
