"""Named groups of documents."""

import unicodedata

from citelight.domain.library import Collection
from citelight.storage.database import Database
from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr

LONGEST_NAME = 100


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(printable(name).split())).casefold()


class Collections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Collection]:
        rows = self._database.rows(
            """SELECT id, name, (SELECT count(*) FROM files WHERE collection_id = collections.id)
            FROM collections ORDER BY folded_name"""
        )
        return [Collection(*row) for row in rows]

    def has_had_any(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM sqlite_sequence WHERE name = 'collections'"))

    def revisions(self) -> tuple[tuple[int, int], ...]:
        """Return a value that differs after any change to any collection's files."""
        return tuple(self._database.rows("SELECT id, revision FROM collections"))

    def find(self, name: str) -> int | None:
        found: int | None = self._database.value("SELECT id FROM collections WHERE folded_name = ?", _folded(name))
        return found

    def named(self, name: str) -> int:
        if (found := self.find(name)) is None:
            raise CitelightError(tr("There is no collection called “{name}”.", name=name))
        return found

    def create(self, name: str) -> int:
        with self._database.transaction():
            return self._database.run(
                "INSERT INTO collections (name, folded_name) VALUES (?, ?)", *self._checked_name(name)
            )

    def rename(self, collection: int, name: str) -> None:
        with self._database.transaction():
            names = self._checked_name(name, collection)
            self._database.run("UPDATE collections SET name = ?, folded_name = ? WHERE id = ?", *names, collection)

    def delete(self, collection: int) -> None:
        """Delete a collection with its documents and chats. The original files are not touched."""
        self._database.run("DELETE FROM collections WHERE id = ?", collection)

    def _checked_name(self, name: str, owner: int | None = None) -> tuple[str, str]:
        name = " ".join(printable(name).split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise CitelightError(
                tr("A collection needs a name of 1 to {longest_name} characters.", longest_name=LONGEST_NAME)
            )
        if self.find(name) not in (None, owner):
            raise CitelightError(tr("There is already a collection called “{name}”.", name=name))
        return name, _folded(name)
