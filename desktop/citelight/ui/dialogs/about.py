"""The dialogs that show the version, and the licences of what a package brings along."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from citelight.system import paths
from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.dialogs.error_report import version
from citelight.ui.widgets import Picture, button, column, label, row

_NOTICES = "NOTICES.txt"


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("About Citelight"))
        words = column(
            label(tr("Citelight {version}", version=version()), "title"),
            label(tr("Private, offline answers from your own documents."), "muted"),
            spacing=2,
        )
        heading = row(Picture("citelight", 48), words, spacing=14)
        heading.setStretch(1, 1)
        licences = button(tr("Licences"), self.closing(lambda: LicencesDialog(parent).open()))
        is_packaged = (paths.resources() / _NOTICES).exists()
        self.fill(heading, verb=tr("Close"), otherwise="", aside=licences if is_packaged else 0)
        self.go.setFocus()


class LicencesDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Licences"), 760)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setProperty("role", "field")
        self.text.setAccessibleName(tr("Licences"))
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setPlainText((paths.resources() / _NOTICES).read_text("utf-8"))
        self.text.setFixedHeight(440)
        self.fill(self.text, verb=tr("Close"), otherwise="")
