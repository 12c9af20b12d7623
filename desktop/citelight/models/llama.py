"""llama.cpp itself. Only the chat model's child process imports this."""

import codecs
import functools
import math
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
import psutil
from jinja2 import TemplateError

from citelight.errors import CitelightError, LoadError, ModelError
from citelight.models import ggml, llama_gpu
from citelight.models.leaning import Sources, nudges
from citelight.models.message import Message
from citelight.models.placement import Placement, Shape, place
from citelight.models.template import render
from citelight.processor import cores
from citelight.translation import tr

_SLICE = 256
"""Tokens read between two chances to stop."""
_MARKUP = re.compile(rb"[<\[].*[>\]]")


def _opened(path: Path, failure: type[ModelError], **options: Any) -> llama_cpp.Llama:
    if not path.is_file():
        raise ModelError(
            tr("The model {name} is no longer there. Connect its drive, or choose another.", name=path.name)
        )
    try:
        return llama_cpp.Llama(str(path), verbose=False, **options)
    except (ValueError, RuntimeError, TemplateError) as error:
        raise failure(
            tr(
                "The model {name} is damaged, or too large for this computer. Download it again, or choose another.",
                name=path.name,
            )
        ) from error


class Llama:
    def __init__(self, path: Path, placement: Placement) -> None:
        self._llama = _opened(
            path,
            LoadError,
            n_ctx=placement.context,
            n_gpu_layers=placement.gpu_layers,
            offload_kqv=bool(placement.gpu),
            op_offload=bool(placement.gpu),
            n_threads=cores(),
            n_threads_batch=cores(),
            n_ubatch=_SLICE,
            flash_attn=True,
        )
        self.speed = 0.0
        self._name = path.name
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._context = placement.context

    def tokens(self, messages: Sequence[Message]) -> list[int]:
        llama = self._llama
        bos, eos = (self._spelling(token).decode() for token in (llama.token_bos(), llama.token_eos()))
        try:
            pieces = render(llama.metadata["tokenizer.chat_template"], messages, bos=bos, eos=eos)
        except (KeyError, TemplateError) as error:
            raise ModelError(
                tr("{name} is not a chat model that Citelight can use. Choose another.", name=self._name)
            ) from error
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
            llama_cpp.llama_synchronize(llama.ctx)  # a GPU returns before it has finished
            self.speed = max(self.speed, len(part) / (time.perf_counter() - started))
            yield len(part)

    def warm_up(self, opening: Sequence[Message]) -> Iterator[float]:
        """Read the start that all prompts share. Yields tokens read a second."""
        list(self.read(self.tokens(opening)))
        yield self.speed

    def room_after(self, messages: Sequence[Message]) -> Iterator[int]:
        yield self._context - len(self.tokens(messages))

    def write(self, messages: Sequence[Message], longest: int, sources: Sources, begun: str) -> Iterator[int | str]:
        """The reply goes on from `begun`."""
        tokens = self.tokens(messages)
        if len(tokens) + longest > self._context:
            raise CitelightError(tr("That question is too long for the model. Ask it in fewer words."))
        written = self._plain(begun.encode()) if begun else []
        yield from self.read(tokens + written)
        leaned_on = [(self._plain(f" {text}".encode()), weight) for text, weight in sources]
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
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


@functools.cache
def placed(path: Path, use_gpu: bool) -> Placement:
    ggml.start(use_gpu=use_gpu)
    shape = Shape.of(_opened(path, ModelError, vocab_only=True).metadata, path.stat().st_size)
    return place(shape, psutil.virtual_memory().available, llama_gpu.find() if use_gpu else None)


loaded = functools.cache(Llama)
