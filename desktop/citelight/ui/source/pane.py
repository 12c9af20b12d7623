"""The source pane: a document at a citation, with ways to move about in it."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget

from citelight.app.facade import Citelight
from citelight.app.viewer import GridPlace, PagePlace, Place, TextPlace
from citelight.domain.answer import Quote
from citelight.domain.blocks import Span
from citelight.domain.documents import Source
from citelight.domain.files import File
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.desktop_services import open_with_its_program
from citelight.ui.source.find_bar import FindBar
from citelight.ui.source.page_selector import PageSelector
from citelight.ui.source.page_view import PageView
from citelight.ui.source.selection_bar import SelectionBar
from citelight.ui.source.text_view import TextView
from citelight.ui.widgets import ElidedLabel, button, column, frame, label, row, tip, tool
from citelight.ui.worker import Worker, explain, only_if

if TYPE_CHECKING:
    from citelight.ui.source.grid_view import GridView

_ZOOM_STEP = 1.25


class SourcePane(QFrame):
    moved = Signal(object)
    """The pane now shows this quote, or None."""
    retry_wanted = Signal(object)
    password_wanted = Signal(object)
    asked_about = Signal(int, str, str)
    """It carries a collection, a document's path, and words of that document."""

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setMinimumWidth(380)
        self.quote: Quote | None = None
        viewer = app.viewer
        self._viewer, self._contents = viewer, app.contents
        self._worker = Worker(self)
        self._quotes: list[Quote] = []
        self._file: File | None = None
        self.path = Path()
        self._request = 0
        self.is_loading = False
        self.selected = SelectionBar(self._worker, lambda: self.quote.text if self.quote else "")
        self.selected.asked_about.connect(self._ask_about)
        self.pages = PageView(self._worker, viewer.picture)
        self.pages.page_changed.connect(self._show_position)
        self.pages.failed.connect(self._show_failure)
        self.pages.selection_changed.connect(lambda: self.selected.offer(self.pages.selection.text))
        self.pages.installEventFilter(self.selected)
        PageSelector(self.pages, self._worker, viewer.select)
        self.text = TextView()
        self.text.more_wanted.connect(self._show_more)
        self.text.selectionChanged.connect(
            lambda: self.selected.offer(self.text.textCursor().selection().toPlainText())
        )
        self.text.verticalScrollBar().valueChanged.connect(self._show_position)
        self._source: Source | None = None
        self.finder = FindBar(self._worker, lambda typed: viewer.find(self._source, typed) if self._source else [])
        self.finder.found.connect(self._show_match)
        self.finder.hide()
        self.problem = label(role="warning")
        self.retry = button(tr("Retry"), lambda: self.retry_wanted.emit([self._file]))
        self.unlock = button(tr("Enter password…"), lambda: self.password_wanted.emit(self.path))
        self._notice = frame(column(self.problem, row(self.unlock, self.retry, None), margins=(16, 12, 16, 12)))
        self._notice.hide()
        self.saved_quote = label(selectable=True)
        self._fallback = frame(column(self.saved_quote, None, margins=(20, 6, 20, 24)))
        self._views = QStackedWidget()
        for view in (self._fallback, self.pages, self.text):
            self._views.addWidget(view)
        self._views.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        parts = self._header(), self.finder, self._notice, self._views, self.selected, self._footer()
        self.setLayout(column(*parts, spacing=0))

    @functools.cached_property
    def grid(self) -> "GridView":
        from citelight.ui.source.grid_view import GridView

        view = GridView(self._worker, self._viewer.rows)
        self._views.addWidget(view)
        view.selection_changed.connect(lambda: self.selected.offer(view.selection()))
        view.table.installEventFilter(self.selected)
        return view

    def _header(self) -> QFrame:
        self.title = ElidedLabel(role="strong")
        self.previous_citation = tool("left", tr("Previous citation"), lambda: self.step(-1))
        self.next_citation = tool("right", tr("Next citation"), lambda: self.step(1))
        self._count = label(role="small", wrap=False)
        self._stepper = frame(row(self.previous_citation, self._count, self.next_citation, spacing=2))
        close = tool("close", tr("Close the source"), self.dismiss)
        return frame(
            row(
                self.title,
                self._stepper,
                tool("search", tr("Find in this document"), self.find_words),
                close,
                spacing=4,
                margins=(16, 8, 8, 8),
            ),
            "header",
        )

    def _footer(self) -> QFrame:
        self.previous_page = tool("up", tr("Previous page"), lambda: self._go_to(self._position()[0] - 1))
        self.next_page = tool("down", tr("Next page"), lambda: self._go_to(self._position()[0] + 1))
        self.page = QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter, maxLength=6)
        self.page.setAccessibleName(tr("Page number"))
        self.page.setAcceptDrops(False)
        self.page.setFixedWidth(48)
        self.page.returnPressed.connect(self._page_typed)
        self._page_count = label(role="muted", wrap=False)
        self._paging = frame(row(self.previous_page, self.next_page, 4, self.page, 4, self._page_count, spacing=1))
        self.zoom_in = tool("zoom-in", tr("Zoom in"), lambda: self.zoom(_ZOOM_STEP))
        self.zoom_out = tool("zoom-out", tr("Zoom out"), lambda: self.zoom(1 / _ZOOM_STEP))
        self._zooming = frame(row(self.zoom_out, self.zoom_in, tool("fit", tr("Fit to width"), self.zoom), spacing=1))
        self.open_file = tool("open", tr("Open file"), self._open, named=True)
        return frame(row(self._paging, None, self._zooming, self.open_file, spacing=4, margins=(8, 6, 8, 6)), "footer")

    def show_quote(self, quote: Quote, among: list[Quote]) -> None:
        self.quote, self._quotes, self._file = quote, among, None
        self._begin(Path(quote.document), lambda: self._viewer.at_quote(quote))

    def show_file(self, file: File) -> None:
        self.quote, self._quotes, self._file = None, [], file
        self._begin(file.path, lambda: self._viewer.at_start(file))

    def show_again(self) -> None:
        if self.quote and self.isVisible():
            self.show_quote(self.quote, self._quotes)
        elif self._file and self.isVisible():
            self.show_file(self._file)

    def follow(self, files: Sequence[File]) -> None:
        """Keep up with the file in view as it is read."""
        shown = self._file
        now = next((file for file in files if file.id == shown.id), None) if shown and self.isVisible() else None
        if shown and now and (now.document, now.reason) != (shown.document, shown.reason):
            if now.document and now.document == shown.document:
                self._file = now
                self._say()
            else:
                self.show_file(now)

    def step(self, by: int) -> None:
        if self.quote and 0 <= (position := self._quotes.index(self.quote) + by) < len(self._quotes):
            self.show_quote(self._quotes[position], self._quotes)

    def zoom(self, factor: float | None = None) -> None:
        if (shown := self._views.currentWidget()) is not self._fallback:
            view = self.pages if shown is self.pages else self.text if shown is self.text else self.grid
            view.set_zoom(view.zoom * factor if factor else 1)

    def offer(self, *actions: QAction) -> None:
        self._views.addActions(actions)

    def focus_view(self) -> None:
        (self._views.currentWidget() or self).setFocus()

    def find_words(self) -> None:
        self.finder.show()
        self.finder.field.setFocus()
        self.finder.field.selectAll()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_roomy, style = self.width() > 19 * self.fontMetrics().height(), Qt.ToolButtonStyle
        self.open_file.setToolButtonStyle(style.ToolButtonTextBesideIcon if is_roomy else style.ToolButtonIconOnly)

    def dismiss(self) -> None:
        self.quote = None
        self.selected.offer("")
        self.hide()
        self.moved.emit(None)

    def close_down(self) -> None:
        self._worker.close()

    def _ask_about(self, words: str) -> None:
        if self._source:
            self.asked_about.emit(self._source.collection, printable(self.path), words)

    def _show_match(self, span: Span) -> None:
        if source := self._source:
            self._load(lambda: self._viewer.at(source, span))

    def _show_more(self, part: int) -> None:
        if (place := self.text.place) and not self.is_loading:
            self._load(lambda: self._viewer.other_part(place, part, 2), is_more=True)

    def _begin(self, path: Path, find: Callable[[], Place]) -> None:
        position = self._quotes.index(self.quote) + 1 if self.quote else 0
        self._count.setText(tr("Citation {position} of {count}", position=position, count=len(self._quotes)))
        self.previous_citation.setEnabled(position > 1)
        self.next_citation.setEnabled(position < len(self._quotes))
        self._stepper.setVisible(len(self._quotes) > 1)
        self._name(path)
        self.show()
        self.moved.emit(self.quote)
        self._load(find)

    def _name(self, path: Path) -> None:
        self.path = path
        self.title.setText(printable(path.name))
        self.title.setToolTip(tip(printable(path)))
        self.open_file.setEnabled(self._contents.is_safe_to_open(path))

    def _load(self, find: Callable[[], Place], *, is_more: bool = False) -> None:
        self._request += 1
        request, self.is_loading = self._request, True

        def is_latest() -> bool:
            return request == self._request

        self._worker.run(
            find,
            only_if(is_latest, lambda place: self._show_place(place, is_more)),
            only_if(is_latest, self._show_failure),
        )

    def _show_place(self, place: Place, is_more: bool) -> None:
        self.is_loading = False
        if place.source != self._source:
            self._source = place.source
            self.finder.forget()
        self._name(place.source.path)
        self._zooming.show()
        is_locked = isinstance(place, TextPlace) and place.is_locked
        self._say(
            tr("This is the text that was read. The page itself needs its password.") if is_locked else "",
            is_locked=is_locked,
        )
        if isinstance(place, PagePlace):
            self._views.setCurrentWidget(self.pages)
            self.pages.show_place(place)
        elif isinstance(place, GridPlace):
            self._views.setCurrentWidget(self.grid)
            self.grid.show_place(place)
        else:
            self._views.setCurrentWidget(self.text)
            if is_more:
                self.text.show_more(place)
            else:
                self.text.show_place(place)
        self.selected.offer("")
        self._show_position()

    def _show_failure(self, error: Exception) -> None:
        self.is_loading = False
        self._say(explain(error))
        self.saved_quote.setText(
            tr("The words that were cited:\n\n“{text}”", text=self.quote.text) if self.quote else ""
        )
        self._views.setCurrentWidget(self._fallback)
        self._zooming.hide()
        self.selected.offer("")
        self._source = None
        self.finder.forget()
        self._show_position()

    def _say(self, text: str = "", *, is_locked: bool = False) -> None:
        file = self._file if self._file and self._file.has_problem else None
        if file and not text:
            text = file.reason or ""
        self.problem.setText(text)
        self.unlock.setVisible(is_locked or bool(file and file.is_locked))
        self.retry.setText(tr("Read it") if file and file.is_held else tr("Retry"))
        self.retry.setVisible(bool(file and not file.is_locked))
        self._notice.setVisible(bool(text))

    def _position(self) -> tuple[int, int]:
        """Return the number of the page or part in view, and how many there are."""
        if self._views.currentWidget() is self.pages:
            return self.pages.page, self.pages.pages
        place = self.text.place if self._views.currentWidget() is self.text else None
        return (self.text.part, place.parts) if place else (0, 0)

    def _show_position(self) -> None:
        page, pages = self._position()
        self._paging.setVisible(pages > 1)
        self.page.setText(str(page))
        self._page_count.setText(tr("of {pages:,}", pages=pages))
        self.previous_page.setEnabled(page > 1)
        self.next_page.setEnabled(page < pages)

    def _page_typed(self) -> None:
        if self.page.text().isdecimal():
            self._go_to(int(self.page.text()))
        self._show_position()

    def _go_to(self, page: int) -> None:
        if self._views.currentWidget() is self.pages:
            self.pages.go_to(page)
        elif place := self.text.place:
            part = min(max(page, 1), place.parts)
            self._load(lambda: self._viewer.other_part(place, part))

    def _open(self) -> None:
        if not open_with_its_program(self.path):
            self._say(tr("The file could not be opened. It may have moved, or no program here opens its kind."))
