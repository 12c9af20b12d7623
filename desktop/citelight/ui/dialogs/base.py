"""The shape that all of Citelight's own small dialogs have."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLayout, QWidget

from citelight.system.translation import tr
from citelight.ui.widgets import Part, button, column, label, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int = 460) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._width = width
        self.go = button("", self.confirm)
        self.go.setDefault(True)

    def fill(self, *parts: Part, verb: str, otherwise: str = tr("Cancel"), aside: Part = 0) -> None:
        self.go.setText(verb)
        cancel = [button(otherwise, self.reject)] if otherwise else []
        self.setLayout(column(*parts, 8, row(aside, None, *cancel, self.go), margins=(20, 18, 20, 16)))
        self.fit()

    def fit(self) -> None:
        """Size the dialog to its contents. Left alone, it is as tall as its wrapping text would be when narrow."""
        self.ensurePolished()
        if layout := self.layout():
            layout.activate()
        width = self._width * max(self.fontMetrics().height(), 17) // 17
        self.setFixedSize(width, max(self.heightForWidth(width), 0) or self.sizeHint().height())

    def confirm(self) -> None:
        self.accept()

    def closing(self, command: Callable[[], object]) -> Callable[[], None]:
        """Return a function that closes the dialog and then runs a command, for a button that leads elsewhere."""

        def run() -> None:
            self.accept()
            command()

        return run


class ChoiceDialog(Dialog):
    def __init__(
        self, parent: QWidget, question: str, names: Sequence[str], verb: str, chosen: Callable[[int], object]
    ) -> None:
        super().__init__(parent, "Citelight", 400)
        self.choice = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.setAccessibleName(question)
        self.choice.addItems(list(names))
        self.accepted.connect(lambda: chosen(self.choice.currentIndex()))
        self.fill(label(question, "strong"), self.choice, verb=verb)


def form(rows: Mapping[str, QWidget]) -> QLayout:
    layout = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows.items():
        field.setAccessibleName(name)
        if isinstance(field, QComboBox):  # a long name must not widen the dialog
            field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        title = label(name, "muted", wrap=False)
        title.setMinimumHeight(field.sizeHint().height())
        layout.addRow(title, field)
    return layout
