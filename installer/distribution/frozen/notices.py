"""Collect the licences of everything in the frozen app, working from its own list of files."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from citelight.models.catalogue import CHAT, CHECKER, ENCODERS, RERANKER
from distribution.frozen import llama, models
from distribution.frozen.contents import Entry, is_from_the_system
from distribution.linux.libraries import owners
from distribution.project import BUILD, VERSION

FILE = BUILD / "NOTICES.txt"
_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es/|[^/]*(licen[cs]e|copying|notice)[^/]*$)")
_CODE = (".py", ".pyc", ".pyi", ".so", ".pyd")
_COMMON = Path("/usr/share/common-licenses")
_APACHE = "Under the Apache License 2.0, whose text is given with chromadb below."
_MIT = "By Moritz Laurer, from Microsoft's mDeBERTa. Under the MIT License, whose text is given with onnxruntime below."
_QT = """Qt and Qt for Python are copyright The Qt Company Ltd. and others, and are used under version 3 of the GNU
Lesser General Public License, which follows. They are unchanged and dynamically linked: you may replace them in the
program's PySide6 folder. Their source is at https://download.qt.io/official_releases/, and the notices of the code
within them, ICU among it, are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""

Notice = tuple[str, str]
"""A notice is a title and its text."""


def write(entries: Sequence[Entry]) -> Path:
    notices = [*_models(), *_native(), *_packages(entries), *_system_libraries(entries)]
    opening = f"Citelight {VERSION} includes the following. Each notice is given below, in this order.\n"
    parts = [opening, *(f"  {title}" for title, _ in notices)]
    parts += [f"\n\n{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}" for title, text in notices]
    FILE.write_text("\n".join(parts).replace("\f", "") + "\n", "utf-8")
    return FILE


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _models() -> Iterator[Notice]:
    for model in (*ENCODERS.values(), RERANKER, CHECKER, *CHAT.values()):
        if model.path(models.STAGED).exists():
            changed = "" if model.files[0].endswith(".gguf") else " Converted to another format, with smaller weights."
            yield (
                f"The model {model.repository}",
                f"From https://huggingface.co/{model.repository}.{changed}\n{_MIT if model == CHECKER else _APACHE}",
            )
    yield "The PaddleOCR models, as RapidOCR ships them", f"Copyright the PaddlePaddle authors.\n{_APACHE}"


def _native() -> Iterator[Notice]:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    yield f"Python {platform.python_version()}", _text(next(filter(Path.exists, places)))
    files = (llama.SOURCE / "LICENSE", *sorted((llama.SOURCE / "licenses").iterdir()))
    yield "llama.cpp and ggml", "\n\n".join(map(_text, files))
    if sys.platform != "darwin":
        yield "The Vulkan headers, within ggml", f"Copyright The Khronos Group Inc.\n{_APACHE}"
    if sys.platform == "win32":
        yield "The Visual C++ runtime", "Copyright Microsoft Corporation. Distributable Code of Visual Studio."
    yield "Qt", "\n\n".join([_QT, *map(_text, sorted(Path(__file__).with_name("licences").iterdir(), reverse=True))])


def _packages(entries: Sequence[Entry]) -> Iterator[Notice]:
    sources = {Path(source) for _, source, _ in entries if source}
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = {file.as_posix(): Path(str(file.locate())) for file in package.files or ()}
        is_bundled = package.name == "pyinstaller" or not sources.isdisjoint(files.values())  # its loader is there
        if is_bundled and package.name != "citelight":
            found = (path for name, path in files.items() if _LICENCE_FILE.search(name) and path.suffix not in _CODE)
            text = "\n\n".join(dict.fromkeys(map(_text, found))) or _notice_from_metadata(package.metadata)
            yield f"{package.name} {package.version}", text


def _notice_from_metadata(about: metadata.PackageMetadata) -> str:
    """Return a notice made from the metadata of a package that ships no licence file."""
    fields = {name: about.get_all(name) or [] for name in ("License-Expression", "License", "Author", "Author-email")}
    classified = [line.rpartition(" :: ")[2] for line in about.get_all("Classifier") or () if "License ::" in line]
    licence = fields["License-Expression"] or fields["License"] or classified
    if not licence:
        sys.exit(f"{about['Name']} states no licence, so it cannot be bundled.")
    makers = ", ".join(fields["Author"] or fields["Author-email"]) or "its authors"
    return f"Copyright {makers}.\nLicence: {licence[0]}. Its text is given elsewhere in these notices."


def _system_libraries(entries: Sequence[Entry]) -> Iterator[Notice]:
    """Yield the notices of Linux's bundled libraries. On Windows and macOS, Python's notice covers them."""
    if sys.platform != "linux":
        return
    packages = owners(Path(entry[1]) for entry in entries if is_from_the_system(entry))
    texts = {package: _text(Path("/usr/share/doc", package, "copyright")) for package in packages}
    yield from texts.items()
    # Debian's notices point to these files, which other systems do not have.
    for name in sorted(set(re.findall(rf"{_COMMON}/([\w.-]*\w)", "".join(texts.values())))):
        if (_COMMON / name).exists():
            yield f"{_COMMON / name}", _text(_COMMON / name)
