"""Recognise the text of pictures, a page at a time, so that any other work can go between two pages."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from citelight.domain.files import Stamp
from citelight.indexing import reader
from citelight.indexing.ingestion import UNFINISHED
from citelight.readers import formats
from citelight.readers.original import Address
from citelight.readers.scans.scan import Scan
from citelight.storage.library import Library
from citelight.storage.scans import Waiting
from citelight.system.errors import InaccessibleError, LockedError
from citelight.system.process import Child
from citelight.system.translation import tr

_WAIT_SECONDS = 0.2
_FIRST_SHOWING = 8
_NEEDS_PASSWORD = tr("It needs its password for the rest of its pages to be read.")


class OcrWorker:
    def __init__(self, library: Library, collection: int | None) -> None:
        self.done = self.total = 0
        """Both count pages."""
        self._library, self._collection = library, collection
        self._child = Child(low_priority=True)
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(1)

    def next_page(self) -> Iterator[None]:
        """Recognise one page, yielding now and then meanwhile. Yield nothing if no page is waiting."""
        if not (found := self._library.scans.next(self._collection)):
            return
        waiting, left = found
        self.total = self.done + left
        yield
        work = self._pool.submit(self._scan, waiting)
        while wait([work], _WAIT_SECONDS).not_done:
            yield
        work.result()
        self.done += 1

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown()
        self._child.close()

    def _scan(self, waiting: Waiting) -> None:
        files = self._library.files
        if not ((file := files.get(waiting.file)) and file.digest):
            return
        files.set_progress(file, f"Reading scanned page {waiting.done + 1:,} of {waiting.total:,}")
        address = Address(file.path, waiting.page.member, self._library.passwords.get(file.digest, ()))
        try:
            scan = reader.scan_of(self._child, address, waiting.page.number, self._stop)
            if Stamp.of(file.path.stat()) == file.stamp:
                self._keep(file.digest, waiting, scan)
            else:
                files.postpone(file, "unfinished", UNFINISHED)
        except LockedError:  # the password went with the last run
            files.settle(file, "locked", _NEEDS_PASSWORD, file.digest, file.document)
        except InaccessibleError as error:
            files.postpone(file, "failed", str(error))
        except OSError as error:
            files.postpone(file, "failed", str(formats.inaccessible(error)))

    def _keep(self, digest: str, waiting: Waiting, scan: Scan) -> None:
        library, done = self._library, waiting.done + 1
        with library.database.transaction():
            library.scans.keep(digest, waiting.page, scan.stored(), scan.quarters, is_whole=not scan.trouble)
            # A long scan becomes searchable as it goes, at ever longer intervals.
            if not library.scans.are_waiting(digest) or (done >= _FIRST_SHOWING and done.bit_count() == 1):
                library.files.retry_scanned(digest)
