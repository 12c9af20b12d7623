"""The source pane: a document at a citation, with ways to move about in it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget

from citelight.answering.answer import Quote
from citelight.api.viewer import PdfPlace, Place, Viewer
from citelight.folders import printable
from citelight.library.files import File
from citelight.reading.formats import READERS
from citelight.ui.source.pdf_view import PdfView
from citelight.ui.source.text_view import TextView
from citelight.ui.widgets import ElidedLabel, column, frame, label, row, tip, tool
from citelight.ui.worker import Worker, explain, only_if

_ZOOM_STEP = 1.25


class SourcePane(QFrame):
    moved = Signal(object)
    """To this quote, or to None."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setMinimumWidth(380)
        self.quote: Quote | None = None
        self._viewer = viewer
        self._worker = Worker(self)
        self._quotes: list[Quote] = []
        self._path = Path()
        self._request = 0
        self.is_loading = False
        self.pdf = PdfView(self._worker, viewer.picture)
        self.pdf.page_changed.connect(self._show_position)
        self.pdf.failed.connect(self._show_failure)
        self.text = TextView()
        self.problem = label(role="warning")
        self.saved_quote = label(selectable=True)
        self._trouble = frame(column(self.problem, 6, self.saved_quote, None, margins=(24, 24, 24, 24)))
        self._views = QStackedWidget()
        for view in (self._trouble, self.pdf, self.text):
            self._views.addWidget(view)
        self.setLayout(column(self._header(), self._views, self._footer(), spacing=0))

    def _header(self) -> QFrame:
        self.title = ElidedLabel(role="strong")
        self.previous_citation = tool("left", "Previous citation", lambda: self.step(-1))
        self.next_citation = tool("right", "Next citation", lambda: self.step(1))
        self._count = label(role="small", wrap=False)
        self._stepper = frame(row(self.previous_citation, self._count, self.next_citation, spacing=2))
        close = tool("close", "Close the source", self.dismiss)
        return frame(row(self.title, self._stepper, close, margins=(16, 8, 8, 8)), "header")

    def _footer(self) -> QFrame:
        self.previous_page = tool("up", "Previous page", lambda: self._go_to(self._position()[0] - 1))
        self.next_page = tool("down", "Next page", lambda: self._go_to(self._position()[0] + 1))
        self.page = QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter, maxLength=6)
        self.page.setAccessibleName("Page number")
        self.page.setAcceptDrops(False)
        self.page.setFixedWidth(48)
        self.page.returnPressed.connect(self._page_typed)
        self._pages = label(role="muted", wrap=False)
        self._paging = frame(row(self.previous_page, self.next_page, 4, self.page, 4, self._pages, spacing=1))
        self.zoom_in = tool("zoom-in", "Zoom in", lambda: self.zoom(_ZOOM_STEP))
        self.zoom_out = tool("zoom-out", "Zoom out", lambda: self.zoom(1 / _ZOOM_STEP))
        self._zooming = frame(row(self.zoom_out, self.zoom_in, tool("fit", "Fit to width", self.zoom), spacing=1))
        self.open_file = tool("open", "Open file", self._open, named=True)
        return frame(row(self._paging, None, self._zooming, self.open_file, spacing=4, margins=(8, 6, 8, 6)), "footer")

    def show_quote(self, quote: Quote, among: list[Quote]) -> None:
        self.quote, self._quotes = quote, among
        self._begin(Path(quote.document), lambda: self._viewer.at_quote(quote))

    def show_file(self, file: File) -> None:
        self.quote, self._quotes = None, []
        self._begin(file.path, lambda: self._viewer.at_start(file))

    def step(self, by: int) -> None:
        if self.quote and 0 <= (position := self._quotes.index(self.quote) + by) < len(self._quotes):
            self.show_quote(self._quotes[position], self._quotes)

    def zoom(self, factor: float | None = None) -> None:
        view = self.pdf if self._views.currentWidget() is self.pdf else self.text
        view.set_zoom(view.zoom * factor if factor else 1)

    def dismiss(self) -> None:
        self.quote = None
        self.hide()
        self.moved.emit(None)

    def close_down(self) -> None:
        self._worker.close()

    def _begin(self, path: Path, find: Callable[[], Place]) -> None:
        position = self._quotes.index(self.quote) + 1 if self.quote else 0
        self._count.setText(f"Citation {position} of {len(self._quotes)}")
        self.previous_citation.setEnabled(position > 1)
        self.next_citation.setEnabled(position < len(self._quotes))
        self._stepper.setVisible(len(self._quotes) > 1)
        self._name(path)
        self.show()
        self.moved.emit(self.quote)
        self._load(find)

    def _name(self, path: Path) -> None:
        self._path = path
        self.title.setText(printable(path.name))
        self.title.setToolTip(tip(printable(path)))
        # A skipped file could be a program, which the system would run.
        self.open_file.setEnabled(path.suffix.lower() in READERS)

    def _load(self, find: Callable[[], Place]) -> None:
        self._request += 1
        request, self.is_loading = self._request, True

        def is_latest() -> bool:
            return request == self._request

        self._worker.run(find, only_if(is_latest, self._show_place), only_if(is_latest, self._show_failure))

    def _show_place(self, place: Place) -> None:
        self.is_loading = False
        self._name(place.source.path)
        self._zooming.show()
        if isinstance(place, PdfPlace):
            self._views.setCurrentWidget(self.pdf)
            self.pdf.show_place(place)
        else:
            self._views.setCurrentWidget(self.text)
            self.text.show_place(place)
        self._show_position()

    def _show_failure(self, error: Exception) -> None:
        self.is_loading = False
        self.problem.setText(explain(error))
        self.saved_quote.setText(f"The words that were cited:\n\n“{self.quote.text}”" if self.quote else "")
        self._views.setCurrentWidget(self._trouble)
        self._zooming.hide()
        self._show_position()

    def _position(self) -> tuple[int, int]:
        if self._views.currentWidget() is self.pdf:
            return self.pdf.page, self.pdf.pages
        place = self.text.place if self._views.currentWidget() is self.text else None
        return (place.part, place.parts) if place else (0, 0)

    def _show_position(self) -> None:
        page, pages = self._position()
        self._paging.setVisible(pages > 1)
        self.page.setText(str(page))
        self._pages.setText(f"of {pages:,}")
        self.previous_page.setEnabled(page > 1)
        self.next_page.setEnabled(page < pages)

    def _page_typed(self) -> None:
        if self.page.text().isdecimal():
            self._go_to(int(self.page.text()))
        self._show_position()

    def _go_to(self, page: int) -> None:
        if self._views.currentWidget() is self.pdf:
            self.pdf.go_to(page)
        elif place := self.text.place:
            self._load(lambda: self._viewer.text_part(place.source, min(max(page, 1), place.parts), place.highlight))

    def _open(self) -> None:
        if not (self._path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(self._path))):
            self.problem.setText("The file could not be opened. It may have moved, or no program here opens its kind.")
            self.saved_quote.setText(printable(self._path))
            self._views.setCurrentWidget(self._trouble)
