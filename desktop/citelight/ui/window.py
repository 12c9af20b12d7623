"""The main window: three panes, kept in step with the library.

PySide builds each class when it is first named, so dialogs are named only when they are opened.
"""

import functools
import gc
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWidgets import QMainWindow

from citelight.app.facade import Citelight
from citelight.domain.files import File
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui import menus
from citelight.ui.activity import Activity
from citelight.ui.backups import Backups
from citelight.ui.chat.keeping import Keeping
from citelight.ui.chat.pane import ChatPane
from citelight.ui.chat.whole import Whole
from citelight.ui.drops import DropTarget
from citelight.ui.editing import Editing
from citelight.ui.memory import Memory
from citelight.ui.middle import Middle
from citelight.ui.models.choosing import Choosing
from citelight.ui.overview import Overview, look_at
from citelight.ui.panes import Panes
from citelight.ui.sidebar.pane import Sidebar
from citelight.ui.status import StatusBar
from citelight.ui.worker import Worker, only_if

if TYPE_CHECKING:
    from citelight.ui.documents import DocumentsView
    from citelight.ui.searching import SearchView
    from citelight.ui.source.pane import SourcePane

_SETTLING_SECONDS = 0.1
_TITLE_BAR = 40


class Window(QMainWindow):
    closed = Signal()
    documents_gone = Signal()

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self.setWindowTitle("Citelight")
        sys.setswitchinterval(0.001)  # drawing takes the interpreter back from a busy thread many times a frame
        self.app = app
        self.library = Worker(self)
        """Every look at the library, and every change, goes through this thread."""
        self.loading = Worker(self)
        """For what takes long: models, backups and moves."""
        self.memory = Memory(app.library.home)
        self.collection = self.memory.number("collection") or None
        self._shown: int | None = None

        self.sidebar = Sidebar()
        self.chat = ChatPane(app, self.library)
        self.source_actions: list[QAction] = []
        self.status = StatusBar()
        self.activity = Activity(self)
        self.edit = Editing(self)
        self.whole = Whole(self)
        self.chats = Keeping(self)
        self.models = Choosing(self)
        self.backups = Backups(self)
        self.middle = Middle(
            {
                "chat": (tr("Chat"), lambda: self.chat),
                "search": (tr("Search"), lambda: self.search),
                "table": (tr("Documents"), self._documents_as_they_are),
            }
        )
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR)))
        self.memory.restore("geometry", self.restoreGeometry)
        self._panes = Panes(self.sidebar, self.middle, self.memory, self.width())
        self.setCentralWidget(self._panes)
        self.setStatusBar(self.status)
        self._connect()
        menus.build(self)
        self.chat.setup.offer_what_is_missing()
        self.middle.switch("chat")
        self.refresh()
        self._opening = ExitStack()
        self._opening.enter_context(app.background.held())
        app.background.start(self.activity.report)  # already, so that a question at once waits for what is unread

    @functools.cached_property
    def source(self) -> "SourcePane":
        from citelight.ui.source.pane import SourcePane

        pane = SourcePane(self.app.viewer)
        pane.hide()
        pane.offer(*self.source_actions)
        pane.retry_wanted.connect(self.edit.retry)
        pane.password_wanted.connect(self.edit.unlock)
        pane.asked_about.connect(self.chat.ask_about)
        pane.moved.connect(self.chat.show_current)
        self.closed.connect(pane.close_down)
        self._panes.add_source(pane)
        return pane

    @property
    def is_source_open(self) -> bool:
        return self._panes.is_source_open

    @functools.cached_property
    def search(self) -> "SearchView":
        from citelight.ui.searching import SearchView

        view = SearchView(self.app, lambda: self.chat.scope)
        view.cited.connect(self.source.show_quote)
        self.source.moved.connect(view.show_current)
        self.chat.scope_changed.connect(view.search)
        self.documents_gone.connect(view.search)
        self.closed.connect(view.close_down)
        return view

    @functools.cached_property
    def documents(self) -> "DocumentsView":
        from citelight.ui.documents import DocumentsView

        view = DocumentsView(self.sidebar.documents.actions())
        view.file_chosen.connect(self.source.show_file)
        return view

    def _documents_as_they_are(self) -> "DocumentsView":
        self.documents.show_files(self.sidebar.files)
        return self.documents

    def _connect(self) -> None:
        DropTarget(self).dropped.connect(self.edit.add)
        self.sidebar.collection_chosen.connect(self._collection_chosen)
        self.sidebar.chat_chosen.connect(self._chat_chosen)
        self.sidebar.file_chosen.connect(lambda file: self.source.show_file(file))
        self.sidebar.new_collection.clicked.connect(self.edit.create_collection)
        self.sidebar.new_chat.clicked.connect(self.new_chat)
        self.sidebar.problems.retry_wanted.connect(self.edit.retry)
        self.sidebar.problems.declined.connect(self._pictures_declined)
        self.chat.cited.connect(lambda quote, among: self.source.show_quote(quote, among))
        self.chat.export_wanted.connect(self.whole.export)
        self.chat.in_view = self._document_in_view
        self.chat.chats_changed.connect(self.refresh)
        self.chat.change_wanted.connect(self.whole.calculate)
        self.chat.work.changed.connect(lambda: self.sidebar.show_work(self.chat.work.pending))
        self.chat.opening.add_wanted.connect(self.edit.choose_files)
        self.chat.asking.connect(lambda: self.middle.switch("chat"))
        self.chat.retry_wanted.connect(lambda view: menus.offer_retry(self, view))
        self.chat.setup.others_wanted.connect(self.models.manage)
        self.sidebar.undo.clicked.connect(self.chats.undo)
        self.sidebar.chat_filter.textChanged.connect(self.refresh)
        self.sidebar.chats.clicked.connect(lambda: self.middle.switch("chat", takes_focus=False))
        for failed in (self.library.failed, self.loading.failed):
            failed.connect(self.tell)
        self.chat.composer.scope_wanted.connect(self.choose_scope)
        self.chat.setup.changed.connect(self._models_changed)
        self.status.pause.clicked.connect(self.activity.toggle_pause)

    def show_collection(self, collection: int) -> None:
        self.collection = collection
        self.refresh()

    def new_chat(self) -> None:
        self.sidebar.chats.select(set())
        self.chat.open_chat(None)
        self.middle.switch("chat")

    def choose_scope(self) -> None:
        from citelight.ui.chat.scope import ScopeDialog

        dialog = ScopeDialog(self, self.chat.scope, self.sidebar.files, self.sidebar.collections.items)
        dialog.accepted.connect(lambda: self.chat.set_scope(dialog.scope()))
        dialog.open()

    def limit_to_selection(self) -> None:
        chosen = tuple(printable(file.location) for file in self.selected_files())
        self.chat.set_scope(replace(self.chat.scope, documents=chosen))
        self.middle.switch("chat")

    def selected_files(self) -> list[File]:
        is_table = self.middle.current == "table" and self.focusWidget() is not self.sidebar.documents
        return (self.documents if is_table else self.sidebar.documents).selected()

    def find_words(self) -> None:
        if self.is_source_open:
            self.source.find_words()
        elif self.middle.current == "table":
            self.documents.field.setFocus()
        else:
            self.middle.switch("search")

    def escape(self) -> None:
        if self.chat.is_answering:
            self.chat.stop()
        elif self.is_source_open and self.source.finder.isVisible():
            self.source.finder.hide()
            self.source.focus_view()

    def focus_next_pane(self) -> None:
        focused = self.focusWidget() or self
        if self.sidebar.isAncestorOf(focused):
            self.middle.switch(self.middle.current)
        elif self.middle.isAncestorOf(focused) and self.is_source_open:
            self.source.focus_view()
        else:
            self.sidebar.collections.setFocus(Qt.FocusReason.TabFocusReason)

    def show_saved(self, path: Path) -> None:
        self.status.show_idle(tr("Saved as {path}", path=printable(path)))

    def tell(self, error: BaseException) -> None:
        from citelight.ui import trouble

        trouble.tell(self, error)
        self.activity.show_if_idle()

    def tell_of_exception(self, _kind: object, error: BaseException, _trace: object) -> None:
        self.library.post(self.tell, error)

    def take(self, paths: list[Path]) -> None:
        """What was opened with Citelight while it was running."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.edit.add(paths)

    def open_settings(self) -> None:
        from citelight.ui.preferences import SettingsDialog

        SettingsDialog(self).open()

    def refresh(self) -> None:
        wanted, typed = self.collection, self.sidebar.chat_filter.text()
        show = only_if(lambda: wanted == self.collection, self._show)
        self.library.run(lambda: look_at(self.app.library, wanted, typed), show)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.memory.keep({"collection": self.collection or 0, f"chat/{self.collection}": self.chat.chat or 0})
        self.memory.keep({"geometry": self.saveGeometry()})
        self.memory.save()
        self.hide()
        self.app.closing.set()
        self.chat.stop()
        self.closed.emit()
        self.chat.close_down()
        self.library.close()
        self.loading.close()

    def _document_in_view(self) -> str:
        chosen = [file.location for file in self.sidebar.documents.selected()] or list(self.edit.just_added)
        return printable(self.source.path if self.is_source_open else chosen[0] if len(chosen) == 1 else "")

    def _collection_chosen(self, collection: int) -> None:
        if collection != self.collection:
            self.show_collection(collection)

    def _chat_chosen(self, chat: int) -> None:
        if chat != self.chat.chat:
            self.chat.open_chat(chat)

    def _declined(self, troubled: list[File]) -> int:
        """How many pictures the user chose to leave. The question comes back when there are more."""
        key = f"pictures/{self.collection}"
        if (declined := self.memory.number(key)) > (held := sum(file.is_held for file in troubled)):
            self.memory.keep({key: held})
        return min(declined, held)

    def _pictures_declined(self, count: int) -> None:
        self.memory.keep({f"pictures/{self.collection}": count})
        self.refresh()

    def _start_behind(self) -> None:
        from citelight.ui.handover import Listener

        self.closed.connect(Listener(self, self.app.library.home, self.take).close)
        self._opening.close()
        self.app.watch(self.activity.report)
        self._warm_up()

    def _warm_up(self) -> None:
        collections = [self.collection] if self.collection else []
        # A full collection of garbage stops every thread, and need not look through all that has been loaded.
        self.loading.run(lambda: self.app.warm_up(collections), lambda _: gc.freeze())

    def _models_changed(self) -> None:
        if not self.chat.setup.is_downloading:
            self.app.background.wake()
            self._warm_up()

    def _show(self, contents: Overview) -> None:
        if self._shown is None:
            # The window is drawn before anything else wants the processor, the last chat included.
            self.library.run(lambda: self.app.closing.wait(_SETTLING_SECONDS), lambda _: self._start_behind())
        is_another = contents.current.id != self._shown
        self.collection = self._shown = contents.current.id
        self.chat.show_collection(contents.current)
        self._forget_what_is_gone(contents)
        listed = [*self.chat.work.unsaved_chats(self.collection), *contents.chats]
        chats = [chat.id for chat in listed]
        for work in list(self.chat.work.pending):
            is_deleted = not is_another and work.chat in {chat.id for chat in self.sidebar.all_chats}.difference(chats)
            if is_deleted or all(collection.id != work.collection for collection in contents.collections):
                self.chat.work.stop(work)
        if is_another:
            if self.is_source_open:
                self.source.dismiss()
            last = self.memory.take(f"chat/{self.collection}", chats[0] if chats else 0)
            self.chat.open_chat(last if last in chats else None)
        elif (
            self.chat.chat not in chats
            and (self.chat.chat or 0) > 0
            and any(chat.id == self.chat.chat for chat in self.sidebar.all_chats)
        ):
            self.chat.open_chat(None)  # it was deleted
        with QSignalBlocker(self.sidebar):  # these selections are not the user's
            self.sidebar.show_collections(contents.collections)
            self.sidebar.collections.select({self.collection})
            self.sidebar.show_files(contents.files, contents.troubled, self._declined(contents.troubled))
            self.sidebar.show_chats(listed, contents.matching_chats)
            self.sidebar.chats.select({self.chat.chat or 0})
        if self.is_source_open:
            self.source.follow(contents.files)
        self.edit.ask_for_passwords(contents.troubled)
        if {file.document for file in self.chat.composer.files} - {None, *(file.document for file in contents.files)}:
            self.documents_gone.emit()
        self.chat.composer.files = contents.files
        if self.middle.current == "table":
            self.documents.show_files(contents.files)
        self.activity.summary = contents.summary
        self.activity.show_if_idle()

    def _forget_what_is_gone(self, contents: Overview) -> None:
        """A limit to documents that have all been removed stays, and says so, rather than widen unasked."""
        scope = self.chat.scope
        paths = {printable(file.location) for file in contents.files} if scope.documents else set()
        documents = tuple(path for path in scope.documents if path in paths) or scope.documents
        collections = tuple(id_ for id_ in scope.collections if any(c.id == id_ for c in contents.collections))
        self.chat.set_scope(replace(scope, documents=documents, collections=collections))
