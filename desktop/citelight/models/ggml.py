"""ggml's backends, for which llama-cpp-python has no bindings."""

from collections.abc import Callable
from ctypes import c_char_p, c_size_t
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

_LIBRARIES = Path(llama_cpp.__file__).parent / "lib"


def function(library: str, name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    found = getattr(load_shared_library(library, _LIBRARIES), f"ggml_backend_{name}")
    found.restype, found.argtypes = result, arguments
    return found  # type: ignore[no-any-return]


def start(*, use_gpu: bool) -> None:
    """Load ggml's backends and start llama.cpp.

    A build from source has its backends linked in. A package has one for each kind of processor, of which ggml picks
    the best, and keeps the GPU's in a folder apart, since loading it starts the driver.
    """
    if not function("ggml", "reg_count", c_size_t)():
        for folder in (_LIBRARIES / "gpu", _LIBRARIES) if use_gpu else (_LIBRARIES,):
            function("ggml", "load_all_from_path", None, c_char_p)(bytes(folder))
    llama_cpp.llama_backend_init()
