"""The vectors themselves, as SQLite keeps them."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from citelight.domain.documents import Passage
from citelight.models.search_models import Vectors
from citelight.storage.database import Database

_STORED = "<f2"


class Unindexed(NamedTuple):
    """A document whose vectors Chroma lacks."""

    collection: int
    document: int
    passages: int


class VectorStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def missing(self, encoder: str, passages: Sequence[Passage]) -> list[Passage]:
        """Return one passage for each vector that is still to be made."""
        by_key = {passage.key: passage for passage in passages}
        sql = "SELECT 1 FROM vectors WHERE key = ? AND encoder = ?"
        return [passage for key, passage in by_key.items() if not self._database.value(sql, key, encoder)]

    def add(self, encoder: str, passages: Sequence[Passage], vectors: Sequence[Vectors]) -> None:
        """Store each passage's vector. A passage that was deleted meanwhile gets none."""
        self._database.run_many(
            "INSERT OR IGNORE INTO vectors SELECT key, ?, ? FROM passages WHERE key = ? LIMIT 1",
            ((encoder, row.astype(_STORED).tobytes(), p.key) for p, row in zip(passages, vectors, strict=True)),
        )

    def of_passages(self, encoder: str, ids: Collection[int]) -> tuple[list[int], Vectors]:
        return self._where("passages.id", encoder, ids)

    def of_documents(self, encoder: str, ids: Collection[int]) -> tuple[list[int], Vectors]:
        return self._where("document_id", encoder, ids)

    def unindexed(self, collection: int | None) -> list[Unindexed]:
        rows = self._database.rows(
            """SELECT collection_id, id, passages FROM documents
            WHERE NOT indexed AND collection_id = coalesce(?, collection_id) ORDER BY 1, 3""",
            collection,
        )
        return list(map(Unindexed._make, rows))

    def mark_indexed(self, documents: Collection[int]) -> None:
        self._database.run_many("UPDATE documents SET indexed = 1 WHERE id = ?", ((d,) for d in documents))

    def mark_unindexed(self, collection: int) -> None:
        self._database.run("UPDATE documents SET indexed = 0 WHERE indexed AND collection_id = ?", collection)

    def deleted(self) -> dict[int, list[int]]:
        """Return the ids of the deleted passages, by collection."""
        found: dict[int, list[int]] = {}
        for collection, passage in self._database.rows("SELECT collection_id, id FROM deleted_passages"):
            found.setdefault(collection, []).append(passage)
        return found

    def drop_unused(self, deleted: Collection[int]) -> None:
        among = "id IN (SELECT value FROM json_each(?))"
        with self._database.transaction():
            self._database.run(
                f"""DELETE FROM vectors WHERE key IN (SELECT key FROM deleted_passages WHERE {among})
                AND NOT EXISTS (SELECT 1 FROM passages WHERE key = vectors.key)""",
                json.dumps(list(deleted)),
            )
            self._database.run(f"DELETE FROM deleted_passages WHERE {among}", json.dumps(list(deleted)))

    def _where(self, column: str, encoder: str, ids: Collection[int]) -> tuple[list[int], Vectors]:
        rows = self._database.rows(
            f"""SELECT passages.id, vector FROM passages CROSS JOIN vectors USING (key)
            WHERE encoder = ? AND {column} IN (SELECT value FROM json_each(?))""",
            encoder,
            json.dumps(list(ids)),
        )
        import numpy as np  # which the window starts sooner without

        flat = np.frombuffer(b"".join(vector for _, vector in rows), _STORED).astype(np.float32)
        return [number for number, _ in rows], flat.reshape(len(rows), -1 if rows else 0)
