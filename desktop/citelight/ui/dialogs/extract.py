"""The dialog for the questions that are put to each document."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.widgets import label


class ExtractDialog(Dialog):
    def __init__(self, parent: QWidget, documents: str, typed: str) -> None:
        super().__init__(parent, tr("Ask each document"))
        self.questions = QPlainTextEdit(typed, placeholderText=tr("Total amount\nDue date\nWho is the customer?"))
        self.questions.setProperty("role", "field")
        self.questions.setAccessibleName(tr("Questions, one to a line"))
        self.questions.setTabChangesFocus(True)
        self.questions.setFixedHeight(120)
        self.fill(
            label(tr("What do you want to know from each?"), "strong"),
            label(
                tr(
                    "Write one question to a line, and each becomes a column. Where to look: {documents}.",
                    documents=documents,
                ),
                "muted",
            ),
            self.questions,
            verb=tr("Fill in the table"),
        )
