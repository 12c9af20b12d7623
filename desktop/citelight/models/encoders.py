"""Run the prepared encoders in ONNX Runtime.

Each text runs alone, on one thread, with one such run for each core. That wastes nothing on padding,
and a text's result never depends on which others came with it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from citelight.errors import ModelError
from citelight.process import CORES

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Vectors = NDArray[np.float32]

WINDOW = 256
"""The most tokens that an encoder reads of one passage."""

_PAIR_WINDOW = 384


def _damaged(folder: Path) -> ModelError:
    return ModelError(
        f"The search model {folder.name} is damaged. "
        "Choose Repair in the Models menu, or run `citelight models get` again."
    )


def load_tokenizer(folder: Path, window: int | None = None) -> "Tokenizer":
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises nothing narrower
        raise _damaged(folder) from error
    tokenizer.encode_special_tokens = True  # "[SEP]" in a document is five characters
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if window:
        tokenizer.enable_truncation(window)
    return tokenizer


class _Network:
    def __init__(self, folder: Path, window: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base
            raise _damaged(folder) from error
        self._tokenizer = load_tokenizer(folder, window)

    def _run(self, **inputs: list[int]) -> Any:
        return self._session.run(None, {name: np.array([ids], np.int64) for name, ids in inputs.items()})[0][0]

    @staticmethod
    def _each(function: Callable[[str], Any], texts: Sequence[str]) -> Vectors:
        with ThreadPoolExecutor(CORES) as pool:
            return np.array(list(pool.map(function, texts)), np.float32)


class Embedder(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, WINDOW)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""
        return self._each(lambda text: self._run(ids=self._tokenizer.encode(text).ids), texts)


class Reranker(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, _PAIR_WINDOW)

    def scores(self, question: str, texts: Sequence[str]) -> Vectors:
        """Log-odds that each text answers the question, from about -11 to 11."""

        def score(text: str) -> Any:
            pair = self._tokenizer.encode(question, text)
            return self._run(ids=pair.ids, types=pair.type_ids)[0]

        return self._each(score, texts)
