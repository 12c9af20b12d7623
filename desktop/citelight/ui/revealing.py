"""Show a file in the system's file manager, without opening it."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from citelight.errors import CitelightError
from citelight.folders import printable


def reveal(path: Path) -> None:
    selecting = {"win32": ("explorer.exe", "/select,"), "darwin": ("/usr/bin/open", "-R")}.get(sys.platform)
    if not path.exists():
        raise CitelightError(f"{printable(path.name)} is not there. Connect its drive, or use Find its folder.")
    if selecting:
        QProcess.startDetached(selecting[0], [selecting[1], str(path)])
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)):
        raise CitelightError(f"No file manager could be opened. The file is in {printable(path.parent)}.")
