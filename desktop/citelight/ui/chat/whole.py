"""The commands that ask about whole documents, and save their tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from citelight.domain.answer import Table
from citelight.domain.query import Query
from citelight.domain.question import LONGEST_QUESTION, Scope
from citelight.domain.request import Compare, ListDocuments, Summarise
from citelight.system.paths import printable
from citelight.system.translation import tr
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
        from citelight.ui.chat.each_dialog import EachDialog

        dialog = EachDialog(self._window, self._chat.scope.described(), self._chat.composer.field.toPlainText())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.questions.toPlainText().strip(), "each"))
        dialog.open()

    def check_text(self) -> None:
        from citelight.ui.chat.checking import CheckDialog

        dialog = CheckDialog(self._window, self._chat.scope.described())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.title(), dialog.request()))
        dialog.open()

    def calculate(self, query: Query | None = None) -> None:
        """Given a query, the dialog opens with it, to be corrected."""
        from citelight.app.tables import TableOutline, tables_in
        from citelight.ui.chat.calculation_dialog import CalculationDialog

        def offer(tables: list[TableOutline]) -> None:
            if not tables:
                message(self._window, tr("There is no table here."), tr("Add an Excel, ODS or CSV file first.")).open()
                return
            dialog = CalculationDialog(self._window, tables, query)
            dialog.accepted.connect(lambda: self._chat.ask(dialog.question(), dialog.request(), scope))
            dialog.open()

        scope = self._chat.scope
        if query:
            used = (query.table.document, *([query.join.table.document] if query.join else []))
            scope = Scope(scope.collections, used if len(scope.collections) == 1 else ())
        self._window.library.run(lambda: tables_in(self._window.app.library, scope), offer)

    def compare(self) -> None:
        """Compare the documents that are selected, or else those under "Where to look"."""
        chosen = tuple(printable(file.location) for file in self._window.selected_files())
        scope = Scope(self._chat.scope.collections[:1], chosen) if chosen[1:] else self._chat.scope
        if len(scope.documents) < 2:
            how = tr("Select them in the list of documents, with Ctrl or ⌘ held down, and then choose Compare again.")
            message(self._window, tr("Which documents should be compared?"), how).open()
            return
        names = tr(" and ").join(Path(path).name for path in scope.documents)
        self._chat.ask(tr("Compare {documents}", documents=names)[:LONGEST_QUESTION], Compare(), scope)

    def export(self, table: Table) -> None:
        from citelight.app import table_export

        kinds = {tr("Excel workbook (*.xlsx)"): ".xlsx", tr("Text table (*.csv)"): ".csv"}
        if path := save_as(self._window, tr("Export the table"), tr("Answers"), kinds):
            self._window.library.run(
                lambda: table_export.save_table(self._window.app.library, table, path),
                lambda _: self._window.show_saved(path),
            )
