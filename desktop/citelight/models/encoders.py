"""Run the prepared encoders in ONNX Runtime. Only child processes import this.

Each text runs alone, on one thread, with one such run for each core. That wastes nothing on padding,
and a text's result never depends on which others came with it.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from citelight.models.tokenizer import PAIR_WINDOW, WINDOW, damaged, load_tokenizer
from citelight.system.processor import cores, lower_thread_priority

Array = NDArray[np.float32]


class _Network:
    def __init__(self, folder: Path, window: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # every text has another length
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx",
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers={"SkipLayerNormFusion"},  # slower than the two steps that it replaces
            )
        except Exception as error:  # its errors share no narrower base
            raise damaged(folder) from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = load_tokenizer(folder, window)

    def _run(self, **inputs: Any) -> Any:
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]


def _each(function: Callable[[str], Any], texts: Sequence[str]) -> Array:
    """Apply a function to each distinct text in parallel, the longest first, so that the cores finish together."""
    distinct = sorted(set(texts), key=len, reverse=True)
    with ThreadPoolExecutor(cores()) as pool:
        results = dict(zip(distinct, pool.map(function, distinct), strict=True))
    return np.array([results[text] for text in texts], np.float32)


class Embedder(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, WINDOW)

    def embed(self, texts: Sequence[str]) -> Array:
        """Return a unit vector for each text."""
        return _each(self._vector, texts)

    def passages(self, texts: Sequence[str], threads: int) -> Iterator[Array]:
        """Yield a vector for each passage, at low priority. The work is dropped at once if the caller stops."""
        pool = ThreadPoolExecutor(threads, initializer=lower_thread_priority)
        try:
            yield from pool.map(functools.partial(self._vector, fold_repeats=True), texts)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _vector(self, text: str, *, fold_repeats: bool = False) -> Any:
        """Return a text's vector. Folding repeats reads each distinct token once, which halves a passage's work."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        groups = np.unique(ids)[:, None] == ids if fold_repeats else np.eye(ids.size)
        return self._run(ids=ids, groups=groups.astype(np.float32))


class Reranker(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, PAIR_WINDOW)

    def scores(self, question: str, texts: Sequence[str]) -> Array:
        """Return the log-odds that each text answers the question, from about -11 to 11."""

        def score(text: str) -> Any:
            pair = self._tokenizer.encode(question, text)
            return self._run(ids=np.array([pair.ids], np.int64), types=np.array([pair.type_ids], np.int64))[0]

        return _each(score, texts)


class Checker(_Network):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, PAIR_WINDOW)

    def odds(self, premises: Sequence[str], claim: str) -> Array:
        """Return, for each premise, the probabilities of entailment, of neither, and of contradiction."""
        return _each(
            lambda text: self._run(ids=np.array([self._tokenizer.encode(text, claim).ids], np.int64)), premises
        )


checker = functools.cache(Checker)
embedder = functools.cache(Embedder)
reranker = functools.cache(Reranker)
