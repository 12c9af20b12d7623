"""Make requests without words, such as to summarise, compare or calculate, and export the tables that result."""

from dataclasses import replace
from pathlib import Path

from citelight.domain.answer import Table
from citelight.domain.query import Query
from citelight.domain.question import LONGEST_QUESTION, Scope
from citelight.domain.request import Compare, ListDocuments, Summarise
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.actions.context import Context
from citelight.ui.dialogs.standard import message, save_as


class RequestActions:
    def __init__(self, context: Context) -> None:
        self._context, self._app, self._parent = context, context.app, context.parent
        self._chat = context.chat

    def choose_scope(self) -> None:
        from citelight.ui.dialogs.scope import ScopeDialog

        sidebar = self._context.sidebar
        dialog = ScopeDialog(self._parent, self._chat.scope, sidebar.files, sidebar.collections.items)
        dialog.accepted.connect(lambda: self._chat.set_scope(dialog.scope()))
        dialog.open()

    def limit_to_selection(self) -> None:
        self._chat.set_scope(replace(self._chat.scope, documents=self._selected_paths()))
        self._chat.attention_wanted.emit()

    def summarise(self, *, is_thorough: bool = False, scope: Scope | None = None) -> None:
        scope = scope or self._chat.scope
        what = scope.described() if scope.documents else tr("all documents")
        text = tr("Summarise {what} thoroughly", what=what) if is_thorough else tr("Summarise {what}", what=what)
        self._chat.ask(text, Summarise(is_thorough=is_thorough), scope)

    def summarise_selection(self) -> None:
        if chosen := self._selected_paths():
            self.summarise(scope=Scope(self._chat.scope.collections[:1], chosen))

    def list_documents(self) -> None:
        self._chat.ask(tr("Which documents are there?"), ListDocuments())

    def ask_each(self) -> None:
        from citelight.ui.dialogs.extract import ExtractDialog

        dialog = ExtractDialog(self._parent, self._chat.scope.described(), self._chat.composer.field.toPlainText())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.questions.toPlainText().strip(), "each"))
        dialog.open()

    def check_text(self) -> None:
        from citelight.ui.dialogs.check_text import CheckDialog

        dialog = CheckDialog(self._parent, self._chat.scope.described())
        dialog.accepted.connect(lambda: self._chat.ask(dialog.title(), dialog.request()))
        dialog.open()

    def calculate(self, query: Query | None = None) -> None:
        """Open the dialog for a calculation. Given a query, it shows that one, to be corrected."""
        from citelight.app.tables import TableOutline
        from citelight.ui.dialogs.calculation import CalculationDialog

        def offer(tables: list[TableOutline]) -> None:
            if not tables:
                message(self._parent, tr("There is no table here."), tr("Add an Excel, ODS or CSV file first.")).open()
                return
            dialog = CalculationDialog(self._parent, tables, query)
            dialog.accepted.connect(lambda: self._chat.ask(dialog.question(), dialog.request(), scope))
            dialog.open()

        scope = self._chat.scope
        if query:
            used = (query.table.document, *([query.join.table.document] if query.join else []))
            scope = Scope(scope.collections, used if len(scope.collections) == 1 else ())
        self._context.worker.run(lambda: self._app.tables_in(scope), offer)

    def compare(self) -> None:
        """Compare the documents that are selected, or else those under "Where to look"."""
        chosen = self._selected_paths()
        scope = Scope(self._chat.scope.collections[:1], chosen) if len(chosen) > 1 else self._chat.scope
        if len(scope.documents) < 2:
            how = tr("Select them in the list of documents, with Ctrl or ⌘ held down, and then choose Compare again.")
            message(self._parent, tr("Which documents should be compared?"), how).open()
            return
        names = tr(" and ").join(Path(path).name for path in scope.documents)
        self._chat.ask(tr("Compare {documents}", documents=names)[:LONGEST_QUESTION], Compare(), scope)

    def export(self, table: Table) -> None:
        kinds = {tr("Excel workbook (*.xlsx)"): ".xlsx", tr("Text table (*.csv)"): ".csv"}
        if path := save_as(self._parent, tr("Export the table"), tr("Answers"), kinds):
            self._context.worker.run(
                lambda: self._app.export_table(table, path),
                lambda _: self._context.show_saved(path),
            )

    def _selected_paths(self) -> tuple[str, ...]:
        return tuple(printable(file.location) for file in self._context.selected_files())
