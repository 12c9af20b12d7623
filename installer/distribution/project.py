"""Hold the product's version and the build's folders, and run the build's programs."""

import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from bootstrap.environment import ROOT, say
from citelight.models.catalogue import Model

BUILD = ROOT / "build"
DIST = ROOT / "dist"
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
MACHINE = {"amd64": "x86_64", "aarch64": "arm64"}.get(platform.machine().lower(), platform.machine().lower())
OLDEST_MACOS = "15.0"
"""OpenCV's wheel needs this version of macOS or a later one."""


def package_name(system: str, chat: Model | None) -> str:
    """Return a package's file name, without its extension."""
    return f"Citelight-{VERSION}-{system}-{MACHINE}" + (f"-with-{chat.name}" if chat else "")


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    require(command[0])
    say(f"-- {Path(command[0]).name}")
    if subprocess.call(command, env=env):
        sys.exit(f"{Path(command[0]).name} failed.")


def require(*programs: str | Path) -> None:
    if missing := [str(program) for program in programs if not shutil.which(program)]:
        sys.exit(f"This needs {' and '.join(missing)}. See docs/packages.md for how to install it.")


def empty_folder(folder: Path) -> Path:
    """Create the folder, deleting whatever it held, and return it."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
