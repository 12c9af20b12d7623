"""The dialogs for a question to each document, and for a calculation."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from citelight.ui.dialog import Dialog, form
from citelight.ui.widgets import label


class EachDialog(Dialog):
    def __init__(self, parent: QWidget, documents: str, typed: str) -> None:
        super().__init__(parent, "Ask each document")
        self.questions = QPlainTextEdit(typed, placeholderText="Total amount\nDue date\nWho is the customer?")
        self.questions.setProperty("role", "field")
        self.questions.setAccessibleName("Questions, one to a line")
        self.questions.setTabChangesFocus(True)
        self.questions.setFixedHeight(120)
        self.fill(
            label("What do you want to know from each?", "strong"),
            label(f"Write one question to a line, and each becomes a column. Where to look: {documents}.", "muted"),
            self.questions,
            verb="Fill in the table",
        )


class CalculationDialog(Dialog):
    def __init__(self, parent: QWidget, tables: Mapping[str, Sequence[str]]) -> None:
        """Each table comes with its columns of figures."""
        super().__init__(parent, "Calculate in a sheet")
        self.table, self.operation, self.column = QComboBox(), QComboBox(), QComboBox()
        self.condition = QLineEdit(placeholderText="Optional, such as: North, in 2024, over 500")
        self.operation.addItems(["Sum", "Average", "Smallest", "Largest", "Count"])
        self.operation.currentTextChanged.connect(lambda name: self.column.setEnabled(name != "Count"))

        def list_columns(name: str) -> None:
            self.column.clear()
            self.column.addItems(list(tables[name]))

        self.table.currentTextChanged.connect(list_columns)
        self.table.addItems(list(tables))
        rows = {
            "Sheet": self.table,
            "Work out": self.operation,
            "Column": self.column,
            "Only rows with": self.condition,
        }
        self.fill(form(rows), verb="Calculate")

    def question(self) -> str:
        operation, condition = self.operation.currentText(), self.condition.text().strip()
        what = "Count the rows" if operation == "Count" else f"{operation} of {self.column.currentText()}"
        return f"{what} in {self.table.currentText()}" + f", for {condition}" * bool(condition)
