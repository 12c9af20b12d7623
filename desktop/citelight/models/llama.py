"""llama.cpp itself. Only the chat model's child process imports this."""

import codecs
import ctypes
import functools
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
import psutil
from jinja2 import TemplateError
from numpy.typing import NDArray

from citelight.models import ggml, llama_gpu, thinking
from citelight.models.grammar import Grammar
from citelight.models.message import Message
from citelight.models.placement import Placement, Shape, place
from citelight.models.template import render
from citelight.system.errors import LoadError, ModelError, QuestionError
from citelight.system.processor import cores
from citelight.system.translation import tr

_SLICE = 256
"""This many tokens are read between two chances to stop."""
_MOST_SAVED_CACHES = 6
"""The caches of this many other kinds of prompt are kept, so that planning, writing and checking evict none."""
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
        self._kind = ""
        self._saved_caches: dict[str, tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}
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
        """Tokenize plain text. llama.cpp matches tokens such as <think> even when told not to, so spell those out."""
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
            llama.eval(part.tolist())
            yield len(part)

    def warm_up(self, opening: Sequence[Message]) -> Iterator[int]:
        """Read the start that all prompts of one kind share."""
        yield from self.read(self._prompt(opening, 0))

    def room_after(self, messages: Sequence[Message]) -> Iterator[int]:
        yield self._context - len(self.tokens(messages))

    def write(
        self, messages: Sequence[Message], begun: str, written: str, longest: int, grammar: str
    ) -> Iterator[int | str]:
        """Continue a reply that starts with `begun`. `written` is what an interrupted call had added to that."""
        start = self._plain(f"{begun}{written}".encode())
        yield from self.read(self._prompt(messages, len(start) + longest) + start)
        allowed = Grammar(self._vocabulary, grammar, self._plain(written.encode())) if grammar else None
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        held, is_answering = "", bool(start)
        for _ in range(longest):
            # Never sampled: the same question gets the same answer.
            token = allowed.likeliest(self._logits())[0][0] if allowed else int(self._logits().argmax())
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                return
            text, following = decoder.decode(self._llama.detokenize([token])), [token]
            if is_answering:
                yield text
            elif closing := thinking.closing(held + self._spelling(token).decode(errors="replace")):
                held, following = "", [token, *self._llama.tokenize(closing.encode(), add_bos=False, special=True)]
            else:
                held += text
                is_answering = not thinking.may_open(held)
                if is_answering:
                    yield held
            self._llama.eval(following)

    def replies(
        self, messages: Sequence[Message], begun: str, longest: int, grammar: str, least: float, most: int
    ) -> Iterator[int | tuple[str, float]]:
        """Yield the likeliest reply, and then those that turn off from one at a rival token, each with its odds."""
        start = self._plain(begun.encode())
        prompt = self._prompt(messages, len(start) + longest) + start
        turns: list[tuple[float, list[int]]] = [(1.0, [])]
        for _ in range(most):
            if not turns:
                return
            turns.sort()
            odds, tokens = turns.pop()
            yield from self.read(prompt + tokens)
            allowed = Grammar(self._vocabulary, grammar, tokens)
            while len(tokens) < longest:
                (token, _), *rivals = self._distinct(allowed.likeliest(self._logits()))
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    yield self._llama.detokenize(tokens).decode(errors="replace"), odds
                    break
                turns += [(odds * own, [*tokens, rival]) for rival, own in rivals if odds * own >= least]
                tokens.append(token)
                self._llama.eval([token])
                yield 0  # a chance to stop

    def _distinct(self, tokens: list[tuple[int, float]]) -> list[tuple[int, float]]:
        """Count the tokens that differ only in the white space around them as one."""
        merged: dict[bytes, tuple[int, float]] = {}
        for token, odds in tokens:
            key = self._llama.detokenize([token]).strip()
            first, known = merged.get(key, (token, 0))
            merged[key] = first, known + odds
        (_, best), *_ = merged.values()
        return [(token, min(odds / best, 1)) for token, odds in merged.values()]

    def odds(self, messages: Sequence[Message], begun: str, options: Sequence[str]) -> Iterator[int | list[float]]:
        """Yield counts of tokens read, then each option's probability of coming next, given that one of them does.

        Options are followed only as far as it takes to find the likeliest. The others share their branch evenly.
        No option may be the start of another.
        """
        spelt = [self._plain(f"{begun}{option}".encode()) for option in options]
        prompt = self._prompt(messages, max(map(len, spelt)))
        branches = {tuple(range(len(options))): 1.0}
        while len(best := max(branches, key=branches.__getitem__)) > 1:
            shared = min(llama_cpp.Llama.longest_token_prefix(spelt[best[0]], spelt[i]) for i in best)
            following: dict[int, list[int]] = {}
            for i in best:
                following.setdefault(spelt[i][shared], []).append(i)
            yield from self.read(prompt + spelt[best[0]][:shared])
            logits = self._logits()[list(following)]
            weights = np.exp(logits - logits.max())
            shares = (branches.pop(best) * weights / weights.sum()).tolist()
            branches |= dict(zip(map(tuple, following.values()), shares, strict=True))
        found = {i: share / len(branch) for branch, share in branches.items() for i in branch}
        yield [found[i] for i in range(len(options))]

    def _logits(self) -> NDArray[np.float32]:
        last = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        return np.ctypeslib.as_array(last, (self._llama.n_vocab(),))

    def _prompt(self, messages: Sequence[Message], more: int) -> list[int]:
        """Return a prompt's tokens, and put the last prompt that had the same first message back in the cache."""
        tokens = self.tokens(messages)
        if len(tokens) + more > self._context:
            raise QuestionError(tr("That question is too long for the model. Ask it in fewer words."))
        kind = messages[0].content
        if kind != self._kind:
            self._switch_cache(self._saved_caches.pop(kind, None))
            self._kind = kind
        return tokens

    def _switch_cache(self, wanted: "tuple[list[int], ctypes.Array[ctypes.c_uint8]] | None") -> None:
        llama = self._llama
        if llama.n_tokens:
            state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(llama.ctx, 0))()
            llama_cpp.llama_state_seq_get_data(llama.ctx, state, len(state), 0)
            self._saved_caches[self._kind] = llama.input_ids[: llama.n_tokens].tolist(), state
            for kind in list(self._saved_caches)[:-_MOST_SAVED_CACHES]:
                del self._saved_caches[kind]
        if wanted:
            tokens, state = wanted
            is_back = llama_cpp.llama_state_seq_set_data(llama.ctx, state, len(state), 0)
            llama.input_ids[: len(tokens)] = tokens
            llama.n_tokens = len(tokens) if is_back else 0


@functools.cache
def placed(path: Path, use_gpu: bool) -> Placement:
    ggml.start(use_gpu=use_gpu)
    shape = Shape.of(_opened(path, ModelError, vocab_only=True).metadata, path.stat().st_size)
    return place(shape, psutil.virtual_memory().available, llama_gpu.find() if use_gpu else None)


loaded = functools.cache(Llama)
