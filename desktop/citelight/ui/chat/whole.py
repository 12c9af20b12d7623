"""The commands that ask about whole documents, and save their tables."""

from typing import TYPE_CHECKING

from citelight.answering.answer import Table
from citelight.domain.request import ListDocuments, Summarise
from citelight.folders import printable
from citelight.search.question import Scope
from citelight.translation import tr
from citelight.ui.prompts import message, save_as

if TYPE_CHECKING:
    from citelight.ui.window import Window


class Whole:
    def __init__(self, window: "Window") -> None:
        self._window, self._chat = window, window.chat

    def summarise(self, *, is_thorough: bool = False, scope: Scope | None = None) -> None:
        scope = scope or self._chat.scope
        what = scope.described() if scope.documents else tr("all documents")
        text = tr("Summarise {what} thoroughly", what=what) if is_thorough else tr("Summarise {what}", what=what)
        self._chat.ask(text, Summarise(is_thorough=is_thorough), scope)

    def summarise_selection(self) -> None:
        if chosen := tuple(printable(file.location) for file in self._window.selected_files()):
            self.summarise(scope=Scope(self._chat.scope.collections[:1], chosen))

    def list_documents(self) -> None:
        self._chat.ask(tr("Which documents are there?"), ListDocuments())

    def ask_each(self) -> None:
        from citelight.ui.chat.surveys import EachDialog

        dialog = EachDialog(self._window, self._chat.scope.described(), self._chat.composer.field.toPlainText())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.questions.toPlainText().strip(), "each"))
        dialog.open()

    def check_text(self) -> None:
        from citelight.ui.chat.checking import CheckDialog

        dialog = CheckDialog(self._window, self._chat.scope.described())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.title(), dialog.request()))
        dialog.open()

    def calculate(self) -> None:
        from citelight.ui.chat.surveys import CalculationDialog

        def offer(tables: dict[str, list[str]]) -> None:
            if not tables:
                message(self._window, tr("There is no sheet here."), tr("Add an Excel, ODS or CSV file first.")).open()
                return
            dialog = CalculationDialog(self._window, tables)
            dialog.accepted.connect(lambda: self._chat.ask(dialog.question(), dialog.request()))
            dialog.open()

        scope = self._chat.scope
        self._window.library.run(lambda: self._window.app.tables_in(scope), offer)

    def export(self, table: Table) -> None:
        from citelight.api import exporting

        kinds = {tr("Excel workbook (*.xlsx)"): ".xlsx", tr("Text table (*.csv)"): ".csv"}
        if path := save_as(self._window, tr("Export the table"), tr("Answers"), kinds):
            self._window.library.run(
                lambda: exporting.save_table(self._window.app.library, table, path),
                lambda _: self._window.show_saved(path),
            )
