"""What a reader process does with a file. It keeps the document between its two calls.

The app imports this to name its functions, so what splits and stems text is imported only where it is used.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from citelight.domain.blocks import Document, PageId
from citelight.models.tokenizer import load_tokenizer
from citelight.readers import formats
from citelight.readers.scans.scan import Scan
from citelight.storage.blocks import stored_block, stretches_of
from citelight.storage.documents import Content
from citelight.system.errors import LockedError
from citelight.text.language import sample_of

if TYPE_CHECKING:
    from citelight.indexing.chunking import TokenCounter

_OPENING = 500
_opened: list[Document] = []


def _read(path: Path, passwords: tuple[str, ...], scans: Mapping[PageId, str]) -> Document:
    return formats.read(path, passwords, {page: Scan.of(stored) for page, stored in scans.items()})


def text_of(
    path: Path, passwords: tuple[str, ...], scans: Mapping[PageId, str]
) -> tuple[str, Sequence[str], Sequence[PageId]]:
    document = _read(path, passwords, scans)
    return document.text, document.gaps, document.unscanned


def opens_more(path: Path, known: tuple[str, ...], password: str) -> bool:
    """Return whether a password opens the file, or more of its attachments than the known ones do."""

    def locked(passwords: tuple[str, ...]) -> float:
        try:
            return formats.read(path, passwords).locked
        except LockedError:
            return math.inf

    left = locked((*known, password))
    return left == 0 or left < locked(known)


def begin(path: Path, passwords: tuple[str, ...], scans: Mapping[PageId, str]) -> str:
    """Read a file, and return a sample to tell its language by. That model is too large to have in every reader."""
    _opened[:] = [_read(path, passwords, scans)]
    return sample_of(_opened[0].text)


def finish(language: str, tokenizer: Path) -> Content:
    """Split the document that `begin` read, and return it ready to be stored."""
    from citelight.indexing.chunking import split
    from citelight.text.terms import terms

    document = _opened.pop()
    passages = [
        (
            passage,
            " ".join(terms(passage.in_context.removesuffix(passage.text), language)),
            " ".join(terms(passage.text, language)),
        )
        for passage in split(document, language, token_counter(tokenizer))
    ]
    blocks = list(map(stored_block, document.blocks))
    return Content(
        language=language,
        opening=document.text[:_OPENING],
        pages=document.pages,
        blocks=blocks,
        stretches=stretches_of(document.blocks),
        passages=passages,
        gaps=document.gaps,
        unscanned=document.unscanned,
        is_locked=bool(document.locked),
    )


@functools.cache
def token_counter(folder: Path) -> "TokenCounter":
    tokenizer = load_tokenizer(folder)

    def count(texts: Sequence[str]) -> list[int]:
        return [len(encoding) for encoding in tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    return count
