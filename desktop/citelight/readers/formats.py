"""Choose the reader for a file, and turn its failures into plain reasons."""

import errno
import importlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from citelight.domain.blocks import Document, PageId
from citelight.readers.detection import detected
from citelight.readers.file_types import reader_of
from citelight.readers.original import Original
from citelight.readers.scans.scan import Scan
from citelight.system import limits
from citelight.system.cloud import ONLY_ONLINE, is_placeholder
from citelight.system.errors import InaccessibleError, SkippedError, UnreadableError
from citelight.system.filesystem import open_shared
from citelight.system.translation import tr

_DAMAGED = tr("It is damaged, or not what its name says. Open it in its own program, and save a new copy.")
_FAILED_DOWNLOAD = tr("It is a web page and not a PDF. If you expected a PDF, download it again.")


def check(path: Path) -> None:
    """Refuse, without opening it, a file that no reader would take."""
    reader_of(path.name)
    about = path.stat()
    if is_placeholder(about):
        raise InaccessibleError(ONLY_ONLINE)
    if not path.is_file():
        raise SkippedError(tr("This is not an ordinary file."))
    limits.FILE.check(about.st_size)


@contextmanager
def opened(
    path: Path, passwords: tuple[str, ...] = (), scans: Mapping[PageId, Scan] | None = None
) -> Iterator[Original]:
    try:
        check(path)
        with open_shared(path) as stream:
            yield Original(path.name, stream, path.stat().st_size, (), passwords, scans or {})
    except OSError as error:
        raise inaccessible(error) from error


def read(path: Path, passwords: tuple[str, ...] = (), scans: Mapping[PageId, Scan] | None = None) -> Document:
    with opened(path, passwords, scans) as original, limits.one_file():
        return read_original(original)


def identified(original: Original) -> tuple[Original, ModuleType]:
    """Return a file as its reader takes it, and that reader's module."""
    original, reader = detected(original)
    original.stream.seek(0)
    return original, importlib.import_module(f"{__package__}.{reader}")


def read_original(original: Original) -> Document:
    if not original.size:
        raise SkippedError(tr("The file is empty."))
    with explained():
        content, reader = identified(original)
        document: Document = reader.read(content)
    if original.suffix == ".pdf" and content.suffix == ".html":
        document = replace(document, gaps=(*document.gaps, _FAILED_DOWNLOAD))
    if not (document.blocks or document.unscanned):
        raise SkippedError(" ".join(document.gaps) or tr("There is no text in this file."))
    return document


@contextmanager
def explained() -> Iterator[None]:
    """Turn the many ways in which libraries fail on a damaged file into one plain reason."""
    try:
        yield
    except (UnreadableError, MemoryError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        if isinstance(error, RecursionError) or "Excessive depth" in str(error):
            raise limits.NESTING.error() from error
        raise UnreadableError(_DAMAGED) from error


def inaccessible(error: OSError) -> InaccessibleError:
    if isinstance(error, FileNotFoundError):
        return InaccessibleError(tr("The file is no longer there."))
    if isinstance(error, PermissionError):
        return InaccessibleError(tr("Citelight is not allowed to open it, or another program has it locked."))
    return InaccessibleError(tr("The file could not be opened ({reason}).", reason=error.strerror or "read error"))
