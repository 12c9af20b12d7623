"""Do what is waiting. Files are read first, so that keywords find them, and the cores left over make vectors.
Scanned pages come last.

All state is in SQLite, so the work can be dropped after any step and taken up again.
"""

import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing

from citelight.domain.events import Progress
from citelight.indexing.embedding import Embedding
from citelight.indexing.ingestion import Ingestion
from citelight.indexing.ocr import OcrWorker
from citelight.indexing.reader_updates import queue_outdated
from citelight.models.search_models import SearchModels
from citelight.storage.erasure import erase, is_removal_due
from citelight.storage.library import Library
from citelight.system.processor import cores

_REPORT_SECONDS = 0.2


def index(library: Library, models: SearchModels, collection: int | None = None) -> Generator[Progress, None, None]:
    """Work until nothing is waiting, in one collection or in all. Nothing new starts while the caller holds a step."""
    queue_outdated(library)
    with closing(OcrWorker(library, collection)) as scanning:
        while True:
            # Erasing waits until all is read, since a moved or edited file may want the same vectors again.
            yield from _work(library, models, collection, wants_vectors=not is_removal_due(library))
            erase(library)
            if not library.vectors.unindexed(collection):
                before = scanning.done
                yield from (Progress("scanning", scanning.done, scanning.total) for _ in scanning.next_page())
                if scanning.done == before:
                    return


def _work(library: Library, models: SearchModels, collection: int | None, *, wants_vectors: bool) -> Iterator[Progress]:
    with (
        closing(Ingestion(library, models.tokenizer_folder(), collection)) as ingestion,
        closing(Embedding(library, models, collection)) as embedding,
        ThreadPoolExecutor(1) as pool,
    ):
        batch: Future[None] | None = None
        unread, counted = 0, 0.0
        while True:
            if batch and batch.done():
                batch.result()
                batch = None
            reading = ingestion.start_more()
            wants_batch = wants_vectors and not batch and len(reading) < cores() and embedding.has_work()
            if not (reading or batch or wants_batch):
                break
            if reading:
                # Counting takes longer than reading a small file does.
                if time.monotonic() - counted > _REPORT_SECONDS:
                    unread = library.files.count_unread(collection) + library.files.count_outdated(collection)
                    counted = time.monotonic()
                    yield Progress("reading", ingestion.done, ingestion.done + unread)
            else:
                yield Progress("embedding", embedding.done, embedding.total)
            if wants_batch:
                batch = pool.submit(embedding.step, cores() - len(reading))
            wait([*reading, *filter(None, [batch])], _REPORT_SECONDS, FIRST_COMPLETED)
