"""The page of an empty chat, which says what to do next and offers questions to start with."""

import functools
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from citelight.app.suggestions import Suggestion
from citelight.domain.library import Collection
from citelight.system.translation import tr
from citelight.ui.widgets import ElidedButton, ElidedLabel, Picture, button, clear, column, label, row


class EmptyState(QFrame):
    suggested = Signal(object)
    add_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.suggestions: list[ElidedButton] = []
        self._offered: Sequence[Suggestion] = ()
        self.picture = Picture("citelight", 44)
        self._title, self._text = ElidedLabel(role="display"), label(role="muted")
        self.add = button(tr("Add documents…"), self.add_wanted.emit, "primary")
        self._questions = column()
        self.setLayout(column(self.picture, self._title, self._text, 6, row(self.add, None), self._questions))

    def show_collection(self, collection: Collection) -> None:
        if collection.files:
            self._title.setText(tr("Ask about {name}", name=collection.name))
            self._text.setText(tr("Every sentence of an answer links to its source. Type @ to ask about one document."))
        else:
            self._title.setText(tr("Add documents to {name}", name=collection.name))
            self._text.setText(
                tr("Drop documents, scans, spreadsheets or mail, or whole folders, anywhere on this window.")
            )
        self.add.setVisible(not collection.files)

    def offer(self, suggestions: Sequence[Suggestion]) -> None:
        if suggestions != self._offered:
            self._offered = suggestions
            clear(self._questions)
            self.suggestions = [
                ElidedButton(s.question, functools.partial(self.suggested.emit, s)) for s in suggestions
            ]
            for suggestion in self.suggestions:
                self._questions.addWidget(suggestion)
