"""llama.cpp itself. Only the chat model's child process imports this."""

import codecs
import functools
import math
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from jinja2 import TemplateError

from citelight.errors import CitelightError, ModelError
from citelight.models.leaning import Sources, nudges
from citelight.models.template import Message, render
from citelight.process import CORES

_CONTEXT = 4096
_SLICE = 256
"""Tokens read between two chances to stop."""
_MARKUP = re.compile(rb"[<\[].*[>\]]")


class Llama:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ModelError(f"The model {path.name} is no longer there. Download it again, or choose another.")
        try:
            self._llama = llama_cpp.Llama(
                str(path), n_ctx=_CONTEXT, n_threads=CORES, n_threads_batch=CORES, flash_attn=True, verbose=False
            )
        except (ValueError, RuntimeError, TemplateError) as error:
            raise ModelError(
                f"The model {path.name} is damaged, or too large for this computer. "
                "Download it again, or choose another."
            ) from error
        self.speed = 0.0
        self._name = path.name
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._context = min(_CONTEXT, llama_cpp.llama_model_n_ctx_train(self._llama.model))

    def tokens(self, messages: Sequence[Message]) -> list[int]:
        llama = self._llama
        bos, eos = (self._spelling(token).decode() for token in (llama.token_bos(), llama.token_eos()))
        try:
            pieces = render(llama.metadata["tokenizer.chat_template"], messages, bos=bos, eos=eos)
        except (KeyError, TemplateError) as error:
            raise ModelError(f"{self._name} is not a chat model that Citelight can use. Choose another.") from error
        tokens = []
        for text, is_control in pieces:
            data = text.encode()
            tokens += llama.tokenize(data, add_bos=False, special=True) if is_control else self._plain(data)
        if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) and tokens[0] != llama.token_bos():
            tokens.insert(0, llama.token_bos())
        return tokens

    def _plain(self, data: bytes) -> list[int]:
        """llama.cpp matches tokens such as Qwen's <think> even when told not to, so spell those out."""
        tokens = []
        for token in self._llama.tokenize(data, add_bos=False, special=False):
            is_added = llama_cpp.llama_vocab_get_attr(self._vocabulary, token) & llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
            if is_added and _MARKUP.fullmatch(spelling := self._spelling(token)):
                tokens += self._plain(spelling[:1]) + self._plain(spelling[1:])
            else:
                tokens.append(token)
        return tokens

    def _spelling(self, token: int) -> bytes:
        return self._llama.detokenize([token], special=True) if token >= 0 else b""

    def read(self, tokens: list[int]) -> Iterator[int]:
        """Evaluate what is not cached from the last prompt. Yields the length of each slice."""
        llama = self._llama
        cached = llama_cpp.Llama.longest_token_prefix(llama.input_ids[: llama.n_tokens].tolist(), tokens[:-1])
        if not llama_cpp.llama_memory_seq_rm(llama_cpp.llama_get_memory(llama.ctx), -1, cached, -1):
            cached = 0  # a recurrent model cannot go back part of the way
            llama.reset()  # type: ignore[no-untyped-call]
        llama.n_tokens = cached
        for part in np.array_split(tokens[cached:], math.ceil((len(tokens) - cached) / _SLICE)):
            started = time.perf_counter()
            llama.eval(part.tolist())
            self.speed = max(self.speed, len(part) / (time.perf_counter() - started))
            yield len(part)

    def write(self, messages: Sequence[Message], longest: int, sources: Sources) -> Iterator[int | str]:
        tokens = self.tokens(messages)
        if len(tokens) + longest > self._context:
            raise CitelightError("That question is too long for the model. Ask it in fewer words.")
        yield from self.read(tokens)
        leaned_on = [(self._plain(f" {text}".encode()), weight) for text, weight in sources]
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        written: list[int] = []
        while len(written) < longest:
            token = self._likeliest(nudges(written, leaned_on))
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                return
            yield decoder.decode(self._llama.detokenize([token]))
            written.append(token)
            self._llama.eval([token])

    def _likeliest(self, nudged: dict[int, float]) -> int:
        """Never sampled: the same question gets the same answer."""
        last = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        logits = np.ctypeslib.as_array(last, (self._llama.n_vocab(),)).copy()
        if not llama_cpp.llama_vocab_is_eog(self._vocabulary, int(logits.argmax())):
            logits[list(nudged)] += list(nudged.values())
        return int(logits.argmax())


@functools.lru_cache(maxsize=1)
def _loaded(path: Path) -> Llama:
    return Llama(path)


def warm_up(path: Path, opening: Sequence[Message]) -> float:
    """Load the model and read the start that all prompts share. Returns tokens read a second."""
    model = _loaded(path)
    list(model.read(model.tokens(opening)))
    return model.speed


def write(path: Path, messages: Sequence[Message], longest: int, sources: Sources) -> Iterator[int | str]:
    return _loaded(path).write(messages, longest, sources)
