"""The dialogs for a question to each document, and for a calculation."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from citelight.domain.request import Calculate
from citelight.translation import tr
from citelight.ui.dialog import Dialog, form
from citelight.ui.widgets import label


class EachDialog(Dialog):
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


class CalculationDialog(Dialog):
    def __init__(self, parent: QWidget, tables: Mapping[str, Sequence[str]]) -> None:
        """Each table comes with its columns of figures."""
        super().__init__(parent, tr("Calculate in a sheet"))
        self.table, self.operation, self.column = QComboBox(), QComboBox(), QComboBox()
        self.condition = QLineEdit(placeholderText=tr("Optional, such as: North, in 2024, over 500"))
        names = tr("Sum"), tr("Average"), tr("Smallest"), tr("Largest"), tr("Count")
        for name, operation in zip(names, ("sum", "average", "smallest", "largest", "count"), strict=True):
            self.operation.addItem(name, operation)
        self.operation.currentIndexChanged.connect(
            lambda: self.column.setEnabled(self.operation.currentData() != "count")
        )

        def list_columns(name: str) -> None:
            self.column.clear()
            self.column.addItems(list(tables[name]))

        self.table.currentTextChanged.connect(list_columns)
        self.table.addItems(list(tables))
        rows = {
            tr("Sheet"): self.table,
            tr("Work out"): self.operation,
            tr("Column"): self.column,
            tr("Only rows with"): self.condition,
        }
        self.fill(form(rows), verb=tr("Calculate"))

    def request(self) -> Calculate:
        operation, condition = self.operation.currentData(), self.condition.text().strip()
        return Calculate(self.table.currentText(), operation, self.column.currentText(), condition)

    def question(self) -> str:
        """Return the request in words, for the chat to show."""
        request = self.request()
        if request.operation == "count":
            text = tr("Count the rows in {table}", table=request.table)
        else:
            names = {"operation": self.operation.currentText(), "column": request.column, "table": request.table}
            text = tr("{operation} of {column} in {table}", **names)
        return tr("{text}, for {condition}", text=text, condition=request.condition) if request.condition else text
