"""Wrap the frozen app in an NSIS installer, signed if there is a certificate."""

import os
import shutil
from pathlib import Path

from PIL import Image

from citelight.models.catalogue import Model
from distribution import icon
from distribution.associations import MEDIA_TYPES
from distribution.project import BUILD, DIST, VERSION, empty_folder, package_name, run
from distribution.windows.resources import CONSOLE

_CERTIFICATE = os.environ.get("CITELIGHT_WINDOWS_CERTIFICATE", "")
"""This is the thumbprint of a certificate in the user's store."""
_SIGN = (
    "signtool",
    "sign",
    "/sha1",
    _CERTIFICATE,
    "/fd",
    "sha256",
    "/td",
    "sha256",
    "/tr",
    "http://timestamp.digicert.com",
)
TOOLS = ("makensis", "signtool") if _CERTIFICATE else ("makensis",)


def build(app: Path, chat: Model | None) -> list[Path]:
    if _CERTIFICATE:
        libraries = (app / "_internal" / "llama_cpp").rglob("*.dll")
        run(*_SIGN, *app.glob("*.exe"), *libraries)
    (app / f"{CONSOLE}.exe").replace(app / "citelight.com")
    if not chat:
        return [compile_setup(app, DIST / f"{package_name('windows', None)}-setup.exe")]
    # An NSIS installer holds at most 2 GB, so the model travels beside it.
    folder = empty_folder(DIST / package_name("windows", chat))
    for part in list((app / "_internal" / "citelight" / "resources" / "models").glob(f"{chat.name}.*")):
        shutil.move(part, folder)
    return [compile_setup(app, folder / "Install Citelight.exe", chat=chat), chat.path(folder)]


def compile_setup(app: Path, target: Path, *, version: str = VERSION, chat: Model | None = None) -> Path:
    work = empty_folder(BUILD / "windows")
    kinds = work / "kinds.nsh"
    kinds.write_text("".join(f"!insertmacro ${{EACH}} .{suffix}\n" for suffix in MEDIA_TYPES), "utf-8")
    values = {
        "APP": app,
        "TARGET": target,
        "VERSION": version,
        "ICON": icon.write(work / "citelight.ico"),
        "PANEL": _panel(work),
        "KINDS": kinds,
        "MODEL": chat.name if chat else None,
        "SIGN": " ".join(_SIGN) if _CERTIFICATE else None,
    }
    defines = (f"-D{name}={value}" for name, value in values.items() if value)
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, Path(__file__).with_name("setup.nsi"))
    return target


def _panel(work: Path) -> Path:
    """Draw the picture beside the installer's first and last page, at twice its usual size."""
    panel = Image.new("RGB", (328, 628), "#eef1fc")
    with Image.open(icon.write(work / "citelight.png", 176)) as drawn:
        panel.paste(drawn, (76, 96), drawn)
    panel.save(work / "panel.bmp")
    return work / "panel.bmp"
