"""PyInstaller runs this."""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF

HERE = Path(CONF["specpath"])
sys.path.insert(0, str(HERE.parent))

import icon  # noqa: E402
from frozen import contents, entry, notices  # noqa: E402
from macos import bundle  # noqa: E402
from project import BUILD  # noqa: E402

found = Analysis(
    [HERE / "entry.py"],
    pathex=[str(HERE.parent)],
    binaries=contents.llama_libraries(),
    datas=contents.data(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.EXCLUDED,
)
files = contents.used(found.binaries + found.datas)
files.append((os.path.normpath("citelight/resources/NOTICES.txt"), str(notices.write(files + found.pure)), "DATA"))
scripts = {script[0]: script for script in found.scripts}
found.pure.append((entry.QT_HOOK, scripts.pop(entry.QT_HOOK)[1], "PYMODULE"))
archive = PYZ(found.pure)


def program(name, **options):
    return EXE(archive, list(scripts.values()), name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    from windows import resources

    options = {
        "icon": str(icon.write(BUILD / "citelight.ico")),
        "manifest": resources.MANIFEST,
        "version": resources.version(),
    }
    programs = [program("citelight", console=False, **options), program(resources.CONSOLE, console=True, **options)]
elif sys.platform == "darwin":
    programs = [program("citelight", console=False, **bundle.signing())]
else:
    programs = [program("citelight")]

folder = COLLECT(*programs, files, name="citelight", upx=False)

if sys.platform == "darwin":
    from PyInstaller.building.osx import BUNDLE

    BUNDLE(folder, name=bundle.NAME, icon=str(icon.write(BUILD / "citelight.icns")), **bundle.description())
