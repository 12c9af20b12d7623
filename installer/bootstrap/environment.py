"""Make the checkout's own Python environment, .venv, from pinned versions. It needs only the standard library."""

from __future__ import annotations

import ctypes.util
import hashlib
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

from bootstrap import hardware

ROOT = Path(__file__).resolve().parents[2]
INSTALLER = ROOT / "installer"
FOLDER = ROOT / ".venv"
PINS = INSTALLER / "constraints.txt"
_LOG = FOLDER / "setup.log"

# What Qt's wheels expect a Linux system to have: library -> (Debian package, Fedora package).
_QT_LIBRARIES = {
    "EGL": ("libegl1", "mesa-libEGL"),
    "GL": ("libgl1", "mesa-libGL"),
    "glib-2.0": ("libglib2.0-0", "glib2"),
    "dbus-1": ("libdbus-1-3", "dbus-libs"),
    "fontconfig": ("libfontconfig1", "fontconfig"),
    "xkbcommon-x11": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "X11-xcb": ("libx11-xcb1", "libX11-xcb"),
    "xcb-cursor": ("libxcb-cursor0", "xcb-util-cursor"),
    "xcb-icccm": ("libxcb-icccm4", "xcb-util-wm"),
    "xcb-keysyms": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "xcb-shape": ("libxcb-shape0", "libxcb"),
    "xcb-randr": ("libxcb-randr0", "libxcb"),
}


def program(name: str) -> Path:
    """Return the path of a program that is installed in the environment."""
    return FOLDER / "Scripts" / f"{name}.exe" if os.name == "nt" else FOLDER / "bin" / name


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def ensure(*, for_tests: bool) -> None:
    """Make or update the environment, unless it already matches the pins and the project's settings."""
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs on whichever Python the user has)
        sys.exit(f"Citelight needs Python 3.11 or later, and this is {platform.python_version()}.")
    fingerprint = _fingerprint()
    purpose = "tests" if for_tests else "app"
    built = next((path.name.removeprefix("build-") for path in FOLDER.glob("build-*")), "")
    choice = os.environ.get(hardware.CHOICE, "").lower()
    # An environment that was made for the tests runs the app too.
    is_ready = any((FOLDER / f"ready-{kind}-{fingerprint}").exists() for kind in ("tests", purpose))
    if program("python").exists() and is_ready and choice in ("", built):
        return
    computer = hardware.this_computer()
    # The build that worked before goes first, so that one that failed is not tried again at every update.
    builds = sorted(hardware.llama_builds(computer, choice), key=lambda build: build.name != built)
    say("Setting up Citelight. The first time takes about ten minutes.")
    if platform.system() == "Linux":
        _install_system_packages(_missing_on_linux(for_tests=for_tests))
    _create_if_needed(wants_another_build=bool(choice) and built not in ("", choice))
    say("1/3 Installing PyTorch, which prepares the search models")
    _require(_pip("--no-deps", *hardware.torch_options(computer, choice), "torch"))
    _require(any(map(_install_llama, builds)))
    say("3/3 Installing the rest")
    _require(_pip("--editable", f"{ROOT}[dev]" if for_tests else str(ROOT)))
    subprocess.run([program("python"), "-m", "compileall", "-q", ROOT / "desktop"], check=False)
    for old in FOLDER.glob("ready-*"):
        old.unlink()
    (FOLDER / f"ready-{purpose}-{fingerprint}").touch()


def _fingerprint() -> str:
    """Return a hash that changes with the pins, the project's settings and the checkout's path."""
    return hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()


