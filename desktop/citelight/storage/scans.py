"""The pages that wait for text recognition, and what it found. They are kept for as long as any file holds them."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from citelight.domain.blocks import PageId
from citelight.storage.database import Database


class Waiting(NamedTuple):
    file: int
    page: PageId
    done: int
    total: int


def _page(member: str, number: int) -> PageId:
    return PageId(tuple(json.loads(member)), number)


class Scans:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, digest: str) -> dict[PageId, str]:
        """Return a document's recognised pages, each in the form of `Scan.stored`."""
        rows = self._database.rows("SELECT member, page, found FROM scans WHERE digest = ? AND found NOT NULL", digest)
        return {_page(member, number): found for member, number, found in rows}

    def turns(self, digest: str, member: tuple[int, ...]) -> dict[int, int]:
        sql = "SELECT page, quarters FROM scans WHERE digest = ? AND member = ? AND quarters"
        return dict(self._database.rows(sql, digest, json.dumps(member)))

    def queue(self, digest: str, pages: Iterable[PageId]) -> None:
        rows = ((digest, json.dumps(page.member), page.number) for page in pages)
        self._database.run_many("INSERT OR IGNORE INTO scans (digest, member, page) VALUES (?, ?, ?)", rows)

    def next(self, collection: int | None) -> tuple[Waiting, int] | None:
        """Return a page of the file that has fewest left, and how many pages wait in all."""
        rows = self._database.rows(
            """SELECT id, digest, (SELECT count(*) FROM scans WHERE digest = files.digest AND found IS NULL) AS pages
            FROM files WHERE state = 'scanning' AND absence IS NULL AND collection_id = coalesce(?, collection_id)""",
            collection,
        )
        if not (left := {digest: (pages, file) for file, digest, pages in rows if pages}):
            return None
        digest = min(left, key=left.__getitem__)
        pages, file = left[digest]
        sql = "SELECT member, page FROM scans WHERE digest = ? AND found IS NULL ORDER BY member, page LIMIT 1"
        total = self._database.value("SELECT count(*) FROM scans WHERE digest = ?", digest)
        for member, number in self._database.rows(sql, digest):
            return Waiting(file, _page(member, number), total - pages, total), sum(n for n, _ in left.values())
        return None

    def are_waiting(self, digest: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM scans WHERE digest = ? AND found IS NULL LIMIT 1", digest))

    def keep(self, digest: str, page: PageId, found: str, quarters: int, *, is_whole: bool) -> None:
        self._database.run(
            "UPDATE scans SET found = ?, quarters = ?, is_whole = ? WHERE digest = ? AND member = ? AND page = ?",
            *(found, quarters, is_whole, digest, json.dumps(page.member), page.number),
        )

    def forget_failures(self, digests: Iterable[str | None]) -> None:
        self._database.run_many("DELETE FROM scans WHERE digest = ? AND NOT is_whole", ((d,) for d in digests))

    def delete_unused(self) -> bool:
        """Delete the scans that no file holds, and return whether there were any."""
        unused = "FROM scans WHERE NOT EXISTS (SELECT 1 FROM files WHERE digest = scans.digest)"
        if found := bool(self._database.value(f"SELECT 1 {unused} LIMIT 1")):
            self._database.run(f"DELETE {unused}")
        return found
