"""Wrap the frozen app as a .deb, and as an archive that runs where it is unpacked."""

import os
import shutil
from pathlib import Path

from citelight.models.catalogue import Model
from distribution.frozen import notices
from distribution.linux import desktop, libraries
from distribution.project import BUILD, DIST, MACHINE, VERSION, empty_folder, package_name, run

TOOLS = ("dpkg-deb", "dpkg-shlibdeps", "tar", "xz")
_WORK = BUILD / "linux"


def build(app: Path, chat: Model | None) -> list[Path]:
    empty_folder(_WORK)
    return [_deb(app, chat), _archive(app, chat)]


def _archive(app: Path, chat: Model | None) -> Path:
    target = DIST / f"{package_name('linux', chat)}.tar.xz"
    options = ("--owner=0", "--group=0", "--numeric-owner", "--mode=u=rwX,go=rX", "--use-compress-program=xz -T0")
    run("tar", "--create", *options, "--file", target, "--directory", app.parent, app.name)
    return target


def _deb(app: Path, chat: Model | None) -> Path:
    root = _WORK / "debian" / "citelight"
    shutil.copytree(app, root / "opt" / "citelight", symlinks=True, copy_function=os.link)
    (root / "usr" / "bin").mkdir(parents=True)
    (root / "usr" / "bin" / "citelight").symlink_to("/opt/citelight/citelight")
    desktop.write(root / "usr" / "share")
    documents = root / "usr" / "share" / "doc" / "citelight"
    documents.mkdir(parents=True)
    shutil.copyfile(notices.FILE, documents / "copyright")
    (root / "DEBIAN").mkdir()
    files = [file for file in root.rglob("*") if file.is_file() and not file.is_symlink()]
    needed, optional = libraries.dependencies(root / "opt" / "citelight", _WORK)
    control = {
        "Package": "citelight",
        "Version": VERSION,
        "Architecture": {"x86_64": "amd64"}.get(MACHINE, MACHINE),
        "Maintainer": "The Citelight project",
        "Installed-Size": sum(file.stat().st_size for file in files) // 1024,
        "Depends": f"{needed}, ca-certificates, fonts-dejavu-core | fonts-noto-core | fonts-liberation",
        "Recommends": f"{optional}, xdg-utils",
        "Section": "text",
        "Priority": "optional",
        "Description": "\n ".join((desktop.COMMENT, *desktop.DESCRIPTION)),
    }
    (root / "DEBIAN" / "control").write_text("".join(f"{name}: {value}\n" for name, value in control.items()), "utf-8")
    run("chmod", "-R", "u=rwX,go=rX", root)
    target = DIST / f"{package_name('linux', chat)}.deb"
    run("dpkg-deb", "--build", "--root-owner-group", "-Zxz", root, target)
    return target
