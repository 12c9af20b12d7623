"""The Windows installer under Wine, with a stand-in for the app, which does not load there."""

import os
import re
import subprocess
import sys
from contextlib import closing

import pytest

from citelight.models.catalogue import CHAT
from distribution.windows.package import compile_setup
from making import until
from screen import Screen

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Wine is Linux's")

CLASSES = r"HKCU\Software\Classes"
UNINSTALL = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Citelight"
STAND_IN = r"""
Unicode true
RequestExecutionLevel user
SilentInstall silent
OutFile "{folder}/citelight.exe"
Section
  FileOpen $0 "C:\started.txt" w
  FileWriteUTF16LE $0 $CMDLINE
  FileClose $0
  IfFileExists "C:\stay" 0 +3
  Sleep 100
  Goto -2
SectionEnd
"""


class Windows:
    def __init__(self, prefix, screen):
        self.screen, self.drive = screen, prefix / "drive_c"
        self._variables = os.environ | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # the first two would offer a download
            "DISPLAY": screen.name,
            "LC_ALL": "C.UTF-8",
        }
        self.run("winecfg", "-v", "win10")
        (user,) = (folder for folder in (self.drive / "users").iterdir() if folder.name != "Public")
        self.app, self.data = user / "AppData/Local/Programs/Citelight", user / "AppData/Local/Citelight"
        self.shortcut = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Citelight.lnk"
        self.folder = "C:\\" + str(self.app.relative_to(self.drive)).replace("/", "\\")

    def close(self):
        subprocess.run(["wineserver", "-k"], env=self._variables)

    def start(self, *words):
        return subprocess.Popen(["wine", *words], env=self._variables, stdout=subprocess.DEVNULL)

    def run(self, *words):
        return self.start(*words).wait(180)

    def uninstalling(self, *words):
        return self.start(self.app / "Uninstall.exe", *words, f"_?={self.folder}")

    def values(self, key):
        if self.run("reg", "export", key, r"C:\key.reg", "/y"):
            return None
        lines = re.findall(r'(?m)^(@|"[^"]*")=(.*)', (self.drive / "key.reg").read_text("utf-16").replace("\\\n  ", ""))
        return {name.strip('"'): decoded(value) for name, value in lines}

    def put(self, key, name, value, kind="REG_SZ"):
        assert not self.run("reg", "add", key, *(("/v", name) if name else ("/ve",)), "/t", kind, "/d", value, "/f")


def decoded(value):
    if value.startswith("hex(2):"):
        return bytes.fromhex(value[7:].replace(",", "")).decode("utf-16-le").rstrip("\0")
    return re.sub(r"\\(.)", r"\1", value[1:-1])


def make_setup(folder, version, **options):
    (app := folder / version).joinpath("_internal", "citelight").mkdir(parents=True)
    (app / "_internal" / "citelight" / f"{version}.txt").touch()
    subprocess.run(["makensis", "-V1", "-"], input=STAND_IN.format(folder=app).encode(), check=True)
    (app / "citelight.com").write_bytes((app / "citelight.exe").read_bytes())
    return compile_setup(app, folder / f"{version}.exe", version=version, **options)


@pytest.fixture(scope="module")
def setups(tmp_path_factory):
    return [make_setup(tmp_path_factory.mktemp("setup"), version) for version in ("1.0.0", "1.1.0")]


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with closing(Screen()) as screen, closing(Windows(tmp_path_factory.mktemp("wine"), screen)) as started:
        yield started


@pytest.fixture
def library(windows):
    (path := windows.data / "library" / "library.sqlite3").parent.mkdir(parents=True, exist_ok=True)
    path.write_text("chats")
    yield path
    if (windows.app / "citelight.exe").exists():
        assert not windows.uninstalling("/S").wait(180)


