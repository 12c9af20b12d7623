"""The strip above the documents, with a filter for those with problems and the question about many pictures."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from citelight.domain.files import File
from citelight.system.translation import tr
from citelight.ui.widgets import button, column, frame, label, row, tool


class Problems(QFrame):
    retry_wanted = Signal(object)
    declined = Signal(int)
    """The user chose to leave this many pictures unread."""

    def __init__(self) -> None:
        super().__init__()
        self._troubled: list[File] = []
        self._held: list[File] = []
        self.only = tool("problem", "", lambda: None, named=True)
        self.only.setCheckable(True)
        self.only.setToolTip(tr("Show only the documents with problems"))
        self.retry = tool("retry", tr("Retry"), lambda: self.retry_wanted.emit(self._troubled), named=True)
        self.retry.setToolTip(tr("Try to read them all again"))
        self._filter = frame(row(self.only, None, self.retry, margins=(4, 0, 0, 0)))
        self._question = label(role="small")
        self.read_pictures = button(tr("Read them"), lambda: self.retry_wanted.emit(self._held), "compact")
        self.not_now = button(tr("Not now"), lambda: self.declined.emit(len(self._held)), "compact")
        choices = row(self.read_pictures, self.not_now, None, spacing=6)
        self._pictures = frame(column(self._question, choices, margins=(10, 8, 10, 10)), "card")
        self.setLayout(column(self._pictures, self._filter, spacing=4))
        self.show_files((), 0)

    def show_files(self, problems: Sequence[File], declined: int) -> None:
        self._held = [file for file in problems if file.is_held and not file.absence]
        self._troubled = [file for file in problems if not file.is_held]
        self._question.setText(
            tr("Look for text in {count:,} pictures? If they are photos, there is no need.", count=len(self._held))
        )
        self._pictures.setVisible(len(self._held) > declined)
        self.only.setText(tr("{count:,} not read in full", count=len(problems)))
        self.only.setAccessibleName(tr("Show only problems"))
        if not problems:
            self.only.setChecked(False)
        self.retry.setVisible(self.only.isChecked() and bool(self._troubled))
        self._filter.setVisible(bool(problems))
        self.setVisible(bool(problems))
