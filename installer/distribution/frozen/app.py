"""Run PyInstaller."""

from pathlib import Path

from bootstrap.environment import program
from distribution.project import BUILD, run

FOLDER = BUILD / "frozen"


def freeze() -> Path:
    """Freeze the app, and return the folder that holds the program."""
    spec = Path(__file__).with_name("citelight.spec")
    work = BUILD / "pyinstaller"
    run(program("pyinstaller"), "--noconfirm", "--log-level=WARN", "--distpath", FOLDER, "--workpath", work, spec)
    return FOLDER / "citelight"
