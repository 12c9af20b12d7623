"""Put a calculation together from lists, or correct how a question was read. It needs no chat model."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal, InvalidOperation

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from citelight.app.tables import ColumnOutline, TableOutline
from citelight.domain.query import Field, Number, Operation, Operator, Query, Select, Term, Text
from citelight.domain.request import Calculate
from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog, form
from citelight.ui.widgets import button, column, frame, label, row, tool

_OPERATIONS: dict[Operator | None, str] = {
    "sum": tr("Sum"),
    "count": tr("Number of rows"),
    "average": tr("Average"),
    "median": tr("Median"),
    "smallest": tr("Lowest"),
    "largest": tr("Highest"),
    "count distinct": tr("Number of different values"),
    None: tr("List the rows"),
}
_TESTS: dict[str, dict[Operator, str]] = {
    "text": {"=": tr("is"), "!=": tr("is not"), "contains": tr("contains")},
    "number": {"=": "=", "!=": "≠", ">": ">", ">=": "≥", "<": "<", "<=": "≤"},
    "day": {"=": tr("on"), ">=": tr("from"), "<=": tr("up to"), ">": tr("after"), "<": tr("before")},
}
_MOST_CONDITIONS = 6


def _fill(box: QComboBox, items: Sequence[tuple[str, object]]) -> None:
    """Replace a list's items, and keep the chosen one if it is still there."""
    chosen = box.currentText()
    box.clear()
    for text, value in items:
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findText(chosen), 0))


def _choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == value), 0))


class Condition(QFrame):
    changed = Signal()
    removed = Signal()

    def __init__(self, columns: Sequence[ColumnOutline]) -> None:
        super().__init__()
        self.column, self.test, self.value = QComboBox(), QComboBox(), QComboBox(editable=True)
        for box, name in ((self.column, tr("Column")), (self.test, tr("Test")), (self.value, tr("Value"))):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.column.currentIndexChanged.connect(self._list_tests)
        self.value.currentTextChanged.connect(self.changed)
        _fill(self.column, [(own.name, own) for own in columns])
        layout = row(self.column, self.test, self.value, tool("close", tr("Remove"), self.removed.emit), spacing=6)
        for box, share in ((self.column, 3), (self.test, 2), (self.value, 3)):
            layout.setStretchFactor(box, share)
        self.setLayout(layout)

    def show_test(self, operator: Operator, name: str, value: Number | Text) -> None:
        self.column.setCurrentText(name)
        _choose(self.test, operator)
        is_number = isinstance(value, Number)
        self.value.setCurrentText(str(value.value).replace(".", self.locale().decimalPoint() if is_number else "."))

    def term(self) -> Term | None:
        """Return None while the value is none of its column's kind."""
        own, typed = self.column.currentData(), self.value.currentText().strip()
        try:
            value: Number | Text = Text(date.fromisoformat(typed).isoformat() if own.kind == "day" else typed)
            if own.kind == "number":
                number, is_valid = self.locale().toDouble(typed)
                value = Number(Decimal(repr(number) if is_valid else ""))
        except (ValueError, InvalidOperation):
            return None
        return Operation(self.test.currentData(), (Field(own.name), value)) if typed else None

    def _list_tests(self) -> None:
        own = self.column.currentData()
        _fill(self.test, [(text, operator) for operator, text in _TESTS[own.kind].items()])
        _fill(self.value, [(value, None) for value in own.values])


