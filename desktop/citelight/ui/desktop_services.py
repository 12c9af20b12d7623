"""Hand a file to another program."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from citelight.system.errors import CitelightError
from citelight.system.paths import printable
from citelight.system.translation import tr


@contextmanager
def _without_our_libraries() -> Iterator[None]:
    """Hide the Windows package's DLLs from a program that it starts, which would load them and block an upgrade."""
    if sys.platform == "win32" and (bundle := getattr(sys, "_MEIPASS", None)):
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(bundle)
    else:
        yield


@_without_our_libraries()
def open_with_its_program(path: Path) -> bool:
    return path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(path))


@_without_our_libraries()
def reveal(path: Path) -> None:
    """Show a file in the file manager, without opening it."""
    selecting = {"win32": ("explorer.exe", "/select,"), "darwin": ("/usr/bin/open", "-R")}.get(sys.platform)
    if not path.exists():
        raise CitelightError(
            tr("{name} is not there. Connect its drive, or use Find its folder.", name=printable(path.name))
        )
    if selecting:
        program, option = selecting
        QProcess.startDetached(program, [option, str(path)])
    elif not open_with_its_program(path.parent):
        raise CitelightError(
            tr("No file manager could be opened. The file is in {parent}.", parent=printable(path.parent))
        )
