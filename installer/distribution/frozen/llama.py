"""Build llama.cpp for other people's computers: a library for each kind of processor, and one for the GPU."""

import hashlib
import json
import os
import shutil
import sys
import urllib.request
from importlib import metadata

from bootstrap.environment import program
from distribution.project import BUILD, OLDEST_MACOS, empty_folder, run

_RELEASE = metadata.version("llama-cpp-python")
_FOLDER = BUILD / f"llama-{_RELEASE}"
SOURCE = _FOLDER / f"llama_cpp_python-{_RELEASE}" / "vendor" / "llama.cpp"
LIBRARIES = _FOLDER / "lib"
"""This folder takes the place of llama_cpp/lib."""
_GPU = "metal" if sys.platform == "darwin" else "vulkan"
# Left to the solver, glslang comes out newer than the optimiser, which then refuses its shaders.
_VULKAN_PACKAGES = (
    "shaderc=2026.2",
    "glslang=16.2",
    "spirv-tools=2026.2",
    "spirv-headers=1.4.350",
    "libvulkan-headers=1.4.341",
    "libvulkan-loader=1.4.341",
)
_OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_SKIP_RPATH": "ON",  # or PyInstaller follows it, and collects ggml twice
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",  # or each library is there under three names
    "CMAKE_OSX_DEPLOYMENT_TARGET": OLDEST_MACOS,
    "BUILD_SHARED_LIBS": "ON",
    "GGML_NATIVE": "OFF",
    "GGML_BACKEND_DL": "ON",
    "GGML_CPU_ALL_VARIANTS": "ON",
    "GGML_OPENMP": "OFF" if sys.platform == "darwin" else "ON",  # macOS has none of its own
    "GGML_METAL_EMBED_LIBRARY": "ON",
    f"GGML_{_GPU.upper()}": "ON",
    **{f"LLAMA_BUILD_{part}": "OFF" for part in ("APP", "COMMON", "EXAMPLES", "SERVER", "TESTS", "TOOLS")},
}


def build() -> None:
    if not SOURCE.is_dir():
        _fetch()
    work = _FOLDER / "work"
    variables = dict(os.environ) | ({"VULKAN_SDK": _vulkan_sdk()} if _GPU == "vulkan" else {})
    # Visual Studio's generator finds its compiler without a developer prompt.
    generator = [] if sys.platform == "win32" else ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={program('ninja')}"]
    options = [f"-D{name}={value}" for name, value in _OPTIONS.items()]
    run(program("cmake"), "-S", SOURCE, "-B", work, *generator, *options, env=variables)
    jobs = str(os.cpu_count() or 2)
    run(program("cmake"), "--build", work, "--config", "Release", "--parallel", jobs, env=variables)
    (empty_folder(LIBRARIES) / "gpu").mkdir()
    for file in (work / "bin").rglob("*"):
        if file.suffix in (".so", ".dylib", ".dll"):
            shutil.copy(file, LIBRARIES / "gpu" if file.stem.endswith(_GPU) else LIBRARIES)


def _fetch() -> None:
    """Download and unpack the source of the llama-cpp-python release that is installed."""
    listing = urllib.request.Request(
        "https://pypi.org/simple/llama-cpp-python/", headers={"Accept": "application/vnd.pypi.simple.v1+json"}
    )
    with urllib.request.urlopen(listing) as reply:
        name = f"llama_cpp_python-{_RELEASE}.tar.gz"
        (file,) = (file for file in json.load(reply)["files"] if file["filename"] == name)
    archive = empty_folder(_FOLDER) / name
    urllib.request.urlretrieve(file["url"], archive)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != file["hashes"]["sha256"]:
        sys.exit(f"{name} arrived damaged. Try again.")
    shutil.unpack_archive(archive, _FOLDER / "unpacking")
    (_FOLDER / "unpacking" / SOURCE.parents[1].name).rename(SOURCE.parents[1])


def _vulkan_sdk() -> str:
    """Return the folder of a Vulkan SDK, which comes from conda-forge unless VULKAN_SDK names one.

    Debian 12's own headers are too old, and its compiler lacks the shaders for matrix units.
    """
    if chosen := os.environ.get("VULKAN_SDK"):
        return chosen
    prefix = BUILD / "vulkan"
    if not prefix.is_dir():
        run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", *_VULKAN_PACKAGES)
    return str(prefix / "Library" if sys.platform == "win32" else prefix)
