"""Say what the frozen app needs beyond what PyInstaller finds, and which of its finds stay out."""

import os
import re
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path, PurePath

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from bootstrap.environment import ROOT
from distribution.frozen import llama, models

Entry = tuple[str, str, str]
"""PyInstaller lists a file by its name in the app, its source, and its kind."""

_NEED_TORCH = [f"citelight.models.{name}" for name in ("bert", "encoders_gpu", "export")]
EXCLUDED = [
    *_NEED_TORCH,
    # What prepares encoders, and the other engines that RapidOCR, Chroma and the hub's client could use.
    *("torch", "transformers", "sentence_transformers", "onnx", "scipy", "sklearn", "sympy", "hf_xet", "fsspec"),
    *("onnx_ir", "onnxruntime.quantization", "onnxruntime.tools", "onnxruntime.transformers"),
    # Servers.
    *("kubernetes", "uvicorn", "uvloop", "websockets", "aiohttp", "typer"),
    # Development tools that happen to be installed.
    *("pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "pip", "reportlab", "tkinter"),
    "readline",  # which is under the GPL
]
_UNUSED_FILE = re.compile(
    r"PySide6/(Qt/)?(plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-server)/"
    r"|plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|direct2d)"
    r"|plugins/imageformats/(lib)?q(?!svg)|plugins/platforminputcontexts/(lib)?qtvirtualkeyboard"
    r"|(lib/)?(lib)?Qt6?(EglF|Pdf|Qml|Quick|VirtualKeyboard)|opengl32sw|translations/)"
    r"|(lib)?Qt6?(EglF|Pdf|Qml|Quick|VirtualKeyboard)"
    r"|cv2/(data/|opencv_videoio)|llama_cpp/lib/|.*\.dist-info/(direct_url\.json|RECORD)"
    rf"|({'|'.join(EXCLUDED)})-.*\.dist-info/"
)
# A Linux desktop has the rest, and its own graphics drivers need its own libstdc++, X11 and GLib.
_BUNDLED_ON_LINUX = re.compile(
    r"lib(python|ssl|crypto|sqlite3|ffi|bz2|lzma|uuid|gomp|xcb-(cursor|icccm|image|keysyms|render-util|util))[.\d]"
)
_VISUAL_CPP = (
    "msvcp140.dll",
    "msvcp140_1.dll",
    "msvcp140_2.dll",
    "vcomp140.dll",
    "vcruntime140.dll",
    "vcruntime140_1.dll",
)
_PACKAGES = Path(sysconfig.get_path("platlib"))


def hidden_imports() -> list[str]:
    """Return the modules that are imported by name: readers, what child processes run, and parts of libraries."""
    ours = collect_submodules("citelight", lambda name: name not in _NEED_TORCH)
    theirs = ["chromadb.api.rust", "chromadb.telemetry.product.posthog", "odfdo.templates", "rapidocr.main"]
    return [*ours, *theirs, *collect_submodules("sqlglot")]


def data() -> list[tuple[str, str]]:
    packages = ("citelight", "chromadb", "odfdo", "py3langid", "rapidocr")
    return [
        *(file for package in packages for file in collect_data_files(package, excludes=["test", "experimental"])),
        *copy_metadata("citelight"),
        *copy_metadata("odfdo"),
        (str(ROOT / "resources"), "citelight/resources"),
        (str(models.STAGED), "citelight/resources/models"),
    ]


def llama_libraries() -> list[tuple[str, str]]:
    files = (file for file in llama.LIBRARIES.rglob("*") if file.is_file())
    return [(str(file), str("llama_cpp/lib" / file.parent.relative_to(llama.LIBRARIES))) for file in files]


def is_from_the_system(entry: Entry) -> bool:
    _, source, kind = entry
    return kind == "BINARY" and not any(map(Path(source).is_relative_to, (_PACKAGES, llama.LIBRARIES)))


def used(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries that the app needs, with the Visual C++ runtime on Windows."""
    if sys.platform != "win32":
        return list(filter(_is_used, entries))
    # PyInstaller would leave these to Qt's folder, which is not searched until Qt is loaded.
    runtime = [(name, str(Path(os.environ["SYSTEMROOT"], "System32", name)), "BINARY") for name in _VISUAL_CPP]
    return runtime + [entry for entry in entries if _is_used(entry) and entry[0].lower() not in _VISUAL_CPP]


def _is_used(entry: Entry) -> bool:
    name, source, kind = entry
    if name.lower() in ("ggml.dll", "ggml-base.dll"):
        return False  # second copies, at the top: llama.cpp would load these, and we would give backends to the others
    if Path(source).is_relative_to(llama.LIBRARIES) or (kind == "SYMLINK" and source.startswith("llama_cpp")):
        return True
    if sys.platform == "linux" and is_from_the_system(entry):
        return bool(_BUNDLED_ON_LINUX.match(name))
    return not _UNUSED_FILE.match(PurePath(name).as_posix())
