"""Keep a copy of a file that comes from a temporary place, such as a mail attachment or an opened ZIP."""

import re
import tempfile
from pathlib import Path
from threading import Event

from citelight.indexing.walk import Focus, Walk
from citelight.readers import formats
from citelight.storage.library import Library
from citelight.system.errors import UnreadableError

# Where mail programs and archive viewers put what is opened from them.
_CACHES = re.compile(
    r"/(INetCache|Temporary Internet Files|Content\.Outlook|Olk/Attachments|Mail Downloads|Outlook Temp|TemporaryItems"
    r"|\.cache/(evolution|ark|\.fr-\w+)|gvfs/archive:[^/]*)/"
)
_UNPACKED = re.compile(r".*\.zip(\.\w+)?|7z[EO]\w+|Rar\$.*|\.fr-\w+|mozilla_\w+|pid-\d+|MicrosoftEdgeDownloads")


def is_temporary(path: Path, *, dropped: bool) -> bool:
    """Return whether a path lies in a temporary place.

    People and scripts also work in the system's temporary folder, so that alone counts only for a dropped file.
    """
    temporary = Path(tempfile.gettempdir()).resolve()
    if _CACHES.search(f"{path.as_posix()}/"):
        return True
    if not path.is_relative_to(temporary):
        return False
    return (dropped and path.is_file()) or any(map(_UNPACKED.fullmatch, path.relative_to(temporary).parts[:1]))


def kept(library: Library, path: Path, stop: Event) -> list[Path]:
    """Copy a file, or a folder's files, into the library, and return the copies."""
    if path.is_file():
        return [_copy(library, path)]
    walk = Walk((), Focus(), stop)
    walk.enter(str(path), str(path))
    return [_copy(library, Path(found)) for found in walk.files]


def _copy(library: Library, path: Path) -> Path:
    try:
        formats.check(path)
    except UnreadableError:
        return path  # it is listed with its reason, and is not worth keeping
    return library.copies.keep(path)
