"""The lists of collections, documents and chats. They show what they are given, and signal what the user wants."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QListView, QMenu, QToolButton

from citelight.domain.files import File, Status
from citelight.domain.library import Chat, Collection
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.answer_queue import PendingAnswer
from citelight.ui.sidebar.problems import Problems
from citelight.ui.sidebar.rows import Row, RowList
from citelight.ui.widgets import button, column, filter_field, frame, label, menu_button, row, tool

_LOOKS = {
    Status.READY: ("document", "muted"),
    Status.WAITING: ("waiting", "muted"),
    Status.SKIPPED: ("skipped", "muted"),
    Status.FAILED: ("problem", "warning"),
    Status.UNAVAILABLE: ("problem", "warning"),
}
_MOST_COLLECTIONS_IN_VIEW = 5
_NO_CHATS = tr("Your questions are kept here.")


def _file_row(file: File) -> Row:
    icon, tone = _LOOKS[Status.FAILED if file.status is Status.READY and file.reason else file.status]
    waiting = tr("Searchable, still being studied") if file.document else tr("Waiting to be read")
    detail = file.reason or (tr("Ready") if file.status is Status.READY else waiting)
    return Row(icon, file.name, detail, tone=tone, tooltip=f"{detail}\n{printable(file.location)}")


class Sidebar(QFrame):
    collection_chosen = Signal(int)
    chat_chosen = Signal(int)
    file_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setMinimumWidth(200)
        self._pending: Sequence[PendingAnswer] = ()
        self.collections = RowList[Collection](tr("Collections"), self._collection_row)
        self.documents = RowList[File](
            tr("Documents"), _file_row, lines=2, empty=tr("Drop files or folders here, or use Add.")
        )
        self.chats = RowList[Chat](tr("Chats"), self._chat_row, empty=_NO_CHATS)
        self.all_chats: Sequence[Chat] = ()
        self.chat_filter = filter_field(tr("Search the chats"))
        self.chat_filter.hide()
        self.find_chat = tool("search", tr("Search the chats"), self.toggle_chat_filter)
        self.undo = button(tr("Undo"), lambda: None, "link")
        self.deleted = frame(
            row(label(tr("Chat deleted"), "small", wrap=False), None, self.undo, margins=(10, 2, 4, 2)), "card"
        )
        self.deleted.hide()
        self.files: Sequence[File] = ()
        """These are all of the collection's files, whichever are listed."""
        self.problems = Problems()
        self.problems.only.toggled.connect(self._list_files)
        self._problem_files: Sequence[File] = ()
        self._declined = 0
        self.documents.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.new_collection = tool("plus", tr("New collection"), lambda: None)
        self.new_chat = tool("plus", tr("New chat"), lambda: None)
        self.add_menu = QMenu(self)
        add = menu_button("plus", tr("Add"), self.add_menu)
        layout = column(
            *(_heading(tr("Collections"), self.new_collection), self.collections, 10),
            *(_heading(tr("Documents"), add), self.problems, self.documents, 10),
            *(_heading(tr("Chats"), self.find_chat, self.new_chat), self.chat_filter, self.chats, self.deleted),
            spacing=2,
            margins=(10, 12, 10, 8),
        )
        layout.setStretchFactor(self.documents, 5)
        layout.setStretchFactor(self.chats, 2)
        self.setLayout(layout)
        self.collections.selectionModel().selectionChanged.connect(self._collection_selected)
        self.chats.selectionModel().selectionChanged.connect(self._chat_selected)
        self.documents.clicked.connect(self._file_clicked)
        self.documents.activated.connect(self._file_clicked)

    def show_collections(self, collections: list[Collection]) -> None:
        self.collections.show_items(collections)
        self._fit_collections()

    def show_pending(self, pending: Sequence[PendingAnswer]) -> None:
        self._pending = pending
        for rows in (self.collections, self.chats):
            rows.viewport().update()

    def _collection_row(self, collection: Collection) -> Row:
        if pending := next((pending for pending in self._pending if pending.collection == collection.id), None):
            return Row("waiting", collection.name, count=pending.progress, tone="accent")
        return Row("collection", collection.name, count=f"{collection.files:,}")

    def _chat_row(self, chat: Chat) -> Row:
        if pending := next((pending for pending in self._pending if pending.chat == chat.id), None):
            return Row("waiting", chat.title, count=pending.progress, tone="accent")
        return Row("chat", chat.title)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit_collections)

    def _fit_collections(self) -> None:
        shown = min(len(self.collections.items), _MOST_COLLECTIONS_IN_VIEW)
        self.collections.setFixedHeight(max(self.collections.sizeHintForRow(0), 0) * shown + 2)

    def show_chats(self, chats: Sequence[Chat], matching: set[int] | None) -> None:
        self.all_chats = chats
        self.chats.empty = _NO_CHATS if matching is None else tr("No chat has these words.")
        self.chats.show_items([chat for chat in chats if matching is None or chat.id in matching])

    def toggle_chat_filter(self) -> None:
        self.chat_filter.clear()
        self.chat_filter.setVisible(self.chat_filter.isHidden())
        self.chat_filter.setFocus()

    def show_files(self, files: Sequence[File], problem_files: Sequence[File], declined_pictures: int) -> None:
        self.files, self._problem_files, self._declined = files, problem_files, declined_pictures
        self._list_files()

    def _list_files(self) -> None:
        self.problems.show_files(self._problem_files, self._declined)
        self.documents.show_items(self._problem_files if self.problems.only.isChecked() else self.files)

    def _collection_selected(self) -> None:
        for collection in self.collections.selected():
            self.collection_chosen.emit(collection.id)

    def _chat_selected(self) -> None:
        for chat in self.chats.selected():
            self.chat_chosen.emit(chat.id)

    def _file_clicked(self, index: QModelIndex) -> None:
        if len(self.documents.selected()) == 1:
            self.file_chosen.emit(self.documents.items[index.row()])


def _heading(text: str, *actions: QToolButton) -> QBoxLayout:
    return row(label(text, "section", wrap=False), None, *actions, spacing=2, margins=(8, 0, 0, 0))
