"""Read the files that are waiting, a few at a time, and store their text."""

import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from citelight.domain.files import File, Outcome, Stamp
from citelight.indexing import reader
from citelight.readers import formats
from citelight.storage.blocks import Stretch
from citelight.storage.documents import Content
from citelight.storage.library import Library
from citelight.system.errors import InaccessibleError, LockedError, SkippedError, UnreadableError
from citelight.system.process import Child
from citelight.system.processor import cores
from citelight.system.translation import tr

_READERS = 3
UNFINISHED = tr("It is still being written, and will be read once it is complete.")
_NEEDS_PASSWORD = tr("What was read before is kept. Give its password to have it read again, more accurately.")


class Ingestion:
    def __init__(self, library: Library, tokenizer: Path, collection: int | None) -> None:
        self.done = 0
        self._library, self._tokenizer, self._collection = library, tokenizer, collection
        self._children = [Child(low_priority=True) for _ in range(min(cores(), _READERS))]
        self._running: dict[Child, tuple[File, Future[None]]] = {}
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(_READERS)

    def start_more(self) -> list[Future[None]]:
        """Give each idle reader a file. Returns the work under way."""
        for child, (_, work) in list(self._running.items()):
            if work.done():
                del self._running[child]
                work.result()
                self.done += 1
        for number, child in enumerate(self._children):
            if child not in self._running:
                # Small files first make most documents searchable soonest; one reader sees to it that no long
                # file is left for the end.
                waiting = self._library.files.unread(self._collection, _READERS, largest_first=number == 1)
                waiting += self._library.files.outdated(self._collection, _READERS)
                busy = {file.id for file, _ in self._running.values()}
                if file := next((file for file in waiting if file.id not in busy), None):
                    self._running[child] = file, self._pool.submit(self._ingest, file, child)
                else:
                    child.close()
        return [work for _, work in self._running.values()]

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown()
        for child in self._children:
            child.close()

    def _ingest(self, file: File, child: Child) -> None:
        try:
            self._read(file, child)
        except InaccessibleError as error:
            self._library.files.postpone(file, "failed", str(error))
        except OSError as error:
            self._library.files.postpone(file, "failed", str(formats.inaccessible(error)))

    def _read(self, file: File, child: Child) -> None:
        library, digest = self._library, None
        result: Content | UnreadableError
        try:
            formats.check(file.path)
            stamp, digest = Stamp.of(file.path.stat()), reader.digest(file.path)
            if _attach_if_known(library, file, digest):
                return
            passwords, scans = library.passwords.get(digest, ()), library.scans.of(digest)
            result = reader.content_of(child, file.path, passwords, scans, self._tokenizer, self._stop)
        except InaccessibleError:
            raise
        except UnreadableError as error:
            # Half a file is not a damaged one, and neither is one whose drive has just gone.
            result, stamp = error, file.stamp if file.stamp.size >= 0 else Stamp.of(file.path.stat())
        if Stamp.of(file.path.stat()) != stamp:
            library.files.postpone(file, "unfinished", UNFINISHED)
            return
        with library.database.transaction():
            if library.files.is_unread(file) and not (digest and _attach_if_known(library, file, digest)):
                if digest == file.digest and library.files.is_outdated(file) and _keep_old_text(library, file, result):
                    return
                if isinstance(result, UnreadableError):
                    _give_up(library, file, digest, result)
                elif digest:
                    _store(library, file, digest, result)


def _attach_if_known(library: Library, file: File, digest: str) -> bool:
    """Give a file the document already stored for its bytes, if any. Return False if it has to be read."""
    with library.database.transaction():
        if not library.files.is_unread(file):
            return True
        if document := library.documents.find(file.collection, digest, only_final=True):
            _settle(library, file, "read", None, digest, document)
        return bool(document)


def _keep_old_text(library: Library, file: File, result: Content | UnreadableError) -> bool:
    """Keep an outdated file's document if the new reading would lose some of it, and return whether it was kept."""
    if not (document := library.documents.find(file.collection, file.digest or "")):
        return False
    if isinstance(result, LockedError) or _lacks_locked_members(library.layout.stretches(document), result):
        library.documents.mark_locked(document)
        library.files.put_off(file, _NEEDS_PASSWORD)
    elif isinstance(result, UnreadableError):
        reason = tr("What was read before is kept, since it could not be read again. {reason}", reason=result)
        library.files.settle(file, "read", reason, file.digest, document)
    else:
        return False
    return True


def _lacks_locked_members(before: Sequence[Stretch], result: Content | UnreadableError) -> bool:
    """Return whether an attachment that was read while its password was known now has less text."""
    if isinstance(result, UnreadableError) or not result.is_locked:
        return False
    lost: Counter[tuple[int, ...]] = Counter()
    for sign, stretches in ((1, before), (-1, result.stretches)):
        for stretch in (stretch for stretch in stretches if stretch.part.member):
            lost[stretch.part.member] += sign * (stretch.end - stretch.start)
    return any(characters > 0 for characters in lost.values())


def _store(library: Library, file: File, digest: str, content: Content) -> None:
    """Store a file's text and queue its scanned pages, so that the rest is searchable while they wait."""
    document = library.documents.add(file.collection, digest, file.path, content) if content.blocks else None
    if not document and digest == file.digest:  # an earlier reading of these bytes serves until the pages are read
        document = library.documents.find(file.collection, digest)
    library.scans.queue(digest, content.unscanned)
    if content.unscanned:
        _settle(library, file, "scanning", "Its scanned pages are read after the other files", digest, document)
        if not library.scans.are_waiting(digest):  # they were read for a copy of it meanwhile
            library.files.retry([file])
    else:
        _settle(library, file, "read", None, digest, document)


def _give_up(library: Library, file: File, digest: str | None, error: UnreadableError) -> None:
    if isinstance(error, LockedError) and digest:
        # What was read of these very bytes, while the password was known, stays.
        document = library.documents.find(file.collection, digest)
        _settle(library, file, "locked", str(error), digest, document)
        return
    library.files.settle(file, "skipped" if isinstance(error, SkippedError) else "failed", str(error), digest, None)
    if file.document:
        library.release(file.collection, [file.document])


def _settle(
    library: Library, file: File, state: Outcome, reason: str | None, digest: str, document: int | None
) -> None:
    library.files.settle(file, state, reason, digest, document)
    library.documents.release([file.document, document])
