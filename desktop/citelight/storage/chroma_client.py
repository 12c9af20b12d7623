"""What the index's child process does with Chroma. Only that process calls these functions and imports chromadb."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock

from citelight.models.search_models import Vectors

_BATCH = 2000
# Of header.bin: the number of slots in use, and the size of one.
_HEADER = struct.Struct("<20xQQ")
_opened: dict[Path, tuple[Any, Any]] = {}
_held: list[BaseFileLock] = []


def hold(path: Path) -> None:
    """Hold the index's lock until this process ends, which can be a moment after the app was killed."""
    _held.append(FileLock(path))
    _held[0].acquire()


def add(folder: Path, ids: Sequence[int], vectors: Vectors) -> None:
    with _index(folder) as index:
        for start in range(0, len(ids), _BATCH):
            part = slice(start, start + _BATCH)
            index.upsert(ids=list(map(str, ids[part])), embeddings=vectors[part])


def nearest(folder: Path, vector: Vectors, limit: int) -> list[tuple[int, float]]:
    with _index(folder) as index:
        found = index.query(query_embeddings=[vector], n_results=limit, include=["distances"])
    return [(int(id_), 1 - distance) for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)]


def delete(folder: Path, ids: Sequence[int]) -> None:
    with _index(folder) as index:
        for start in range(0, len(ids), _BATCH):
            index.delete(ids=list(map(str, ids[start : start + _BATCH])))


def close(folder: Path) -> None:
    if folder in _opened:
        _opened.pop(folder)[0].close()


@contextmanager
def _index(folder: Path) -> Iterator[Any]:
    import chromadb
    from chromadb.config import Settings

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
    yield _opened[folder][1]
    _blank_spare_slots(folder)


def _blank_spare_slots(folder: Path) -> None:
    """Overwrite the unused slots of Chroma's files with zeros.

    Chroma fills them with whatever was in its memory (its issue 7688): questions, or vectors that were erased. Any call
    can start the files anew, and none goes on writing after it has returned.
    """
    for header in folder.glob("*/header.bin"):
        used, slot_bytes = _HEADER.unpack_from(header.read_bytes())
        for name, size in (("data_level0.bin", slot_bytes), ("length.bin", 4)):
            with header.with_name(name).open("r+b") as file:
                file.seek(used * size)
                if (spare := file.read()) != bytes(len(spare)):
                    file.seek(used * size)
                    file.write(bytes(len(spare)))
