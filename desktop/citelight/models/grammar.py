"""Keep what a model writes within a GBNF grammar. Only the chat model's child process imports this."""

import ctypes
from collections.abc import Iterable
from typing import Any

import llama_cpp
import numpy as np
from numpy.typing import NDArray

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
_FIRST_TRIED = 32
_RIVALS = 5


class Grammar:
    def __init__(self, vocabulary: Any, rules: str, written: Iterable[int]) -> None:
        self._sampler = llama_cpp.llama_sampler_init_grammar(vocabulary, rules.encode(), b"root")
        if not self._sampler:
            raise ValueError("The grammar is not valid.")
        for token in written:
            llama_cpp.llama_sampler_accept(self._sampler, token)

    def __del__(self) -> None:
        llama_cpp.llama_sampler_free(self._sampler)

    def likeliest(self, logits: NDArray[np.float32]) -> list[tuple[int, float]]:
        """Take the likeliest token that is allowed, and return it and its rivals, each with its odds against it.

        Testing the whole vocabulary is slow, so a few go first.
        """
        for tokens in (np.argpartition(logits, -_FIRST_TRIED)[-_FIRST_TRIED:], np.arange(len(logits))):
            candidates = np.zeros(len(tokens), _CANDIDATE)
            candidates["id"], candidates["logit"] = tokens, logits[tokens]
            array = llama_cpp.llama_token_data_array(
                data=candidates.ctypes.data_as(llama_cpp.llama_token_data_p), size=len(tokens), selected=-1
            )
            llama_cpp.llama_sampler_apply(self._sampler, ctypes.byref(array))
            if np.isfinite(candidates["logit"].max()):
                break
        best = candidates[np.argsort(-candidates["logit"])[: 1 + _RIVALS]]
        llama_cpp.llama_sampler_accept(self._sampler, int(best["id"][0]))
        return list(zip(best["id"].tolist(), np.exp(best["logit"] - best["logit"][0]).tolist(), strict=True))
