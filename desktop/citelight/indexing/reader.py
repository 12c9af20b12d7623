"""Read and split files in child processes, within limits of time and memory."""

import functools
import hashlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from citelight.errors import UnreadableError
from citelight.indexing.split import TokenCounter, split
from citelight.language.detect import language_of
from citelight.language.terms import terms
from citelight.library.documents import Content
from citelight.models.encoders import load_tokenizer
from citelight.process import Child, ChildError, LimitError, Limits
from citelight.reading import formats

T = TypeVar("T")

LIMITS = Limits(seconds=600, memory_bytes=3 * 2**30)
_OPENING = 500


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def guarded(child: Child, function: Callable[..., T], *arguments: object, stop: threading.Event | None = None) -> T:
    """Call something that parses a file, and put whatever goes wrong down to that file."""
    try:
        return child.call(function, *arguments, stop=stop, limits=LIMITS)
    except LimitError as error:
        raise UnreadableError("It takes too much time or memory to read. Split it into smaller files.") from error
    except ChildError as error:
        raise UnreadableError("It could not be read, and may be damaged. Save a new copy of it.") from error


def text_of(path: Path) -> str:
    return formats.read(path).text


def content_of(path: Path, tokenizer: Path) -> Content:
    document = formats.read(path)
    language = language_of(document.text)
    passages = [
        (
            passage,
            " ".join(terms(passage.in_context.removesuffix(passage.text), language)),
            " ".join(terms(passage.text, language)),
        )
        for passage in split(document, language, token_counter(tokenizer))
    ]
    return Content(language, document.text[:_OPENING], document.pages, document.blocks, passages)


@functools.cache
def token_counter(folder: Path) -> TokenCounter:
    tokenizer = load_tokenizer(folder)

    def count(texts: Sequence[str]) -> list[int]:
        return [len(encoding) for encoding in tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    return count
