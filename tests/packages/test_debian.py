"""The .deb in a new Debian with no Python, used by an ordinary user with no network. It has to be run as root."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing

import numpy as np
import pytest

from citelight.models.catalogue import CHAT
from citelight.system import paths
from citelight.ui.application import APP_ID
from distribution.project import BUILD, VERSION
from making import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs debootstrap")

USER = 1000
BELOW_THE_TABS, BESIDE_THE_LISTS = 80, 300
# In a mount namespace of its own, so that nothing is still mounted when the folder is deleted.
ENTER = """
root=$1 user=$2; shift 2
mount -t proc proc "$root/proc"; mount --rbind /dev "$root/dev"; mount --rbind /sys "$root/sys"
mkdir -p "$root/tmp/.X11-unix" /tmp/.X11-unix; mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
exec chroot --userspec="$user:$user" "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
"""


class Debian:
    def __init__(self, root):
        self.root, self.home = root, root / "home" / "ida"
        self.data = self.home / ".local" / "share" / "Citelight"
        (cache := BUILD / "debootstrap").mkdir(exist_ok=True)
        subprocess.run(["debootstrap", "--variant=minbase", f"--cache-dir={cache}", "bookworm", root], check=True)
        root.chmod(0o755)
        shutil.copyfile("/etc/hosts", root / "etc" / "hosts")
        self.as_root("useradd", "--create-home", f"--uid={USER}", "ida")

    def as_root(self, *words):
        entering = ["unshare", "--mount", "sh", "-ec", ENTER, "sh", self.root, "0", "DEBIAN_FRONTEND=noninteractive"]
        subprocess.run([*entering, *words], check=True)

    def as_user(self, *words):
        return ["unshare", "--mount", "--net", "sh", "-ec", ENTER, "sh", self.root, str(USER), "HOME=/home/ida", *words]

    def says(self, *words):
        return subprocess.run(self.as_user(*words), stdout=subprocess.PIPE, text=True, check=True).stdout

    def install(self, package):
        shutil.copyfile(package, self.root / "tmp" / "citelight.deb")
        self.as_root("apt-get", "install", "--yes", "--no-install-recommends", "/tmp/citelight.deb")

    def give(self, source, folder):
        self.says("mkdir", "-p", f"/{folder.relative_to(self.root)}")
        os.chown(shutil.copy(source, folder), USER, USER)

    def rows(self, sql):
        """Of the user's library, which is left as it is."""
        if not (path := self.data / "library" / "library.sqlite3-shm").exists():
            return []
        with closing(sqlite3.connect(f"{path.with_suffix('.sqlite3').as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(sql).fetchall()

    def kept(self):
        return {path: path.read_bytes() for path in (self.data / "library").rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def debian(tmp_path_factory, deb):
    assert os.geteuid() == 0, "Run it with sudo, or leave this part out with: -k 'not debian'"
    system = Debian(tmp_path_factory.mktemp("debian"))
    system.install(deb)
    yield system
    shutil.rmtree(system.root)


def newer(deb, folder):
    subprocess.run(["dpkg-deb", "--raw-extract", deb, folder / "files"], check=True)
    control = folder / "files" / "DEBIAN" / "control"
    control.write_text(control.read_text().replace(f"Version: {VERSION}", f"Version: {VERSION}.1"))
    subprocess.run(["dpkg-deb", "--build", "-Znone", folder / "files", folder / "newer.deb"], check=True)
    shutil.rmtree(folder / "files")
    return folder / "newer.deb"


def pixels_of(picture, colour):
    """Their rows and columns."""
    wanted = bytes.fromhex(tomllib.loads((paths.resources() / "theme.toml").read_text())["light"][colour][1:])
    return np.argwhere((np.asarray(picture.convert("RGB")) == list(wanted)).all(axis=2))


def ask(debian, screen, question):
    before = len(debian.rows("SELECT 1 FROM turns"))
    screen.do("key", "ctrl+1")
    screen.do("type", f"{question}\r")
    until(lambda: len(debian.rows("SELECT 1 FROM turns")) > before)
    return json.loads(debian.rows("SELECT answer FROM turns ORDER BY id")[-1][0])


def test_it_brings_a_menu_entry_and_no_python(debian):
    assert not list((debian.root / "usr" / "bin").glob("python*"))
    entry = debian.root / "usr" / "share" / "applications" / f"{APP_ID}.desktop"
    subprocess.run(["desktop-file-validate", entry], check=True)
    icon = re.search(r"(?m)^Icon=(.*)", entry.read_text())[1]
    assert list((debian.root / "usr" / "share" / "icons").rglob(f"{icon}.png"))
    assert "application/pdf;" in entry.read_text()


def test_from_the_first_start_to_a_cited_answer_and_through_an_upgrade(
    debian, deb, screen, papers, real_models, tmp_path
):
    for paper in papers.iterdir():
        debian.give(paper, debian.home / "Documents")
    opening = debian.as_user(f"DISPLAY={screen.name}", "citelight")

    with subprocess.Popen(opening) as window:
        try:
            screen.focus("^Citelight$")
            screen.save_when_still("debian-welcome")
            # As "Open with" does.
            subprocess.run([*opening, *(f"/home/ida/Documents/{paper.name}" for paper in papers.iterdir())], check=True)
            until(lambda: debian.says("citelight", "list", "--json").count("\n") == 2)
            until(lambda: debian.says("citelight", "list", "My documents", "--json").count('"ready"') == 3)
            quoted = ask(debian, screen, "When is the office closed?")
            screen.save_when_still("debian-quotes")
            screen.do("key", "ctrl+q")
            assert window.wait(60) == 0
        finally:
            window.kill()
    assert quoted["origin"] == "quotes" and "Fridays in August" in json.dumps(quoted["sentences"])

    debian.give(CHAT["tiny"].path(real_models), debian.data / "models")
    with subprocess.Popen(opening) as window:
        try:
            screen.focus("^Citelight$")
            screen.save_when_still("debian-reopened")
            screen.do("key", "ctrl+n")
            answer = ask(debian, screen, "When was the boiler last serviced?")
            accented = pixels_of(screen.save_when_still("debian-answer"), "accent")
            row, column = accented[(accented > (BELOW_THE_TABS, BESIDE_THE_LISTS)).all(axis=1)][0]
            screen.do("mousemove", column, row, "click", 1)  # the citation's number
            until(lambda: len(pixels_of(screen.picture(), "highlight")) > 100)
            screen.save_when_still("debian-source")
            screen.do("key", "ctrl+q")
            assert window.wait(60) == 0
        finally:
            window.kill()
    (sentence,) = answer["sentences"]
    assert answer["origin"] == "model" and "12 March 2024" in sentence["text"]
    assert sentence["citations"][0]["document"].endswith("Scanned letter.pdf")

    kept = debian.kept()
    debian.install(newer(deb, tmp_path))
    assert debian.says("dpkg-query", "--show", "citelight").split()[1] == f"{VERSION}.1"
    assert debian.kept() == kept
    assert "nine" in debian.says("citelight", "ask", "My documents", "From which pier does the night ferry leave?")
    kept = debian.kept()
    debian.as_root("apt-get", "purge", "--yes", "citelight")
    assert not list(debian.root.glob("opt/*")) and not os.path.lexists(debian.root / "usr" / "bin" / "citelight")
    assert debian.kept() == kept and CHAT["tiny"].path(debian.data / "models").exists()
