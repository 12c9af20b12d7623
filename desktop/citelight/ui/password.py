"""Ask for a PDF's password."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from citelight.ui.widgets import button, column, label, row
from citelight.ui.worker import Worker, explain, only_if

_KEPT = (
    "Its text will be kept in your library, where it is not protected by this password. "
    "The password itself is never stored."
)


class PasswordDialog(QDialog):
    def __init__(self, parent: QWidget, name: str, worker: Worker, unlock: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Password")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._worker, self._unlock = worker, unlock
        self._is_open = True
        self.finished.connect(self._closed)
        self.field = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Password")
        self.field.setAccessibleName("Password")
        self.problem = label(role="warning")
        self.problem.hide()
        self._go = button("Unlock", self._try)
        self._go.setDefault(True)
        parts = (label(f"“{name}” needs a password", "strong"), label(_KEPT, "muted"), 4, self.field, self.problem, 8)
        self.setLayout(column(*parts, row(None, button("Not now", self.reject), self._go), margins=(20, 18, 20, 16)))
        self._fit()

    def _fit(self) -> None:
        self.ensurePolished()
        self.setFixedSize(420, self.heightForWidth(420))

    def _closed(self) -> None:
        self._is_open = False

    def _try(self) -> None:
        if password := self.field.text():
            self._go.setEnabled(False)
            self._worker.run(
                lambda: self._unlock(password), only_if(lambda: self._is_open, lambda _: self.accept()), self._failed
            )

    def _failed(self, error: Exception) -> None:
        if self._is_open:
            self.problem.setText(explain(error))
            self.problem.show()
            self._go.setEnabled(True)
            self.field.selectAll()
            self._fit()
