"""A collection's linked folders, and what the user removed from them."""

import os
from pathlib import Path
from typing import Literal

from citelight.domain.files import Stamp
from citelight.storage.database import Database
from citelight.storage.files import stored_path


class PathSet:
    def __init__(self, database: Database, table: Literal["folders", "exclusions"]) -> None:
        self._database = database
        self._table = table

    def of(self, collection: int) -> list[Path]:
        rows = self._database.rows(f"SELECT path FROM {self._table} WHERE collection_id = ?", collection)
        return [stored_path(path) for (path,) in rows]

    def add(self, collection: int, path: Path) -> None:
        sql = f"INSERT OR IGNORE INTO {self._table} (collection_id, path) VALUES (?, ?)"
        self._database.run(sql, collection, os.fsencode(path))

    def discard(self, collection: int, path: Path) -> None:
        sql = f"DELETE FROM {self._table} WHERE collection_id = ? AND path = ?"
        self._database.run(sql, collection, os.fsencode(path))

    def move(self, collection: int, old: Path, new: Path) -> None:
        moved = [path for path in self.of(collection) if path.is_relative_to(old)]
        self._database.run_many(
            f"UPDATE OR REPLACE {self._table} SET path = ? WHERE collection_id = ? AND path = ?",
            ((os.fsencode(new / path.relative_to(old)), collection, os.fsencode(path)) for path in moved),
        )


class Exclusions(PathSet):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "exclusions")

    def add(self, collection: int, path: Path, stamp: Stamp | None = None) -> None:
        """Exclude a path. With its stamp, a file is recognised again under another name."""
        sql = "INSERT OR REPLACE INTO exclusions VALUES (?, ?, ?, ?)"
        self._database.run(sql, collection, os.fsencode(path), *(stamp or (None, None)))

    def stamps(self, collection: int) -> dict[str, Stamp | None]:
        rows = self._database.rows("SELECT path, size, modified_ns FROM exclusions WHERE collection_id = ?", collection)
        return {os.fsdecode(path): Stamp(size, modified) if size else None for path, size, modified in rows}
