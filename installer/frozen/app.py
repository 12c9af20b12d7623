"""Run PyInstaller."""

from pathlib import Path

from environment import program
from project import BUILD, run

FOLDER = BUILD / "frozen"


def freeze() -> Path:
    """Returns the folder that holds the program."""
    spec = Path(__file__).with_name("citelight.spec")
    work = BUILD / "pyinstaller"
    run(program("pyinstaller"), "--noconfirm", "--log-level=WARN", "--distpath", FOLDER, "--workpath", work, spec)
    return FOLDER / "citelight"
