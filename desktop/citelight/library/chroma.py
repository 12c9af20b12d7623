"""The Chroma index: ids and vectors only, one Chroma collection for each of the user's."""

import shutil
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from citelight.models.encoders import Vectors

_BATCH = 2000


class ChromaIndex:
    """Opened on first use, since importing Chroma takes about a second.

    A kill can leave an index that crashes whoever opens it. So a seal is written on a clean close and
    broken on opening, and an unsealed folder is thrown away unopened.
    """

    def __init__(self, folder: Path, encoder: str) -> None:
        self._folder = folder
        self._seal = folder.with_suffix(".seal")
        self._encoder = encoder
        self._client: Any = None
        self._lock = threading.RLock()

    def is_sound(self) -> bool:
        """Whether the folder is as it was left by a clean close, with this encoder's vectors."""
        return self._seal.is_file() and self._seal.read_bytes() == self._fingerprint()

    def reset(self, encoder: str) -> None:
        with self._lock:
            self._release()
            self._seal.unlink(missing_ok=True)
            if self._folder.exists():
                shutil.rmtree(self._folder)
            self._encoder = encoder

    def add(self, collection: int, ids: Sequence[int], vectors: Vectors) -> None:
        with self._lock:
            for start in range(0, len(ids), _BATCH):
                part = slice(start, start + _BATCH)
                self._collection(collection).upsert(ids=list(map(str, ids[part])), embeddings=vectors[part])

    def nearest(self, collection: int, vector: Vectors, limit: int) -> list[tuple[int, float]]:
        """(id, cosine), nearest first."""
        with self._lock:
            found = self._collection(collection).query(
                query_embeddings=[vector], n_results=limit, include=["distances"]
            )
        return [(int(id_), 1 - distance) for id_, distance in zip(found["ids"][0], found["distances"][0], strict=True)]

    def tidy(self, collections: Collection[int], deleted: Sequence[int]) -> None:
        """Drop these passages, and every collection but these."""
        with self._lock:
            for index in self._open().list_collections():
                if int(index.name.removeprefix("collection-")) not in collections:
                    self._client.delete_collection(index.name)
                    continue
                for start in range(0, len(deleted), _BATCH):
                    index.delete(ids=list(map(str, deleted[start : start + _BATCH])))

    def warm_up(self) -> None:
        with self._lock:
            self._open()

    def close(self) -> None:
        with self._lock:
            if self._release():
                self._seal.write_bytes(self._fingerprint())

    def _release(self) -> bool:
        client, self._client = self._client, None
        if client:
            client.close()
        return bool(client)

    def _collection(self, collection: int) -> Any:
        return self._open().get_or_create_collection(
            f"collection-{collection}",
            configuration={"hnsw": {"space": "cosine", "ef_search": 200}},
            embedding_function=None,
        )

    def _open(self) -> Any:
        if self._client is None:
            import chromadb
            from chromadb.config import Settings

            self._seal.unlink(missing_ok=True)
            # Otherwise the settings are read from a .env file in whichever folder the app was started.
            settings = Settings(
                _env_file=None,  # type: ignore[call-arg]
                anonymized_telemetry=False,
                chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
            )
            self._client = chromadb.PersistentClient(self._folder, settings)
        return self._client

    def _fingerprint(self) -> bytes:
        files = sorted(path for path in self._folder.rglob("*") if path.is_file())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return repr((self._encoder, stamps)).encode()
