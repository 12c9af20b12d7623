import os
import shutil
import subprocess
import sys
from contextlib import closing

import docx
import pytest

from distribution.project import DIST, package_name
from making import filler, write_pdf
from printing import as_pdf, strip
from screen import Screen


def built(system, ending):
    path = DIST / f"{package_name(system, None)}{ending}"
    assert path.exists(), "Run installer/package.py first."
    return path


@pytest.fixture(scope="session")
def deb():
    return built("linux", ".deb")


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """The command, out of this system's package, in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("Zoë's 程序")
    if sys.platform == "win32":
        subprocess.run(f'"{built("windows", "-setup.exe")}" /S /D={folder}', check=True)
        yield folder / "citelight.com"
        subprocess.run(f'"{folder / "Uninstall.exe"}" /S _?={folder}', check=True)
        assert not (folder / "_internal").exists()
    elif sys.platform == "darwin":
        disk = folder / "disk"
        subprocess.run(["hdiutil", "attach", "-nobrowse", "-mountpoint", disk, built("macos", ".dmg")], check=True)
        subprocess.run(["ditto", disk / "Citelight.app", folder / "Citelight.app"], check=True)
        subprocess.run(["hdiutil", "detach", disk], check=True)
        yield folder / "Citelight.app" / "Contents" / "MacOS" / "citelight"
    else:
        subprocess.run(["tar", "--extract", "--file", built("linux", ".tar.xz"), "--directory", folder], check=True)
        yield folder / "citelight" / "citelight"
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    write_pdf(folder / "Ferry times.pdf", [*filler(3), "The night ferry leaves from pier nine.", *filler(3, 3)])
    word = docx.Document()
    word.add_paragraph("The office is closed on Fridays in August.")
    word.save(folder / "Office rules.docx")
    as_pdf(folder / "Scanned letter.pdf", [strip([*filler(1, 9), "The boiler was last serviced on 12 March 2024."])])
    return folder


@pytest.fixture
def screen():
    with closing(Screen()) as started:
        yield started


@pytest.fixture(autouse=True)
def real_platform(monkeypatch):
    if os.environ.get("QT_QPA_PLATFORM") == "offscreen":
        monkeypatch.delenv("QT_QPA_PLATFORM")
