"""Run the original encoders on a GPU, through sentence-transformers. Only a child process imports this."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer

from citelight.models.catalogue import ORIGINAL
from citelight.models.tokenizer import PAIR_WINDOW, WINDOW, load_tokenizer

Array = NDArray[np.float32]

_BATCH = 64
_LEAST_FREE_BYTES = 2 * 2**30
"""An encoder and the reranker take up to 1.5 GB with full batches, and the chat model needs room to work."""


def device_name() -> str:
    """Return the GPU's name, or nothing if torch sees no GPU or the GPU has no room."""
    if not (device := torch.accelerator.current_accelerator(check_available=True)):
        return ""
    if device.type == "mps":
        return "Apple GPU"
    module = torch.get_device_module(device)
    return str(module.get_device_name()) if _free_bytes(module) >= _LEAST_FREE_BYTES else ""


def _free_bytes(module: Any) -> int:
    try:
        return int(module.mem_get_info()[0])
    except RuntimeError as error:
        if "out of memory" in str(error):  # too little even to start the driver
            return 0
        raise


def _loaded(kind: Any, folder: Path) -> Any:
    return kind(str(folder / ORIGINAL), local_files_only=True, model_kwargs={"dtype": torch.float32}).eval()


def _batches(tokenizer: Any, inputs: Sequence[Any], device: Any) -> Any:
    """Yield padded batches, tokenized as on the processor, where a special token's spelling stays text."""
    tokenizer.enable_padding()
    fields = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}
    for start in range(0, len(inputs), _BATCH):
        batch = tokenizer.encode_batch_fast(inputs[start : start + _BATCH])
        yield {name: torch.tensor([getattr(e, field) for e in batch], device=device) for name, field in fields.items()}


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._model = _loaded(SentenceTransformer, folder)
        self._tokenizer = load_tokenizer(folder, WINDOW)

    def embed(self, texts: Sequence[str]) -> Array:
        if not texts:
            return np.array([], np.float32)
        with torch.inference_mode():
            batches = _batches(self._tokenizer, texts, self._model.device)
            vectors = torch.cat([self._model(batch)["sentence_embedding"] for batch in batches])
        return np.array(torch.nn.functional.normalize(vectors).cpu().numpy(), np.float32)

    def passages(self, texts: Sequence[str], _threads: int) -> Iterator[Array]:
        return iter(self.embed(texts))


class Reranker:
    def __init__(self, folder: Path) -> None:
        self._model = _loaded(CrossEncoder, folder).model
        self._tokenizer = load_tokenizer(folder, PAIR_WINDOW)

    def scores(self, question: str, texts: Sequence[str]) -> Array:
        if not texts:
            return np.array([], np.float32)
        with torch.inference_mode():
            batches = _batches(self._tokenizer, [(question, text) for text in texts], self._model.device)
            logits = torch.cat([self._model(**batch).logits[:, 0] for batch in batches])
        return np.array(logits.cpu().numpy(), np.float32)


embedder = functools.cache(Embedder)
reranker = functools.cache(Reranker)
