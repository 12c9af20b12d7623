"""The GPUs that this build of llama.cpp can use. llama-cpp-python has no binding for ggml's list of devices."""

import ctypes
import platform
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

from citelight.models.placement import Gpu

_DISCRETE, _INTEGRATED = 1, 2


def _function(library: str, name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(load_shared_library(library, Path(llama_cpp.__file__).parent / "lib"), f"ggml_backend_{name}")
    function.restype, function.argtypes = result, arguments
    return function


def find() -> Gpu | None:
    """As llama.cpp chooses: all the graphics cards together, or else the one inside the processor."""
    llama_cpp.llama_backend_init()
    count = _function("ggml", "dev_count", c_size_t)
    device = _function("ggml", "dev_get", c_void_p, c_size_t)
    kind = _function("ggml-base", "dev_type", c_int, c_void_p)
    description = _function("ggml-base", "dev_description", c_char_p, c_void_p)
    memory = _function("ggml-base", "dev_memory", None, c_void_p, POINTER(c_size_t), POINTER(c_size_t))

    def free_bytes(handle: int) -> int:
        free, total = c_size_t(), c_size_t()
        memory(handle, ctypes.byref(free), ctypes.byref(total))
        return free.value

    devices = [device(i) for i in range(count())]
    used = [d for d in devices if kind(d) == _DISCRETE] or [d for d in devices if kind(d) == _INTEGRATED][:1]
    names = dict.fromkeys(description(d).decode(errors="replace").strip() for d in used)
    is_shared = platform.machine() == "arm64" or any(kind(d) == _INTEGRATED for d in used)  # Apple's says discrete
    return Gpu(" and ".join(names), sum(map(free_bytes, used)), is_shared) if used else None