def _create_if_needed(*, wants_another_build: bool) -> None:
    """Create an empty environment, unless the one that is there can be kept.

    An environment holds its own path and its Python's, so it survives neither a move nor an upgrade.
    """
    origin = FOLDER / "origin"
    here = f"{ROOT} {platform.python_version()}"
    if origin.exists() and origin.read_text("utf-8") == here and not wants_another_build:
        return
    try:
        venv.create(FOLDER, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("Python's venv module is incomplete. On Debian or Ubuntu: sudo apt install python3-venv")
    origin.write_text(here, "utf-8")


def _install_llama(build: hardware.Build) -> bool:
    """Install one build of llama.cpp, and return whether it loads."""
    was_installed = (FOLDER / f"build-{build.name}").exists()
    say(f"2/3 Building or fetching llama.cpp ({build.name})")
    for marker in FOLDER.glob("build-*"):
        marker.unlink()
    afresh = [] if was_installed else ["--force-reinstall"]
    loads = [str(program("python")), "-c", "import llama_cpp; llama_cpp.llama_backend_init()"]
    is_built = _pip("--verbose", *afresh, *build.pip, "llama-cpp-python", cmake=build.cmake)
    if not is_built or subprocess.run(loads, capture_output=True, check=False).returncode:
        say(f"    The {build.name} build did not work.")
        return False
    (FOLDER / f"build-{build.name}").touch()
    return True


def _require(has_worked: bool) -> None:
    """Exit with the end of the log if a step has failed."""
    if not has_worked:
        say("\n".join(_LOG.read_text("utf-8").splitlines()[-20:]))
        sys.exit(f"Setting up failed; all of the output is in {_LOG}. It needs a C++ compiler and the internet.")


def _missing_on_linux(*, for_tests: bool) -> list[tuple[str, str]]:
    """Return the system packages that are missing, each by its Debian and its Fedora name."""
    missing = [packages for name, packages in _QT_LIBRARIES.items() if not ctypes.util.find_library(name)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append(("fonts-dejavu-core", "dejavu-sans-fonts"))
    if not importlib.util.find_spec("ensurepip"):
        missing.append((f"python3.{sys.version_info.minor}-venv", "python3-pip"))
    if for_tests and not shutil.which("strace"):
        missing.append(("strace", "strace"))
    return missing


def _install_system_packages(packages: list[tuple[str, str]]) -> None:
    """Install packages with apt or dnf, given each one's Debian and Fedora name."""
    if not packages:
        return
    debian, fedora = zip(*packages, strict=True)
    if shutil.which("apt-get"):
        commands = [["apt-get", "update", "-qq"], ["apt-get", "install", "-y", "-qq", *debian]]
    elif shutil.which("dnf"):
        commands = [["dnf", "install", "-y", *fedora]]
    else:
        say(f"If the window does not open, install your system's equivalents of: {' '.join(debian)}")
        return
    say(f"Installing system packages: {' '.join(commands[-1])}")
    is_root = getattr(os, "geteuid", lambda: 1)() == 0
    as_root = ["sudo"] if not is_root and shutil.which("sudo") else []
    statuses = [subprocess.run([*as_root, *command], stdout=sys.stderr, check=False).returncode for command in commands]
    if statuses[-1]:
        say(f"That failed. For the window to open, have an administrator run: {' '.join(commands[-1])}")


def _pip(*arguments: str, cmake: str = "") -> bool:
    """Run `pip install` and return whether it worked. Show a line now and then, and log the whole output."""
    command = [str(program("python")), "-m", "pip", "install", "--constraint", str(PINS), *arguments]
    jobs = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 2)}
    options = {"CMAKE_ARGS": f"-DLLAVA_BUILD=OFF {cmake} {os.environ.get('CMAKE_ARGS', '')}"}
    started = shown = time.monotonic()
    with (
        _LOG.open("a", encoding="utf-8") as file,
        subprocess.Popen(
            command,
            env=jobs | dict(os.environ) | options,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as pip,
    ):
        for line in pip.stdout or ():
            file.write(line)
            news = re.match(
                r"\s*(\[ *\d+(?:/\d+|%)\]|(?:Collecting|Downloading) [\w.-]+|Installing collected|\w+\.cpp$)",
                line,
            )
            if news and (time.monotonic() - shown > 5 or news[1].startswith("Installing")):
                shown = time.monotonic()
                say(f"    {int(shown - started) // 60}:{int(shown - started) % 60:02}  {news[1]}")
    return not pip.returncode
