"""The files and linked folders of each collection, and how far each file has come."""

import functools
import json
import os
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from citelight.domain.files import Absence, File, Ground, Outcome, Sighting, Stamp, Status
from citelight.storage.database import Database
from citelight.system.cloud import ONLY_ONLINE
from citelight.system.paths import printable
from citelight.system.translation import tr

_SELECT = """SELECT files.id, files.collection_id, path, size, modified_ns, ground, state, reason, absence,
    document_id, files.digest, indexed, gaps, is_locked, pages
    FROM files LEFT JOIN documents ON documents.id = document_id"""
_AS_IT_WAS = "id = ? AND path = ? AND size = ? AND modified_ns = ?"
_UNREAD = "state IN ('unread', 'scanning')"
_OUTDATED = """is_outdated AND state = 'read' AND absence IS NULL
    AND files.collection_id = coalesce(?, files.collection_id) AND files.id NOT IN (SELECT value FROM json_each(?))"""
_UNLESS_HELD = "iif(state = 'held', state, 'unread')"
_HELD = tr("It is one of many pictures, which Citelight reads only if you say so.")
_PROBLEMS = {"skipped": Status.SKIPPED, "failed": Status.FAILED, "locked": Status.FAILED}
_ABSENCES = {"unreachable": tr("Its folder or drive is not there."), "online": ONLY_ONLINE}


def stored_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


@functools.lru_cache(maxsize=50_000)  # the window lists them all again and again while they are read
def _file(row: Any) -> File:
    (
        number,
        collection,
        stored,
        size,
        modified,
        ground,
        state,
        reason,
        absence,
        document,
        digest,
        indexed,
        gaps,
        is_locked,
        pages,
    ) = row
    if absence:
        status = Status.UNAVAILABLE
        reason = _ABSENCES[absence]
        if document:
            reason += " " + tr("What was read can still be searched.")
    elif state == "read" and indexed:
        status, reason = Status.READY, " ".join(filter(None, (gaps, reason))) or None
    elif state == "held":
        status, reason = Status.SKIPPED, _HELD
    else:
        status = _PROBLEMS.get(state, Status.WAITING)
    path, stamp = os.fsdecode(stored), Stamp(size, modified)
    return File(
        number,
        collection,
        path,
        printable(path.rpartition(os.sep)[2]),
        stamp,
        _ground(ground),
        status,
        reason,
        absence,
        document,
        digest,
        state == "locked" or bool(is_locked),
        state == "held",
        pages,
    )


@functools.lru_cache(maxsize=1000)
def _ground(stored: str) -> Ground:
    return Ground(*map(int, stored.split()))


