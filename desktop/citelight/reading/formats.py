"""Choose the reader for a file, and turn its failures into plain reasons."""

import importlib
from pathlib import Path

from citelight.errors import InaccessibleError, SkippedError
from citelight.reading.blocks import Document
from citelight.reading.cloud import ONLY_ONLINE, is_placeholder

READERS = {
    ".pdf": "pdf",
    ".docx": "word",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".text": "plain",
}
"""Extension -> the module of this package whose `read(path)` handles it."""

LARGEST_FILE_MB = 500

_ADVICE = {
    ".doc": "Old Word format: save it as .docx.",
    ".odt": "OpenDocument text: save it as .docx or PDF.",
    ".rtf": "Rich text: save it as .docx or PDF.",
    ".pages": "Pages document: export it as .docx or PDF.",
}


def check(path: Path) -> None:
    """Refuse, without opening it, a file that no reader would take."""
    suffix = path.suffix.lower()
    if suffix not in READERS:
        raise SkippedError(_ADVICE.get(suffix, "Citelight reads PDF, Word, Markdown and text files only."))
    size = (about := path.stat()).st_size
    if is_placeholder(about):
        raise InaccessibleError(ONLY_ONLINE)
    if not path.is_file():
        raise SkippedError("This is not an ordinary file.")
    if size == 0:
        raise SkippedError("The file is empty.")
    if size > LARGEST_FILE_MB * 2**20:
        raise SkippedError(f"The file is larger than {LARGEST_FILE_MB} MB. Split it into parts.")


def read(path: Path) -> Document:
    try:
        check(path)
        reader = importlib.import_module(f"{__package__}.{READERS[path.suffix.lower()]}")
        document: Document = reader.read(path)
    except OSError as error:
        raise inaccessible(error) from error
    if not document.blocks:
        raise SkippedError("There is no text in this file.")
    return document


def inaccessible(error: OSError) -> InaccessibleError:
    if isinstance(error, FileNotFoundError):
        return InaccessibleError("The file is no longer there.")
    if isinstance(error, PermissionError):
        return InaccessibleError("Citelight is not allowed to open it, or another program has it locked.")
    return InaccessibleError(f"The file could not be opened ({error.strerror or 'read error'}).")
