"""Documents: the text that was read from a file. Identical files of a collection share one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citelight.domain.blocks import PageId
from citelight.domain.documents import Passage, Source
from citelight.domain.files import Stamp
from citelight.storage.blocks import Layout, StoredBlock, Stretch
from citelight.storage.database import Database
from citelight.storage.files import stored_path
from citelight.storage.moved_quotes import move_quotes
from citelight.storage.passages import Passages
from citelight.system.paths import printable


@dataclass(frozen=True)
class Content:
    """A file that has been read and split, and is ready to be stored."""

    language: str
    opening: str
    pages: int | None
    blocks: Sequence[StoredBlock]
    stretches: Sequence[Stretch]
    passages: Sequence[tuple[Passage, str, str]]
    """Each passage comes with the terms of its headings and of its text."""
    gaps: Sequence[str] = ()
    unscanned: Sequence[PageId] = ()
    is_locked: bool = False


def _source(row: Any) -> Source:
    document, collection, digest, language, opening, pages, passages, path, size, modified = row
    stamp = Stamp(size, modified)
    return Source(document, collection, digest, language, opening, pages, passages, stored_path(path), stamp)


def _name_terms(name: str, language: str) -> str:
    from citelight.text.terms import terms

    return " ".join(terms(Path(name).stem, language))


class Documents:
    def __init__(self, database: Database, layout: Layout, passages: Passages) -> None:
        self._database, self._layout, self._passages = database, layout, passages

    def find(self, collection: int, digest: str, *, only_final: bool = False) -> int | None:
        sql = "SELECT id FROM documents WHERE digest = ? AND collection_id = ? AND is_final >= ?"
        found: int | None = self._database.value(sql, digest, collection, only_final)
        return found

    def add(self, collection: int, digest: str, path: Path, content: Content) -> int:
        """Store a document and return its id. It takes the place of an earlier reading of the same bytes."""
        name, database = printable(path.name), self._database
        with database.transaction():
            earlier = self.find(collection, digest)
            database.run("UPDATE documents SET digest = '' WHERE id = ?", earlier)
            document = database.run(
                """INSERT INTO documents (collection_id, digest, name, language, opening, pages, passages,
                gaps, is_locked, is_final) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                *(collection, digest, name, content.language, content.opening, content.pages, len(content.passages)),
                *(" ".join(content.gaps) or None, content.is_locked, not content.unscanned),
            )
            self._layout.add(document, content.blocks, content.stretches)
            self._passages.add(document, _name_terms(name, content.language), content.passages)
            if earlier:
                move_quotes(database, self._layout, digest, earlier, document)
            database.run("UPDATE files SET document_id = ? WHERE document_id = ?", document, earlier)
            database.run("DELETE FROM documents WHERE id = ?", earlier)
        return document

    def move_to(self, document: int, target: int, *, is_held: bool) -> int | None:
        """Move a document to another collection, or find its twin there, and return its id.

        Return None if it has no twin and a file that stays behind still holds it.
        """
        digest = self._database.value("SELECT digest FROM documents WHERE id = ?", document)
        if (twin := self.find(target, digest)) or is_held:
            return twin
        self._database.run("UPDATE documents SET collection_id = ?, indexed = 0 WHERE id = ?", target, document)
        return document

    def doubt(self, documents: Iterable[int | None]) -> None:
        """Have the documents that have gaps read afresh, though their bytes are the same."""
        sql = "UPDATE documents SET is_final = 0 WHERE id = ? AND gaps NOT NULL"
        self._database.run_many(sql, ((document,) for document in documents))

    def mark_locked(self, document: int) -> None:
        self._database.run("UPDATE documents SET is_locked = 1 WHERE id = ?", document)

    def release(self, documents: Iterable[int | None]) -> None:
        """Delete those of these documents that no file holds any more, and update the names of the others."""
        with self._database.transaction():
            for document in set(documents) - {None}:
                paths = self._database.rows(
                    "SELECT path FROM files WHERE document_id = ? ORDER BY path LIMIT 1", document
                )
                if not paths:
                    self._database.run("DELETE FROM documents WHERE id = ?", document)
                    continue
                name = printable(stored_path(paths[0][0]).name)
                sql = "UPDATE documents SET name = ? WHERE id = ? AND name != ? RETURNING language"
                if language := self._database.value(sql, name, document, name):
                    self._database.run(
                        "UPDATE keywords SET name = ? WHERE rowid IN (SELECT id FROM passages WHERE document_id = ?)",
                        _name_terms(name, language),
                        document,
                    )

    def exist_in(self, collection: int) -> bool:
        return bool(self._database.value("SELECT 1 FROM documents WHERE collection_id = ? LIMIT 1", collection))

    def sources(self, collection: int) -> list[Source]:
        return self._sources("documents.collection_id = ?", collection)

    def newest(self, collection: int, count: int) -> list[Source]:
        newest = "SELECT id FROM files WHERE collection_id = ? AND document_id NOT NULL ORDER BY modified_ns DESC"
        sources = self._sources(f"files.id IN ({newest} LIMIT {count:d})", collection)
        return sorted(sources, key=lambda source: -source.stamp.modified_ns)

    def deletions(self) -> int:
        """Return a counter that grows whenever anything is deleted."""
        return self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'erasures'") or 0

    def exists(self, document: int | None) -> bool:
        return bool(self._database.value("SELECT 1 FROM documents WHERE id = ?", document))

    def sources_of(self, document: int) -> list[Source]:
        return self._sources("documents.id = ?", document)

    def sources_with(self, digest: str) -> list[Source]:
        return self._sources("documents.digest = ?", digest)

    def _sources(self, condition: str, value: object) -> list[Source]:
        rows = self._database.rows(
            f"""SELECT documents.id, documents.collection_id, documents.digest, language, opening, pages, passages,
            path, iif(state IN ('read', 'scanning'), size, -1), modified_ns
            FROM documents JOIN files ON document_id = documents.id
            WHERE {condition} ORDER BY absence IS NOT NULL, path""",
            value,
        )
        return list(map(_source, rows))
