"""Ask for a PDF's password."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.widgets import label
from citelight.ui.worker import Worker, explain

_KEPT = tr(
    "Its text will be kept in your library, where it is not protected by this password. The "
    "password itself is never stored."
)


class PasswordDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, worker: Worker, unlock: Callable[[str], None]) -> None:
        super().__init__(parent, tr("Password"), 420)
        self._worker, self._unlock = worker, unlock
        self._is_open = True
        self.finished.connect(self._closed)
        self.field = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=tr("Password"))
        self.field.setAccessibleName(tr("Password"))
        self.problem = label(role="warning")
        self.problem.hide()
        parts = (
            label(tr("“{name}” needs a password", name=name), "strong"),
            label(_KEPT, "muted"),
            4,
            self.field,
            self.problem,
        )
        self.fill(*parts, verb=tr("Unlock"), otherwise=tr("Not now"))

    def confirm(self) -> None:
        if password := self.field.text():
            self.go.setEnabled(False)
            self._worker.run(lambda: self._unlock(password), self._unlocked, self._failed)

    def _closed(self) -> None:
        self._is_open = False

    def _unlocked(self, _: object) -> None:
        if self._is_open:
            self.accept()

    def _failed(self, error: Exception) -> None:
        if not self._is_open:
            return
        self.problem.setText(explain(error))
        self.problem.show()
        self.go.setEnabled(True)
        self.field.selectAll()
        self.fit()
