"""List the documents to choose from when @ is typed in the question."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QModelIndex, QStringListModel, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCompleter, QTextEdit

from citelight.domain.files import File
from citelight.domain.filtering import has_words
from citelight.system.paths import printable
from citelight.system.translation import tr

_TYPED = re.compile(r"(?<!\S)@([^@\u2029]{0,60})$")
_MOST = 50


class Mentions(QCompleter):
    def __init__(self, field: QTextEdit, files: Callable[[], Sequence[File]], picked: Callable[[File], object]) -> None:
        super().__init__(field)
        self._field, self._files, self._picked = field, files, picked
        self._listed: list[File] = []
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setWidget(field)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        popup = self.popup()
        assert popup
        self.list = popup
        popup.setProperty("role", "popup")
        popup.setAccessibleName(tr("Documents"))
        popup.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        popup.style().polish(popup)
        popup.clicked.connect(self.pick)

    def follow(self) -> None:
        typed = _TYPED.search(self._before().selectedText())
        matching = (file for file in self._files() if typed and file.document and has_words(file.name, typed[1]))
        self._listed = list(islice(matching, _MOST)) if typed else []
        names = [file.name for file in self._listed]
        self._names.setStringList(
            [printable(Path(f.path.parent.name, f.name)) if names.count(f.name) > 1 else f.name for f in self._listed]
        )
        if self._listed:
            self.complete()
            self.list.setCurrentIndex(self.completionModel().index(0, 0))
        else:
            self.list.hide()

    def pick(self, index: QModelIndex) -> None:
        file, cursor = self._listed[max(index.row(), 0)], self._before()
        if typed := _TYPED.search(cursor.selectedText()):
            cursor.insertText(cursor.selectedText()[: typed.start()] + file.name + " ")
        self.list.hide()
        self._picked(file)

    def _before(self) -> QTextCursor:
        cursor = self._field.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor
