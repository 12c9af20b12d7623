"""An encoder's tokenizer."""

from pathlib import Path
from typing import TYPE_CHECKING

from citelight.system.errors import ModelError
from citelight.system.translation import tr

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WINDOW = 256
"""The most tokens that an encoder reads of one passage."""

PAIR_WINDOW = 384
"""The most tokens that the reranker reads of a question with a passage."""


def damaged(folder: Path) -> ModelError:
    return ModelError(
        tr(
            "The search model {name} is damaged. Choose Repair in the Models menu, or run "
            "`citelight models get` again.",
            name=folder.name,
        )
    )


def load_tokenizer(folder: Path, window: int | None = None) -> "Tokenizer":
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises nothing narrower
        raise damaged(folder) from error
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is five characters
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if window:
        tokenizer.enable_truncation(window)
    return tokenizer
