"""Read and split files in child processes, within limits of time and memory."""

import hashlib
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from citelight.domain.blocks import PageId
from citelight.indexing import reader_process
from citelight.readers import page_process
from citelight.readers.file_types import READERS
from citelight.readers.original import Address
from citelight.readers.scans.scan import Scan
from citelight.storage.documents import Content
from citelight.system.errors import InaccessibleError, LockedError, UnreadableError
from citelight.system.filesystem import open_shared
from citelight.system.process import Child, ChildError, LimitError, Limits
from citelight.system.translation import tr
from citelight.text.language import language_of

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

LIMITS = Limits(seconds=600, memory_bytes=3 * 2**30)


def digest(path: Path) -> str:
    """Hash a file's bytes and its format, since the same bytes read differently as text and as Markdown."""
    with open_shared(path) as file:
        found = hashlib.file_digest(file, "sha256")
    found.update(READERS.get(path.suffix.lower(), "").encode())
    return found.hexdigest()


def guarded(
    child: Child, function: Callable[[*Arguments], T], *arguments: *Arguments, stop: threading.Event | None = None
) -> T:
    """Call something that parses a file, and put whatever goes wrong down to that file."""
    try:
        return child.call(function, *arguments, stop=stop, limits=LIMITS)
    except LimitError as error:
        raise UnreadableError(tr("It takes too much time or memory to read. Split it into smaller files.")) from error
    except ChildError as error:
        raise UnreadableError(tr("It could not be read, and may be damaged. Save a new copy of it.")) from error


def text_of(child: Child, path: Path, passwords: tuple[str, ...] = ()) -> tuple[str, Sequence[str]]:
    """Return a file's text, with its scanned pages recognised, and notes on what could not be read."""
    scans: dict[PageId, str] = {}
    while True:
        text, gaps, unscanned = guarded(child, reader_process.text_of, path, passwords, scans)
        if not unscanned:
            return text, gaps
        scans |= {
            page: scan_of(child, Address(path, page.member, passwords), page.number).stored() for page in unscanned
        }


def require_password(child: Child, path: Path, known: tuple[str, ...], password: str, stop: threading.Event) -> None:
    if not guarded(child, reader_process.opens_more, path, known, password, stop=stop):
        raise LockedError(tr("That password did not open it."))


def content_of(
    child: Child,
    path: Path,
    passwords: tuple[str, ...],
    scans: Mapping[PageId, str],
    tokenizer: Path,
    stop: threading.Event,
) -> Content:
    sample = guarded(child, reader_process.begin, path, passwords, scans, stop=stop)
    return guarded(child, reader_process.finish, language_of(sample), tokenizer, stop=stop)


def scan_of(child: Child, address: Address, page: int, stop: threading.Event | None = None) -> Scan:
    try:
        return guarded(child, page_process.scan, address, page, stop=stop)
    except (InaccessibleError, LockedError):
        raise
    except UnreadableError as error:
        return Scan(trouble="failed" if isinstance(error.__cause__, ChildError) else "damaged")
