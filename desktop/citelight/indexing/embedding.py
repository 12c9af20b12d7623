"""Make the vectors that are missing, a batch at a time, and hand them to Chroma."""

from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from citelight.domain.documents import Passage
from citelight.models.search_models import SearchModels
from citelight.storage.chroma import IndexLostError
from citelight.storage.library import Library
from citelight.storage.vectors import Unindexed

_FOR_EACH_CORE = 24
_INDEXED_AT_ONCE = 400
_WORTH_A_GPU = 500
_TRIES = 2


class _Batch(NamedTuple):
    collection: int
    passages: list[Passage]
    finished: list[int]
    """These documents have their last passage in this batch."""


class Embedding:
    def __init__(self, library: Library, models: SearchModels, collection: int | None) -> None:
        self.done = self.total = 0
        """Both count passages."""
        self._library, self._models, self._collection = library, models, collection
        self._steps: Iterator[None] | None = None
        self._cores = 1
        self._losses = 0
        self._pool = ThreadPoolExecutor(1)

    def has_work(self) -> bool:
        if self._steps is None and (waiting := self._library.vectors.unindexed(self._collection)):
            self.total = self.done + sum(document.passages for document in waiting)
            self._steps = self._work(waiting)
        return self._steps is not None

    def step(self, cores: int) -> None:
        """Do about half a second's work."""
        assert self._steps
        self._cores = cores
        try:
            next(self._steps)
        except StopIteration:
            self._steps = None
        except IndexLostError:
            self._steps = None
            self._losses += 1
            if self._losses == _TRIES:
                raise

    def close(self) -> None:
        self._pool.shutdown()

    def _work(self, waiting: list[Unindexed]) -> Generator[None, None, None]:
        """Embed the waiting documents, yielding after each step. Chroma takes a batch in while the next is embedded."""
        vectors, models = self._library.vectors, self._models
        generation = self._library.index_generation
        indexing: Future[None] | None = None
        for collection, passages, finished in self._batches(waiting):
            # So the cores finish a batch together, and a GPU pads little.
            missing = sorted(vectors.missing(models.encoder, passages), key=lambda passage: -len(passage.in_context))
            self.done += len(passages) - len(missing)
            while missing:
                if self.total > _WORTH_A_GPU:
                    models.try_gpu()
                size = _INDEXED_AT_ONCE if models.gpu else _FOR_EACH_CORE * self._cores
                made = models.embed_passages([passage.in_context for passage in missing[:size]], self._cores)
                vectors.add(models.encoder, missing[: len(made)], made)
                del missing[: len(made)]
                self.done += len(made)
                yield
            if indexing:
                indexing.result()
            indexing = self._pool.submit(self._index, generation, collection, passages, finished)
            yield
        if indexing:
            indexing.result()

    def _index(self, generation: int, collection: int, passages: list[Passage], finished: list[int]) -> None:
        library = self._library
        ids, vectors = library.vectors.of_passages(self._models.encoder, [passage.id for passage in passages])
        with library.index.lock:
            library.index.add(collection, ids, vectors)
            if generation == library.index_generation:  # or a document's earlier parts were lost with the index
                library.vectors.mark_indexed(finished)

    def _batches(self, waiting: list[Unindexed]) -> Iterator[_Batch]:
        """Yield the passages in batches: small documents together, and long ones in parts."""
        passages: list[Passage] = []
        finished: list[int] = []
        for (collection, document, _), following in zip(waiting, [*waiting[1:], None], strict=True):
            after = 0
            while part := self._library.passages.of(document, after, _INDEXED_AT_ONCE):
                if len(passages) + len(part) > _INDEXED_AT_ONCE:
                    yield _Batch(collection, passages, finished)
                    passages, finished = [], []
                passages += part
                after = part[-1].id
            finished.append(document)
            if following is None or following.collection != collection or len(passages) > _INDEXED_AT_ONCE // 4:
                yield _Batch(collection, passages, finished)
                passages, finished = [], []
