"""Choose which documents a question may be answered from."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from citelight.folders import printable
from citelight.library.collections import Collection
from citelight.library.files import File
from citelight.search.question import Scope
from citelight.ui.widgets import Part, button, column, label, row


class _Ticks(QListWidget):
    def __init__(self, name: str, entries: Iterable[tuple[str, bool]]) -> None:
        super().__init__()
        self.setProperty("role", "field")
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for text, ticked in entries:
            QListWidgetItem(text, self).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def ticked(self) -> list[int]:
        return [i for i in range(self.count()) if self.item(i).checkState() == Qt.CheckState.Checked]

    def narrow(self, text: str) -> None:
        for item in map(self.item, range(self.count())):
            item.setHidden(text.casefold() not in item.text().casefold())


class ScopeDialog(QDialog):
    def __init__(self, parent: QWidget, scope: Scope, files: Sequence[File], collections: Sequence[Collection]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Where to look")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._home = scope.collections[0]
        self._files = [file for file in files if file.document or printable(file.path) in scope.documents]
        self._others = [collection for collection in collections if collection.id != self._home]
        chosen = set(scope.documents)
        self.documents = _Ticks(
            "Documents", ((printable(f.path.name), printable(f.path) in chosen) for f in self._files)
        )
        self.collections = _Ticks("Other collections", ((c.name, c.id in scope.collections) for c in self._others))
        self.collections.setMaximumHeight(90)
        find = QLineEdit(placeholderText="Find a document")
        find.textChanged.connect(self.documents.narrow)
        self.kind = QComboBox()
        self.kind.setAccessibleName("File type")
        self.kind.addItem("Any type")
        for kind in sorted({*scope.types, *(file.path.suffix.lower()[1:] for file in self._files)}):
            self.kind.addItem(kind.upper(), kind)
        self.kind.setCurrentIndex(self.kind.findData(scope.types[0]) if scope.types else 0)
        today = date.today()
        self.dated = QCheckBox("Changed from")
        self.first, self.last = (
            QDateEdit(QDate(day.year, day.month, day.day))
            for day in (scope.changed_from or today.replace(month=1, day=1), scope.changed_to or today)
        )
        for field in (self.first, self.last):
            field.setDisplayFormat("d MMM yyyy")
            field.setCalendarPopup(True)
            field.setEnabled(False)
            self.dated.toggled.connect(field.setEnabled)
        self.dated.setChecked(scope.changed_from is not None)
        others: list[Part] = [8, label("Also look in", "strong"), self.collections] if self._others else []
        self.apply = button("Apply", self.accept)
        self.apply.setDefault(True)
        self.setLayout(
            column(
                *(label("Only these documents", "strong"), label("Tick none to look in all of them.", "muted")),
                *(
                    find,
                    self.documents,
                    self.kind,
                    row(self.dated, self.first, label("to", wrap=False), self.last, None),
                ),
                *others,
                8,
                row(button("Reset", self._reset), None, button("Cancel", self.reject), self.apply),
                margins=(20, 18, 20, 16),
            )
        )
        self.resize(480, 520)

    def scope(self) -> Scope:
        days = sorted(cast(date, field.date().toPython()) for field in (self.first, self.last))
        return Scope(
            collections=(self._home, *(self._others[i].id for i in self.collections.ticked())),
            documents=tuple(printable(self._files[i].path) for i in self.documents.ticked()),
            types=(self.kind.currentData(),) if self.kind.currentIndex() else (),
            changed_from=days[0] if self.dated.isChecked() else None,
            changed_to=days[1] if self.dated.isChecked() else None,
        )

    def _reset(self) -> None:
        for ticks in (self.documents, self.collections):
            for i in ticks.ticked():
                ticks.item(i).setCheckState(Qt.CheckState.Unchecked)
        self.kind.setCurrentIndex(0)
        self.dated.setChecked(False)
        self.accept()
