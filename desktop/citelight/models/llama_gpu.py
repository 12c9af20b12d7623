"""The GPUs that this build of llama.cpp can use."""

import ctypes
import platform
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p

from citelight.models import ggml
from citelight.models.placement import Gpu

_DISCRETE, _INTEGRATED = 1, 2
_LEAST_FREE_BYTES = 32 * 2**20
"""llama.cpp starts on every GPU even to run no layers there, and crashes on one that is full."""


def find() -> Gpu | None:
    """Return what llama.cpp would choose: all the graphics cards together, or else the one inside the processor.

    Raise MemoryError if one is full: the model then needs a process from which the GPUs are hidden.
    """
    ggml.start(use_gpu=True)
    count = ggml.function("ggml", "dev_count", c_size_t)
    device = ggml.function("ggml", "dev_get", c_void_p, c_size_t)
    kind = ggml.function("ggml-base", "dev_type", c_int, c_void_p)
    description = ggml.function("ggml-base", "dev_description", c_char_p, c_void_p)
    memory = ggml.function("ggml-base", "dev_memory", None, c_void_p, POINTER(c_size_t), POINTER(c_size_t))

    def free_bytes(handle: int) -> int:
        free, total = c_size_t(), c_size_t()
        memory(handle, ctypes.byref(free), ctypes.byref(total))
        return free.value

    devices = [device(i) for i in range(count())]
    used = [d for d in devices if kind(d) == _DISCRETE] or [d for d in devices if kind(d) == _INTEGRATED][:1]
    free = [free_bytes(d) for d in used]
    if any(amount < _LEAST_FREE_BYTES for amount in free):
        raise MemoryError
    names = dict.fromkeys(description(d).decode(errors="replace").strip() for d in used)
    is_shared = platform.machine() == "arm64" or any(kind(d) == _INTEGRATED for d in used)  # Apple's says discrete
    return Gpu(" and ".join(names), sum(free), is_shared) if used else None