def _as_it_was(file: File) -> tuple[object, ...]:
    return file.id, os.fsencode(file.location), *file.stamp


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._put_off: set[int] = set()
        """These outdated files could not be read again. They are tried when the library is next opened."""

    def of(self, collection: int) -> list[File]:
        rows = self._database.rows(f"{_SELECT} WHERE files.collection_id = ? ORDER BY path", collection)
        return [_file(row) for row in rows]

    def get(self, file: int) -> File | None:
        return next(map(_file, self._database.rows(f"{_SELECT} WHERE files.id = ?", file)), None)

    def lists(self, path: Path) -> bool:
        return bool(self._database.value("SELECT 1 FROM files WHERE path = ?", os.fsencode(path)))

    def unread(self, collection: int | None, limit: int, *, largest_first: bool = False) -> list[File]:
        rows = self._database.rows(
            f"""{_SELECT} WHERE state = 'unread' AND absence IS NULL
            AND files.collection_id = coalesce(?, files.collection_id)
            ORDER BY size {"DESC" if largest_first else "ASC"} LIMIT ?""",
            collection,
            limit,
        )
        return [_file(row) for row in rows]

    def count_unread(self, collection: int | None) -> int:
        count: int = self._database.value(
            """SELECT count(*) FROM files
            WHERE state = 'unread' AND absence IS NULL AND collection_id = coalesce(?, collection_id)""",
            collection,
        )
        return count

    def outdated(self, collection: int | None, limit: int) -> list[File]:
        """Return the smallest of the files that an older reader has read."""
        sql = f"{_SELECT} WHERE {_OUTDATED} ORDER BY size LIMIT ?"
        return [_file(row) for row in self._database.rows(sql, collection, json.dumps(list(self._put_off)), limit)]

    def count_outdated(self, collection: int | None) -> int:
        sql = f"SELECT count(*) FROM files WHERE {_OUTDATED}"
        count: int = self._database.value(sql, collection, json.dumps(list(self._put_off)))
        return count

    def is_outdated(self, file: File) -> bool:
        return bool(self._database.value("SELECT is_outdated FROM files WHERE id = ?", file.id))

    def mark_outdated(self, files: Iterable[File]) -> None:
        """Have files read again, after all others. They stay ready meanwhile."""
        for file in files:
            self._database.run("UPDATE files SET is_outdated = 1 WHERE id = ?", file.id)
            self._database.run("UPDATE documents SET is_final = 0 WHERE id = ?", file.document)

    def put_off(self, file: File, reason: str | None) -> None:
        """Leave an outdated file with the text that it has."""
        self._put_off.add(file.id)
        self._database.run("UPDATE files SET state = 'read', reason = ? WHERE id = ?", reason, file.id)

    def count_unfinished(self, collection: int) -> int:
        """Count the files that are still to be read, in whole or in part."""
        sql = "SELECT count(*) FROM files WHERE state = 'scanning' AND absence IS NULL AND collection_id = ?"
        count: int = self._database.value(sql, collection)
        return count + self.count_unread(collection)

    def count_unsearchable(self, collection: int) -> int:
        sql = "SELECT count(*) FROM files WHERE collection_id = ? AND (document_id IS NULL OR state = 'scanning')"
        count: int = self._database.value(sql, collection)
        return count

    def is_unread(self, file: File) -> bool:
        """Return whether a file still waits to be read, and was not removed, moved or changed again meanwhile."""
        sql = f"SELECT 1 FROM files WHERE {_AS_IT_WAS} AND ({_UNREAD} OR is_outdated AND state = 'read')"
        return bool(self._database.value(sql, *_as_it_was(file)))

    def queue(self, collection: int, found: Mapping[str, Sighting], held: Container[str]) -> None:
        """Queue files to be read. A changed file keeps its old document until the new one replaces it."""
        self._database.run_many(
            f"""INSERT INTO files (collection_id, path, size, modified_ns, ground, absence, state)
            SELECT id, ?, ?, ?, ?, ?, ? FROM collections WHERE id = ?
            ON CONFLICT DO UPDATE SET size = excluded.size, modified_ns = excluded.modified_ns,
            ground = excluded.ground, absence = excluded.absence, state = {_UNLESS_HELD}, reason = NULL""",
            (
                (
                    os.fsencode(p),
                    *seen.stamp,
                    seen.ground.stored,
                    seen.absence,
                    "held" if p in held else "unread",
                    collection,
                )
                for p, seen in found.items()
            ),
        )

    def copy_to(self, collection: int, file: File, document: int | None) -> None:
        """List a file in another collection, in the same state. If its text cannot come along, it is read again."""
        self._database.run(
            """INSERT OR IGNORE INTO files
            (collection_id, document_id, state, path, size, modified_ns, reason, digest, absence, ground, is_outdated)
            SELECT ?, ?, iif(?, 'unread', state), path, size, modified_ns, reason, digest, absence, ground, is_outdated
            FROM files WHERE id = ?""",
            collection,
            document,
            bool(file.document and not document),
            file.id,
        )

    def retry(self, files: Iterable[File]) -> None:
        sql = "UPDATE files SET state = 'unread', reason = NULL WHERE id = ?"
        self._database.run_many(sql, ((file.id,) for file in files))

    def hold(self, files: Iterable[File]) -> None:
        sql = "UPDATE files SET state = 'held', reason = NULL WHERE id = ?"
        self._database.run_many(sql, ((file.id,) for file in files))

    def retry_scanned(self, digest: str) -> None:
        self._database.run("UPDATE files SET state = 'unread' WHERE digest = ? AND state = 'scanning'", digest)

    def set_progress(self, file: File, progress: str) -> None:
        self._database.run("UPDATE files SET reason = ? WHERE id = ? AND state = 'scanning'", progress, file.id)

    def move(self, moves: Iterable[tuple[File, str]]) -> None:
        """Give files new paths. Each keeps its document, and is queued to be compared with it."""
        sql = f"UPDATE files SET path = ?, state = {_UNLESS_HELD}, reason = NULL WHERE id = ?"
        self._database.run_many(sql, ((os.fsencode(path), file.id) for file, path in moves))

    def settle(self, file: File, state: Outcome, reason: str | None, digest: str | None, document: int | None) -> None:
        sql = "UPDATE files SET state = ?, reason = ?, digest = ?, document_id = ?, is_outdated = 0 WHERE id = ?"
        self._database.run(sql, state, reason, digest, document, file.id)

    def postpone(self, file: File, state: Literal["unfinished", "failed"], reason: str) -> None:
        """Mark a file as unreadable for now. Its old text stays, and the impossible size has a sync try again.

        A file that is only outdated stays ready.
        """
        self._put_off.add(file.id)
        sql = f"UPDATE files SET state = ?, reason = ?, size = -1 WHERE {_AS_IT_WAS} AND {_UNREAD}"
        self._database.run(sql, state, reason, *_as_it_was(file))

    def set_ground(self, files: Iterable[tuple[File, Ground, Absence | None]]) -> None:
        sql = "UPDATE files SET ground = ?, absence = ? WHERE id = ?"
        self._database.run_many(sql, ((ground.stored, absence, file.id) for file, ground, absence in files))

    def forget(self, files: Iterable[File]) -> set[int]:
        """Delete these files' rows, and return the documents that they held, which may be newer than `files` say."""
        sql = "DELETE FROM files WHERE id IN (SELECT value FROM json_each(?)) RETURNING document_id"
        return {document for (document,) in self._database.rows(sql, json.dumps([f.id for f in files])) if document}
