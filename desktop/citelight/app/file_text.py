"""Read a file's text as Citelight sees it, without a library."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from citelight.indexing import reader
from citelight.system.errors import LockedError
from citelight.system.process import Child


class FileText(NamedTuple):
    text: str
    gaps: Sequence[str]
    """Each says what part of the file could not be read."""


def read_text(path: Path, password: str, ask_password: Callable[[], str]) -> FileText:
    """Return a file's text, with its scanned pages read. If the given password fails, another is asked for once."""
    with closing(Child()) as child:
        try:
            return FileText(*reader.text_of(child, path.absolute(), (password,)))
        except LockedError:
            if not (password := ask_password()):
                raise
            return FileText(*reader.text_of(child, path.absolute(), (password,)))
