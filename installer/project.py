"""What every package says of the product, and where the build puts things."""

import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from citelight.models.catalogue import Model
from environment import ROOT, say

BUILD = ROOT / "build"
DIST = ROOT / "dist"
_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
MACHINE = {"amd64": "x86_64", "aarch64": "arm64"}.get(platform.machine().lower(), platform.machine().lower())
OLDEST_MACOS = "15.0"
"""OpenCV's wheel asks for it."""


def edition(system: str, chat: Model | None) -> str:
    """A package's file name, without its ending."""
    return f"Citelight-{VERSION}-{system}-{MACHINE}" + (f"-with-{chat.name}" if chat else "")


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    require(command[0])
    say(f"-- {Path(command[0]).name}")
    if subprocess.call(command, env=env):
        sys.exit(f"{Path(command[0]).name} failed.")


def require(*programs: str | Path) -> None:
    if missing := [str(program) for program in programs if not shutil.which(program)]:
        sys.exit(f"This needs {' and '.join(missing)}. See docs/packages.md for how to install it.")


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