def test_install_upgrade_and_uninstall(windows, setups, library):
    windows.put(rf"{CLASSES}\.docx", "", "Word.Document")
    windows.put(rf"{CLASSES}\.docx\OpenWithProgids", "Word.Document", "yes")
    machine = windows.values(r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall")
    assert b'level="asInvoker"' in setups[0].read_bytes()
    assert not windows.run(setups[0], "/S")
    assert windows.values(UNINSTALL)["DisplayVersion"] == "1.0.0"
    assert windows.values(r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall") == machine
    assert windows.values(rf"{CLASSES}\.docx") == {
        "@": "Word.Document",
        "Word.Document": "yes",
        "Citelight.Document": "",
    }
    command = windows.values(rf"{CLASSES}\Citelight.Document\shell\open\command")["@"]
    assert command == rf'"{windows.folder}\citelight.exe" "%1"'
    assert not windows.run("start", "/wait", "/unix", windows.shortcut)
    until(lambda: (windows.drive / "started.txt").exists())

    (own := windows.app / "my notes.txt").touch()
    assert not windows.run(setups[1], "/S")
    assert [path.name for path in (windows.app / "_internal" / "citelight").iterdir()] == ["1.1.0.txt"]
    assert windows.values(UNINSTALL)["DisplayVersion"] == "1.1.0"

    assert not windows.uninstalling("/S").wait(180)
    assert {path.name for path in windows.app.iterdir()} <= {own.name, "Uninstall.exe"} and own.exists()
    assert not windows.shortcut.exists()
    assert windows.values(UNINSTALL) is windows.values(rf"{CLASSES}\Citelight.Document") is None
    assert windows.values(rf"{CLASSES}\.docx") == {"@": "Word.Document", "Word.Document": "yes"}
    assert library.read_text() == "chats"


@pytest.mark.parametrize(
    "path",
    [None, r"%USERPROFILE%\bin;C:\Zoë;", ";".join(rf"C:\tools\{n}" for n in range(400))],
    ids=["none", "variables", "long"],
)
def test_the_command_joins_the_path_once_and_leaves_it_as_it_was(windows, setups, library, path):
    windows.run("reg", "delete", r"HKCU\Environment", "/v", "Path", "/f")
    if path:
        windows.put(r"HKCU\Environment", "Path", path, "REG_EXPAND_SZ")
    for setup in setups:
        assert not windows.run(setup, "/S")
    assert windows.values(r"HKCU\Environment")["Path"] == ";".join(filter(None, (path, windows.folder)))
    assert not windows.uninstalling("/S").wait(180)
    assert windows.values(r"HKCU\Environment").get("Path") == path


def test_nothing_is_touched_while_the_app_is_open(windows, setups, library):
    assert not windows.run(setups[0], "/S")
    (windows.drive / "started.txt").unlink(missing_ok=True)
    (stay := windows.drive / "stay").touch()
    with windows.start(windows.app / "citelight.exe"):
        until(lambda: (windows.drive / "started.txt").exists())
        statuses = windows.run(setups[1], "/S"), windows.uninstalling("/S").wait(180)
        stay.unlink()
    assert statuses == (2, 2)
    assert (windows.app / "_internal" / "citelight" / "1.0.0.txt").exists()


def test_a_chat_model_is_taken_from_beside_the_installer(windows, library, tmp_path):
    setup = make_setup(tmp_path, "1.2.0", chat=CHAT["standard"])
    assert windows.run(setup, "/S") == 2
    for name in ("standard.gguf", "standard.sha256"):
        (tmp_path / name).write_text(name)
    assert not windows.run(setup, "/S")
    assert {path.name: path.read_text() for path in (windows.data / "models").iterdir()} == {
        name: name for name in ("standard.gguf", "standard.sha256")
    }


@pytest.mark.parametrize(("key", "is_kept"), [("Return", True), ("alt+y", False)])
def test_by_hand_the_uninstaller_asks_before_it_deletes_the_library(windows, setups, library, key, is_kept):
    screen = windows.screen

    def go_on(process, title, done, picture):
        screen.focus(title)
        screen.save_when_still(picture)
        screen.do("key", "Return")
        until(lambda: process.poll() is not None or done())

    with windows.start(setups[0]) as setup:
        go_on(setup, "Citelight Setup", lambda: windows.values(UNINSTALL), "windows-welcome")
        go_on(setup, "Citelight Setup", lambda: False, "windows-finished")
    until(lambda: not windows.run(setups[0], "/S"))  # its last page has opened the app
    with windows.uninstalling() as uninstall:
        go_on(
            uninstall, "Citelight Uninstall", lambda: len(screen.windows("Citelight Uninstall")) == 2, "windows-remove"
        )
        screen.focus("Citelight Uninstall")
        screen.save_when_still("windows-question")
        assert library.exists()
        screen.do("key", key)
        until(lambda: len(screen.windows("Citelight Uninstall")) == 1)
        go_on(uninstall, "Citelight Uninstall", lambda: False, "windows-removed")
    assert not (windows.app / "citelight.exe").exists()
    assert library.exists() == windows.data.exists() == is_kept
