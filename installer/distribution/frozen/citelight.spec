"""Describe the frozen app to PyInstaller, which runs this file."""

import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF

HERE = Path(CONF["specpath"])
INSTALLER = HERE.parents[1]
sys.path.insert(0, str(INSTALLER))

from distribution import icon  # noqa: E402
from distribution.frozen import contents, entry, notices  # noqa: E402
from distribution.macos import bundle  # noqa: E402
from distribution.project import BUILD  # noqa: E402

found = Analysis(
    [HERE / "entry.py"],
    pathex=[str(INSTALLER)],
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
    from distribution.windows import resources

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
