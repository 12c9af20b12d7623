"""Read and split files in child processes, within limits of time and memory."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from citelight.errors import UnreadableError
from citelight.language.detect import language_of
from citelight.library.documents import Content
from citelight.process import Child, ChildError, LimitError, Limits, Remote
from citelight.reading.formats import READERS

T = TypeVar("T")

LIMITS = Limits(seconds=600, memory_bytes=3 * 2**30)
_PARSING = "citelight.indexing.parsing"


def digest(path: Path) -> str:
    """Of its bytes and its format, since the same bytes read differently as text and as Markdown."""
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256")
    found.update(READERS.get(path.suffix.lower(), "").encode())
    return found.hexdigest()


def guarded(child: Child, function: Callable[..., T], *arguments: object, stop: threading.Event | None = None) -> T:
    """Call something that parses a file, and put whatever goes wrong down to that file."""
    try:
        return child.call(function, *arguments, stop=stop, limits=LIMITS)
    except LimitError as error:
        raise UnreadableError("It takes too much time or memory to read. Split it into smaller files.") from error
    except ChildError as error:
        raise UnreadableError("It could not be read, and may be damaged. Save a new copy of it.") from error


def text_of(child: Child, path: Path) -> str:
    return str(guarded(child, Remote(_PARSING, "text_of"), path))


def content_of(child: Child, path: Path, tokenizer: Path, stop: threading.Event | None = None) -> Content:
    sample = guarded(child, Remote(_PARSING, "begin"), path, stop=stop)
    return cast(Content, guarded(child, Remote(_PARSING, "finish"), language_of(sample), tokenizer, stop=stop))
