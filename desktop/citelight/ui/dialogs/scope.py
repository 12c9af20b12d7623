"""Choose which documents a question may be answered from."""

from collections.abc import Sequence
from datetime import date
from typing import cast

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QDialog, QLineEdit, QWidget

from citelight.domain.files import File
from citelight.domain.library import Collection
from citelight.domain.question import Scope
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.dialogs.check_list import CheckList
from citelight.ui.widgets import Part, button, column, label, row


class ScopeDialog(QDialog):
    def __init__(self, parent: QWidget, scope: Scope, files: Sequence[File], collections: Sequence[Collection]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Where to look"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._home = scope.collections[0]
        chosen = set(scope.documents)
        self._files = [file for file in files if file.document or (chosen and printable(file.location) in chosen)]
        self._others = [collection for collection in collections if collection.id != self._home]
        ticked = (i for i, file in enumerate(self._files if chosen else ()) if printable(file.location) in chosen)
        self.documents = CheckList(tr("Documents"), [file.name for file in self._files], ticked)
        ticked = (i for i, collection in enumerate(self._others) if collection.id in scope.collections)
        self.collections = CheckList(tr("Other collections"), [collection.name for collection in self._others], ticked)
        self.collections.setMaximumHeight(90)
        find = QLineEdit(placeholderText=tr("Find a document"))
        find.textChanged.connect(self.documents.narrow)
        self.kind = QComboBox()
        self.kind.setAccessibleName(tr("File type"))
        self.kind.addItem(tr("Any type"))
        for kind in sorted({*scope.types, *(file.name.rpartition(".")[2].lower() for file in self._files)}):
            self.kind.addItem(kind.upper(), kind)
        self.kind.setCurrentIndex(self.kind.findData(scope.types[0]) if scope.types else 0)
        today = date.today()
        self.dated = QCheckBox(tr("Changed from"))
        self.first, self.last = (
            QDateEdit(QDate(day.year, day.month, day.day))
            for day in (scope.changed_from or today.replace(month=1, day=1), scope.changed_to or today)
        )
        for field in (self.first, self.last):
            field.setDisplayFormat(tr("d MMM yyyy"))
            field.setCalendarPopup(True)
            field.setEnabled(False)
            self.dated.toggled.connect(field.setEnabled)
        self.dated.setChecked(scope.changed_from is not None)
        others: list[Part] = [8, label(tr("Also look in"), "strong"), self.collections] if self._others else []
        self.apply = button(tr("Apply"), self.accept)
        self.apply.setDefault(True)
        self.setLayout(
            column(
                *(label(tr("Only these documents"), "strong"), label(tr("Tick none to look in all of them."), "muted")),
                *(
                    find,
                    self.documents,
                    self.kind,
                    row(self.dated, self.first, label(tr("to"), wrap=False), self.last, None),
                ),
                *others,
                8,
                row(button(tr("Reset"), self._reset), None, button(tr("Cancel"), self.reject), self.apply),
                margins=(20, 18, 20, 16),
            )
        )
        self.resize(480, 520)

    def scope(self) -> Scope:
        days = sorted(cast(date, field.date().toPython()) for field in (self.first, self.last))
        return Scope(
            collections=(self._home, *(self._others[i].id for i in sorted(self.collections.ticked))),
            documents=tuple(printable(self._files[i].location) for i in sorted(self.documents.ticked)),
            types=(self.kind.currentData(),) if self.kind.currentIndex() else (),
            changed_from=days[0] if self.dated.isChecked() else None,
            changed_to=days[1] if self.dated.isChecked() else None,
        )

    def _reset(self) -> None:
        for ticks in (self.documents, self.collections):
            ticks.ticked.clear()
        self.kind.setCurrentIndex(0)
        self.dated.setChecked(False)
        self.accept()
