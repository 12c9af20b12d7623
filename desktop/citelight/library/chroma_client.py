"""Chroma itself. Only the index's child process imports this."""

import functools
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import chromadb
from chromadb.config import Settings

from citelight.models.searchers import Vectors

_BATCH = 2000


class Client:
    def __init__(self, folder: Path) -> None:
        # Otherwise the settings are read from a .env file in whichever folder the app was started.
        settings = Settings(
            _env_file=None,  # type: ignore[call-arg]
            anonymized_telemetry=False,
            chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        )
        self._client: Any = chromadb.PersistentClient(folder, settings)

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors) -> None:
        for start in range(0, len(ids), _BATCH):
            part = slice(start, start + _BATCH)
            self._collection(collection).upsert(ids=list(map(str, ids[part])), embeddings=vectors[part])

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[tuple[int, float]]:
        found = self._collection(collection).query(query_embeddings=[vector], n_results=limit, include=["distances"])
        return [(int(id_), 1 - distance) for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)]

    def tidy(self, collections: Collection[int], deleted: Sequence[int]) -> None:
        for index in self._client.list_collections():
            if int(index.name.removeprefix("collection-")) not in collections:
                self._client.delete_collection(index.name)
                continue
            for start in range(0, len(deleted), _BATCH):
                index.delete(ids=list(map(str, deleted[start : start + _BATCH])))

    def close(self) -> None:
        self._client.close()

    def _collection(self, collection: int) -> Any:
        return self._client.get_or_create_collection(
            f"collection-{collection}",
            configuration={"hnsw": {"space": "cosine", "ef_search": 200}},
            embedding_function=None,
        )


opened = functools.cache(Client)
