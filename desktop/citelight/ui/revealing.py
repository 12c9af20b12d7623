"""Show a file in the system's file manager, without opening it."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from citelight.errors import CitelightError
from citelight.folders import printable
from citelight.translation import tr


def reveal(path: Path) -> None:
    selecting = {"win32": ("explorer.exe", "/select,"), "darwin": ("/usr/bin/open", "-R")}.get(sys.platform)
    if not path.exists():
        raise CitelightError(
            tr("{name} is not there. Connect its drive, or use Find its folder.", name=printable(path.name))
        )
    if selecting:
        QProcess.startDetached(selecting[0], [selecting[1], str(path)])
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)):
        raise CitelightError(
            tr("No file manager could be opened. The file is in {parent}.", parent=printable(path.parent))
        )