class CalculationDialog(Dialog):
    def __init__(self, parent: QWidget, tables: Sequence[TableOutline], query: Query | None = None) -> None:
        super().__init__(parent, tr("Calculate in a table"), 540)
        self.table, self.operation, self.column, self.groups, self.joining = (QComboBox() for _ in range(5))
        self.conditions: list[Condition] = []
        self._rows = column(spacing=6)
        self.add = button(tr("Add a condition"), self.add_condition, "link")
        self.hint = label(tr("Write a number in figures, and a date as 2025-03-31."), "small")
        _fill(self.operation, [(text, operator) for operator, text in _OPERATIONS.items()])
        _fill(self.joining, [(tr("Those that meet all of these"), "and"), (tr("Those that meet any of these"), "or")])
        _fill(self.table, [(table.id.name, table) for table in tables])
        rows = {
            tr("Table"): self.table,
            tr("Work out"): self.operation,
            tr("Of"): self.column,
            tr("For each"): self.groups,
            tr("Rows"): self.joining,
        }
        self.fill(form(rows), frame(self._rows), row(self.add, None), self.hint, verb=tr("Calculate"))
        self.table.setCurrentIndex(next((i for i, t in enumerate(tables) if query and t.id == query.table), 0))
        self.table.currentIndexChanged.connect(self._table_chosen)
        self.operation.currentIndexChanged.connect(self._list_columns)
        self._table_chosen()
        if query:
            self._show(query.select)

    def add_condition(self) -> Condition:
        self.conditions.append(condition := Condition(self.table.currentData().columns))
        condition.changed.connect(self._update)
        condition.removed.connect(lambda: self._remove(condition))
        self._rows.addWidget(condition)
        condition.show()
        self._update()
        return condition

    def request(self) -> Calculate:
        table, operator = self.table.currentData(), self.operation.currentData()
        tests = tuple(filter(None, (condition.term() for condition in self.conditions)))
        where = Operation(self.joining.currentData(), tests) if len(tests) > 1 else next(iter(tests), None)
        groups = tuple(filter(None, [self.groups.currentData()])) if operator else ()
        operands = (Field(self.column.currentText()),) if self.column.isEnabled() else ()
        terms = (*groups, Operation(operator, operands)) if operator else ()
        return Calculate(table.query(Select(terms, where, groups)))

    def question(self) -> str:
        """Return the request in words, for the chat to show."""
        text: str = self.table.currentData().described(self.request().query.select)
        return text

    def _show(self, select: Select) -> None:
        """Fill in as much of a query as these lists can hold."""
        result = select.terms[-1] if select.terms and not select.limit else select.order_by
        match result:
            case Operation(operator, operands) if operator in _OPERATIONS:
                _choose(self.operation, operator)
                self.column.setCurrentText(operands[0].name if operands and isinstance(operands[0], Field) else "")
            case _:
                _choose(self.operation, None)
        _choose(self.groups, next(iter(select.group_by), None))
        is_any = isinstance(select.where, Operation) and select.where.operator == "or"
        _choose(self.joining, "or" if is_any else "and")
        self._show_tests(select.where, "or" if is_any else "and")

    def _show_tests(self, test: Term | None, joining: Operator) -> None:
        match test:
            case Operation(operator, operands) if operator == joining:
                for operand in operands:
                    self._show_tests(operand, joining)
            case Operation("between", (own, low, high)) if joining == "and":
                self._show_tests(Operation("and", (Operation(">=", (own, low)), Operation("<=", (own, high)))), joining)
            case Operation(operator, (Field(name), Number() | Text() as value)):
                self.add_condition().show_test(operator, name, value)

    def _table_chosen(self) -> None:
        for condition in list(self.conditions):
            self._remove(condition)
        groups: list[tuple[str, Term | None]] = [(tr("All rows together"), None)]
        for own in self.table.currentData().columns:
            month = Operation("calendar month", (Field(own.name),))
            is_day = own.kind == "day"
            groups.append((tr("Month of {name}", name=own.name), month) if is_day else (own.name, Field(own.name)))
        _fill(self.groups, groups)
        self._list_columns()

    def _list_columns(self) -> None:
        operator = self.operation.currentData()
        kinds = {"count distinct": _TESTS.keys(), "smallest": {"number", "day"}, "largest": {"number", "day"}}
        fitting = [own for own in self.table.currentData().columns if own.kind in kinds.get(operator, {"number"})]
        _fill(self.column, [(own.name, None) for own in reversed(fitting)])  # an amount tends to come last
        self.column.setEnabled(operator not in ("count", None))
        self.groups.setEnabled(operator is not None)
        self._update()

    def _remove(self, condition: Condition) -> None:
        self.conditions.remove(condition)
        condition.hide()
        condition.deleteLater()
        self._update()

    def _update(self) -> None:
        is_whole = all(condition.term() for condition in self.conditions)
        self.go.setEnabled(is_whole and (self.column.count() > 0 or not self.column.isEnabled()))
        self.hint.setVisible(not is_whole)
        self.joining.setEnabled(len(self.conditions) > 1)
        self.add.setEnabled(len(self.conditions) < _MOST_CONDITIONS)
        self._rows.activate()
        self.fit()
