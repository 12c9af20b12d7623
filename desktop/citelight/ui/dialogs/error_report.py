"""Tell the user of a failure. An unexpected one comes with a report that holds nothing of theirs."""

import platform
import sys
import traceback
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication, QWidget

from citelight.system.errors import CitelightError
from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.dialogs.standard import message
from citelight.ui.widgets import button, label
from citelight.ui.worker import explain


def version() -> str:
    from importlib import metadata

    return metadata.version("citelight")


def report(error: BaseException | None) -> str:
    """Return the versions, kinds of error and places in the code, without the error's words or the user's folders."""
    system = platform.system(), platform.release(), platform.machine()
    lines = [
        ", ".join(
            (tr("Citelight {version}", version=version()), " ".join(system), platform.python_version(), qVersion())
        )
    ]
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        lines += ["", type(error).__name__]
        for place in traceback.extract_tb(error.__traceback__):
            module = "/".join(Path(place.filename).parts[-2:])
            lines.append(f"  {module}:{place.lineno} {place.name}")
        error = error.__cause__ or error.__context__
    return "\n".join(lines)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, error: BaseException) -> None:
        super().__init__(parent, "Citelight", 520)
        self.report = QtWidgets.QPlainTextEdit(report(error), readOnly=True, tabChangesFocus=True)
        self.report.setProperty("role", "field")
        self.report.setAccessibleName(tr("Report"))
        self.report.setFixedHeight(140)
        self._copy = button(tr("Copy report"), self._copied)
        self.fill(
            label(explain(error)),
            label(tr("This report holds no text from your documents or chats, and is not sent anywhere."), "muted"),
            self.report,
            verb=tr("Go on"),
            otherwise="",
            aside=self._copy,
        )

    def _copied(self) -> None:
        QApplication.clipboard().setText(self.report.toPlainText())
        self._copy.setText(tr("Copied"))


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, CitelightError):
        message(parent, str(error)).open()
    elif not any(dialog.isVisible() for dialog in parent.findChildren(ReportDialog)):  # a fault in drawing repeats
        print(report(error), file=sys.stderr)
        ReportDialog(parent, error).open()
