"""Chroma itself. Only the index's child process imports this."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import chromadb
from chromadb.config import Settings
from filelock import BaseFileLock, FileLock

from citelight.models.searchers import Vectors

_BATCH = 2000
_opened: dict[Path, tuple[Any, Any]] = {}
_held: list[BaseFileLock] = []


def hold(path: Path) -> None:
    """Until this process ends, which can be a moment after the app was killed."""
    _held.append(FileLock(path))
    _held[0].acquire()


def add(folder: Path, ids: Sequence[int], vectors: Vectors) -> None:
    for start in range(0, len(ids), _BATCH):
        part = slice(start, start + _BATCH)
        _index(folder).upsert(ids=list(map(str, ids[part])), embeddings=vectors[part])


def nearest(folder: Path, vector: Vectors, limit: int) -> list[tuple[int, float]]:
    found = _index(folder).query(query_embeddings=[vector], n_results=limit, include=["distances"])
    return [(int(id_), 1 - distance) for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)]


def delete(folder: Path, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), _BATCH):
        _index(folder).delete(ids=list(map(str, ids[start : start + _BATCH])))


def close(folder: Path) -> None:
    if folder in _opened:
        _opened.pop(folder)[0].close()


def _index(folder: Path) -> Any:
    if folder not in _opened:
        # Otherwise the settings are read from a .env file in whichever folder the app was started.
        settings = Settings(
            _env_file=None,  # type: ignore[call-arg]
            anonymized_telemetry=False,
            chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        )
        client = chromadb.PersistentClient(folder, settings)
        index = client.get_or_create_collection(
            "passages", configuration={"hnsw": {"space": "cosine", "ef_search": 200}}, embedding_function=None
        )
        _opened[folder] = client, index
    return _opened[folder][1]
