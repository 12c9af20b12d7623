"""The dialog that takes a text to be checked against the documents."""

import textwrap

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from citelight.domain.request import LONGEST_CHECKED, Check
from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.widgets import label


class CheckDialog(Dialog):
    def __init__(self, parent: QWidget, documents: str) -> None:
        super().__init__(parent, tr("Check a text"), 560)
        self.text = QPlainTextEdit(placeholderText=tr("Paste a draft, or another assistant's answer"))
        self.text.setProperty("role", "field")
        self.text.setAccessibleName(tr("Text to check"))
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(220)
        self.text.textChanged.connect(self._typed)
        self.too_long = label(tr("Check up to {most:,} characters at a time.", most=LONGEST_CHECKED), "warning")
        explanation = tr("Each sentence is borne out, contradicted or not found. Where to look: {documents}.")
        self.fill(
            label(tr("Which text should be checked against your documents?"), "strong"),
            label(explanation.format(documents=documents), "muted"),
            self.text,
            self.too_long,
            verb=tr("Check"),
        )
        self._typed()

    def request(self) -> Check:
        return Check(self.text.toPlainText().strip())

    def title(self) -> str:
        """Return the request in words, for the chat to show."""
        text = " ".join(self.request().text.split())
        return tr("Check “{start}”", start=textwrap.wrap(text, 50)[0] + "…" if len(text) > 50 else text)

    def _typed(self) -> None:
        length = len(self.request().text)
        self.go.setEnabled(0 < length <= LONGEST_CHECKED)
        self.too_long.setVisible(length > LONGEST_CHECKED)
        self.fit()
