"""Documents: the text that was read from a file. Identical files of a collection share one."""

import itertools
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citelight.folders import printable
from citelight.library.database import Database
from citelight.library.files import Stamp, stored_path
from citelight.library.passages import Passage, Passages
from citelight.reading.blocks import Anchor, Block, Kind, Mark

StoredBlock = tuple[int, str, str, int | None, int, str, str]


def stored_block(block: Block) -> StoredBlock:
    marks, anchors = json.dumps(block.marks), json.dumps(block.anchors)
    return block.start, block.kind.value, block.text, block.page, block.level, marks, anchors


@dataclass(frozen=True)
class Content:
    """A file that has been read and split, and is ready to be stored."""

    language: str
    opening: str
    pages: int | None
    blocks: Sequence[StoredBlock]
    passages: Sequence[tuple[Passage, str, str]]
    """Each with the terms of its headings and of its text."""


@dataclass(frozen=True, slots=True)
class Source:
    """A document, seen through one of the files that hold it."""

    document: int
    collection: int
    digest: str
    language: str
    opening: str
    pages: int | None
    passages: int
    path: Path
    stamp: Stamp
    """Its size is -1 where the file may have changed since this was read from it."""

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def title(self) -> str:
        return " ".join(printable(self.path.stem).replace("_", " ").split())


def _source(row: Any) -> Source:
    document, collection, digest, language, opening, pages, passages, path, size, modified = row
    stamp = Stamp(size, modified)
    return Source(document, collection, digest, language, opening, pages, passages, stored_path(path), stamp)


def _name_terms(name: str, language: str) -> str:
    from citelight.language.terms import terms  # which the window opens sooner without

    return " ".join(terms(Path(name).stem, language))


class Documents:
    def __init__(self, database: Database, passages: Passages) -> None:
        self._database = database
        self._passages = passages

    def find(self, collection: int, digest: str) -> int | None:
        sql = "SELECT id FROM documents WHERE digest = ? AND collection_id = ?"
        found: int | None = self._database.value(sql, digest, collection)
        return found

    def add(self, collection: int, digest: str, path: Path, content: Content) -> int:
        name = printable(path.name)
        with self._database.transaction():
            document = self._database.run(
                """INSERT INTO documents (collection_id, digest, name, language, opening, pages, passages)
                VALUES (?, ?, ?, ?, ?, ?, ?)""",
                *(collection, digest, name, content.language, content.opening, content.pages, len(content.passages)),
            )
            self._database.run_many(
                "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ((document, *block) for block in content.blocks)
            )
            self._passages.add(document, _name_terms(name, content.language), content.passages)
        return document

    def release(self, documents: Iterable[int | None]) -> None:
        """After files have left these: delete those that no file holds, and keep the others' names true."""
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

    def deletions(self) -> int:
        """Grows whenever anything is deleted."""
        return self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'erasures'") or 0

    def exists(self, document: int | None) -> bool:
        return bool(self._database.value("SELECT 1 FROM documents WHERE id = ?", document))

    def sources_of(self, document: int) -> list[Source]:
        return self._sources("documents.id = ?", document)

    def sources_with(self, digest: str) -> list[Source]:
        return self._sources("digest = ?", digest)

    def blocks(self, document: int, start: int = 0, end: int = 2**62) -> list[Block]:
        """Those that overlap a span of the text."""
        first = self._database.value(
            "SELECT max(start) FROM blocks WHERE document_id = ? AND start <= ?", document, start
        )
        rows = self._database.rows(
            """SELECT kind, text, page, level, marks, anchors, start FROM blocks
            WHERE document_id = ? AND start >= ? AND start < ? ORDER BY start""",
            *(document, first or 0, end),
        )
        return [
            Block(
                Kind(kind),
                text,
                page,
                level,
                tuple(Mark(*mark) for mark in json.loads(marks)),
                tuple(Anchor(*anchor) for anchor in json.loads(anchors)),
                offset,
            )
            for kind, text, page, level, marks, anchors, offset in rows
        ]

    def text(self, document: int, start: int, end: int) -> str:
        if not (blocks := self.blocks(document, start, end)):
            return ""
        text = blocks[0].text + "".join("\n" * (b.start - a.end) + b.text for a, b in itertools.pairwise(blocks))
        return text[start - blocks[0].start : end - blocks[0].start]

    def length(self, document: int) -> int:
        sql = "SELECT start + length(text) FROM blocks WHERE document_id = ? ORDER BY start DESC LIMIT 1"
        return self._database.value(sql, document) or 0

    def _sources(self, condition: str, value: object) -> list[Source]:
        rows = self._database.rows(
            f"""SELECT documents.id, documents.collection_id, digest, language, opening, pages, passages,
            path, iif(state = 'read', size, -1), modified_ns FROM documents JOIN files ON document_id = documents.id
            WHERE {condition} ORDER BY absence IS NOT NULL, path""",
            value,
        )
        return list(map(_source, rows))
