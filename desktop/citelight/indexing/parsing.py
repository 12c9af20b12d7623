"""What a reader process does with a file. It keeps the document between its two calls."""

import functools
from collections.abc import Sequence
from pathlib import Path

from citelight.indexing.split import TokenCounter, split
from citelight.language.detect import sample_of
from citelight.language.terms import terms
from citelight.library.documents import Content, stored_block
from citelight.models.tokenizer import load_tokenizer
from citelight.reading import formats
from citelight.reading.blocks import Document

_OPENING = 500
_opened: list[Document] = []


def text_of(path: Path) -> str:
    return formats.read(path).text


def begin(path: Path) -> str:
    """Returns a sample to tell the language by. That model is too large to have in every reader."""
    _opened[:] = [formats.read(path)]
    return sample_of(_opened[0].text)


def finish(language: str, tokenizer: Path) -> Content:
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
    return Content(language, document.text[:_OPENING], document.pages, blocks, passages)


@functools.cache
def token_counter(folder: Path) -> TokenCounter:
    tokenizer = load_tokenizer(folder)

    def count(texts: Sequence[str]) -> list[int]:
        return [len(encoding) for encoding in tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    return count
