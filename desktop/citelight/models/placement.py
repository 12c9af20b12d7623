"""Decide, from the memory that is free, how long a chat model's context is and how much of it goes on the GPU."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from citelight.system.translation import tr

_CONTEXTS = (8192, 4096, 2048)
_LONGEST_ON_PROCESSOR = 4096
"""A processor takes so long to read more that no prompt is that long."""
_WORKING_BYTES = 600 * 2**20
"""This is left free besides weights and cache, for llama.cpp's buffers and for other programs."""
_USUAL_VOCABULARY = 152_000
"""The size of Qwen's vocabulary stands in for the many files that give none."""
_OUTPUT_BYTES_A_WEIGHT = 0.82
"""Four-bit models keep their output layer in Q6_K."""


@dataclass(frozen=True)
class Shape:
    weight_bytes: int
    layers: int
    """This includes the output layer, as llama.cpp counts them."""
    cache_bytes_a_token: int
    trained_context: int
    output_bytes: int = 0
    """This is an estimate. The output layer goes on the GPU first, and can be as large as four others."""

    @classmethod
    def of(cls, metadata: Mapping[str, str], weight_bytes: int) -> "Shape":
        def number(key: str, otherwise: int) -> int:
            value = metadata.get(f"{metadata.get('general.architecture')}.{key}", "")
            stated = int(value) if value.isdecimal() else 0
            return stated or otherwise

        blocks, heads = number("block_count", 32), number("attention.head_count", 32)
        embedding = number("embedding_length", 4096)
        key = number("attention.key_length", embedding // heads)
        width = (key + number("attention.value_length", key)) * number("attention.head_count_kv", heads)
        output = int(embedding * number("vocab_size", _USUAL_VOCABULARY) * _OUTPUT_BYTES_A_WEIGHT)
        return cls(weight_bytes, blocks + 1, 2 * width * blocks, number("context_length", _CONTEXTS[0]), output)

    def bytes_with(self, context: int) -> int:
        return self.weight_bytes + context * self.cache_bytes_a_token

    def layers_within(self, room: int, context: int) -> int:
        whole = self.bytes_with(context)
        output = max(min(self.output_bytes, whole // 2), math.ceil(whole / self.layers))
        return 1 + (room - output) * (self.layers - 1) // (whole - output) if room >= output else 0


@dataclass(frozen=True)
class Gpu:
    name: str
    free_bytes: int
    is_shared: bool = False
    """Its memory is the computer's own, and what it reports as free ignores other programs."""


@dataclass(frozen=True)
class Placement:
    context: int
    layers: int
    gpu_layers: int = 0
    gpu: str = ""

    @property
    def device(self) -> str:
        if 0 < self.gpu_layers < self.layers:
            return tr(
                "{gpu} for {part} of {n} layers, and the processor", gpu=self.gpu, part=self.gpu_layers, n=self.layers
            )
        return self.gpu or "Processor"


def place(shape: Shape, free_bytes: int, gpu: Gpu | None) -> Placement:
    """Choose the context's length and the number of layers on the GPU.

    The whole model on the GPU comes before a long context, since every layer left out slows every word.
    """
    contexts = [min(context, shape.trained_context) for context in _CONTEXTS]
    on_gpu = max(gpu.free_bytes - _WORKING_BYTES, 0) if gpu else 0
    room = max(free_bytes - _WORKING_BYTES, 0) + (0 if gpu and gpu.is_shared else on_gpu)
    if gpu and shape.bytes_with(contexts[-1]) <= on_gpu:
        context = next((c for c in contexts if shape.bytes_with(c) <= min(on_gpu, room)), contexts[-1])
        return Placement(context, shape.layers, shape.layers, gpu.name)
    context = next((c for c in contexts if c <= _LONGEST_ON_PROCESSOR and shape.bytes_with(c) <= room), contexts[-1])
    layers = shape.layers_within(on_gpu, context)
    return Placement(context, shape.layers, layers, gpu.name if gpu and layers else "")
