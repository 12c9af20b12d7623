"""Choose the builds of llama.cpp and PyTorch that suit this computer. It needs only the standard library."""

from __future__ import annotations

import ctypes.util
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CHOICE = "CITELIGHT_BUILD"
_READY_MADE_VULKAN = "https://abetlen.github.io/llama-cpp-python/whl/vulkan"
_TORCH = "https://download.pytorch.org/whl"


@dataclass(frozen=True)
class Computer:
    system: str
    has_gpu: bool = False
    has_nvidia: bool = False
    has_nvcc: bool = False
    has_vulkan_sdk: bool = False


@dataclass(frozen=True)
class Build:
    name: str
    cmake: str = ""
    pip: tuple[str, ...] = ()


# pip's cache would hand back a wheel that was built with other options.
_AFRESH = ("--no-cache-dir",)
_CPU = Build("cpu")
_METAL = Build("metal")
_CUDA = Build("cuda", "-DGGML_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=native", _AFRESH)
_VULKAN = Build("vulkan", "-DGGML_VULKAN=ON", _AFRESH)
_VULKAN_WHEEL = Build("vulkan", pip=("--only-binary", "llama-cpp-python", "--extra-index-url", _READY_MADE_VULKAN))


def this_computer() -> Computer:
    system = platform.system()
    smi = shutil.which("nvidia-smi")
    has_nvidia = smi is not None and b"GPU" in subprocess.run([smi, "-L"], capture_output=True, check=False).stdout
    # On Windows every graphics driver brings the Vulkan loader. On Linux, so do many programs.
    has_gpu = ctypes.util.find_library("vulkan-1") if system == "Windows" else any(Path("/dev/dri").glob("renderD*"))
    has_sdk = shutil.which("glslc") or os.environ.get("VULKAN_SDK")
    return Computer(system, bool(has_gpu or has_nvidia), has_nvidia, bool(shutil.which("nvcc")), bool(has_sdk))


def llama_builds(computer: Computer, choice: str = "") -> list[Build]:
    """Return the builds of llama.cpp to try, best first, or only those that `choice` names."""
    suits = {_CUDA: computer.has_nvidia and computer.has_nvcc, _VULKAN: computer.has_gpu}
    if not computer.has_vulkan_sdk:
        del suits[_VULKAN]
    suits |= {_VULKAN_WHEEL: computer.has_gpu, _CPU: True}  # an SDK can be too old, as Debian 12's is
    if computer.system == "Darwin":
        suits = {_METAL: True}
    if not choice:
        return [build for build, is_suited in suits.items() if is_suited]
    chosen = [build for build in suits if build.name == choice]
    if not chosen:
        sys.exit(f"{CHOICE} must be one of: {', '.join(dict.fromkeys(build.name for build in suits))}.")
    return chosen


def torch_options(computer: Computer, choice: str = "") -> list[str]:
    """Return pip's options for the right PyTorch. PyPI's brings several GB of CUDA on Linux, and none on Windows."""
    wants_cuda = computer.has_nvidia and choice != "cpu"
    index = {("Linux", False): "cpu", ("Windows", True): "cu130"}.get((computer.system, wants_cuda))
    return ["--extra-index-url", f"{_TORCH}/{index}", "--retries", "1"] if index else []
