"""The main window, which makes the panes and the actions, and wires them together.

PySide builds each class when it is first named, so dialogs are named only when they are opened.
"""

import functools
import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from citelight.app.facade import Citelight
from citelight.domain.files import File
from citelight.domain.library import Overview
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.actions.backups import BackupActions
from citelight.ui.actions.chats import ChatActions
from citelight.ui.actions.context import Context
from citelight.ui.actions.library import LibraryActions
from citelight.ui.actions.models import ModelActions
from citelight.ui.actions.requests import RequestActions
from citelight.ui.chat.pane import ChatPane
from citelight.ui.drop_target import DropTarget
from citelight.ui.indexing_monitor import IndexingMonitor
from citelight.ui.menus import Actions, Menus
from citelight.ui.presenter import Presenter
from citelight.ui.saved_state import SavedState
from citelight.ui.sidebar.pane import Sidebar
from citelight.ui.splitter import PaneSplitter
from citelight.ui.status_bar import StatusBar
from citelight.ui.tab_pane import TabPane
from citelight.ui.worker import Worker

if TYPE_CHECKING:
    from citelight.ui.documents_view import DocumentsView
    from citelight.ui.search_view import SearchView
    from citelight.ui.source.pane import SourcePane

_SETTLING_SECONDS = 0.1
_TITLE_BAR = 40


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self.setWindowTitle("Citelight")
        sys.setswitchinterval(0.001)  # drawing takes the interpreter back from a busy thread many times a frame
        self.app = app
        self.worker, self.slow_worker = Worker(self), Worker(self)
        self._state = SavedState(app.home)

        self.sidebar = Sidebar()
        self.chat = ChatPane(app, self.worker)
        self.status = StatusBar()
        self.middle = TabPane(
            {
                "chat": (tr("Chat"), lambda: self.chat),
                "search": (tr("Search"), lambda: self.search),
                "table": (tr("Documents"), self._current_documents),
            }
        )
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR)))
        self._state.restore("geometry", self.restoreGeometry)
        self._splitter = PaneSplitter(self.sidebar, self.middle, self._state, self.width())
        self.setCentralWidget(self._splitter)
        self.setStatusBar(self.status)

        self.presenter = Presenter(app, self.worker, self._state, self.sidebar, self.chat)
        self._indexing = IndexingMonitor(app, self.worker, self.status)
        context = Context(
            parent=self,
            app=app,
            worker=self.worker,
            slow_worker=self.slow_worker,
            presenter=self.presenter,
            sidebar=self.sidebar,
            chat=self.chat,
            status=self.status,
            selected_files=self._selected_files,
        )
        self.edit, self.chats, self.requests = LibraryActions(context), ChatActions(context), RequestActions(context)
        self.models, self.backups = ModelActions(context), BackupActions(context)
        actions = Actions(self.edit, self.chats, self.requests, self.models, self.backups)
        self._menus = Menus(self.menuBar(), context, actions, self.middle)

        self._connect_library()
        self._connect_sidebar()
        self._connect_chat()
        self._connect_menus()
        self.chat.setup.offer_what_is_missing()
        self.middle.switch("chat")
        self.presenter.refresh()
        self._starting = ExitStack()
        self._starting.enter_context(app.indexing_held())
        app.start_indexing(self._indexing.report)  # already, so that a question at once waits for what is unread

    @functools.cached_property
    def source(self) -> "SourcePane":
        from citelight.ui.source.pane import SourcePane

        pane = SourcePane(self.app)
        pane.hide()
        pane.offer(*self._menus.selection_actions)
        pane.retry_wanted.connect(self.edit.retry)
        pane.password_wanted.connect(self.edit.unlock)
        pane.asked_about.connect(self.chat.ask_about)
        pane.moved.connect(self.chat.show_current)
        self.closed.connect(pane.close_down)
        self._splitter.add_source(pane)
        return pane

    @property
    def is_source_open(self) -> bool:
        return self._splitter.is_source_open

    @functools.cached_property
    def search(self) -> "SearchView":
        from citelight.ui.search_view import SearchView

        view = SearchView(self.app, lambda: self.chat.scope)
        view.cited.connect(self.source.show_quote)
        self.source.moved.connect(view.show_current)
        self.chat.scope_changed.connect(view.search)
        self.presenter.documents_gone.connect(view.search)
        self.closed.connect(view.close_down)
        return view

    @functools.cached_property
    def documents(self) -> "DocumentsView":
        from citelight.ui.documents_view import DocumentsView

        view = DocumentsView(self.sidebar.documents.actions())
        view.file_chosen.connect(self.source.show_file)
        return view

    def _connect_library(self) -> None:
        DropTarget(self).dropped.connect(self.edit.add)
        self.worker.failed.connect(self.tell)
        self.slow_worker.failed.connect(self.tell)
        self.presenter.first_loaded.connect(self._finish_starting_soon)
        self.presenter.collection_switched.connect(lambda: self._with_source(lambda source: source.dismiss()))
        self.presenter.shown.connect(self._follow)
        self._indexing.refresh_wanted.connect(self.presenter.refresh)
        self.status.pause.clicked.connect(self._indexing.toggle_pause)
        self.edit.unlocked.connect(lambda: self.source.show_again())
        self.backups.unpacked.connect(self.close)
        self.closed.connect(self._indexing.close_down)

    def _connect_sidebar(self) -> None:
        sidebar = self.sidebar
        sidebar.collection_chosen.connect(self.presenter.choose_collection)
        sidebar.chat_chosen.connect(self.presenter.choose_chat)
        sidebar.file_chosen.connect(lambda file: self.source.show_file(file))
        sidebar.new_collection.clicked.connect(self.edit.create_collection)
        sidebar.new_chat.clicked.connect(self.new_chat)
        sidebar.problems.retry_wanted.connect(self.edit.retry)
        sidebar.problems.declined.connect(self.presenter.decline_pictures)
        sidebar.undo.clicked.connect(self.chats.undo)
        sidebar.chat_filter.textChanged.connect(self.presenter.refresh)
        sidebar.chats.clicked.connect(lambda: self.middle.switch("chat", takes_focus=False))

    def _connect_chat(self) -> None:
        chat = self.chat
        chat.in_view = self._document_in_view
        chat.cited.connect(lambda quote, among: self.source.show_quote(quote, among))
        chat.export_wanted.connect(self.requests.export)
        chat.change_wanted.connect(self.requests.calculate)
        chat.chats_changed.connect(self.presenter.refresh)
        chat.attention_wanted.connect(lambda: self.middle.switch("chat"))
        chat.retry_wanted.connect(self._menus.offer_retry)
        chat.queue.changed.connect(lambda: self.sidebar.show_pending(chat.queue.pending))
        chat.opening.add_wanted.connect(self.edit.choose_files)
        chat.composer.scope_wanted.connect(self.requests.choose_scope)
        chat.setup.others_wanted.connect(self.models.manage)
        chat.setup.changed.connect(self._models_changed)

    def _connect_menus(self) -> None:
        menus = self._menus
        menus.settings_wanted.connect(self.open_settings)
        menus.about_wanted.connect(self._open_about)
        menus.quit_wanted.connect(self.close)
        menus.find_wanted.connect(self._find_words)
        menus.next_pane_wanted.connect(self._focus_next_pane)
        menus.new_chat_wanted.connect(self.new_chat)
        menus.stop_wanted.connect(self._escape)
        menus.text_size_stepped.connect(self._state.step_text_size)
        menus.source_command.connect(self._with_source)

    def show_collection(self, collection: int) -> None:
        self.presenter.show_collection(collection)

    def new_chat(self) -> None:
        self.sidebar.chats.select(set())
        self.chat.open_chat(None)
        self.middle.switch("chat")

    def open_settings(self) -> None:
        from citelight.ui.dialogs.settings import SettingsDialog

        dialog = SettingsDialog(self, self.app.models, self._state)
        dialog.models_wanted.connect(self.models.manage)
        dialog.gpu_toggled.connect(self.models.use_gpu)
        dialog.backup_wanted.connect(self.backups.back_up)
        dialog.restore_wanted.connect(self.backups.restore)
        dialog.open()

    def tell(self, error: BaseException) -> None:
        from citelight.ui.dialogs.error_report import show_error

        show_error(self, error)
        self._indexing.show_if_idle()

    def tell_of_exception(self, _kind: object, error: BaseException, _trace: object) -> None:
        """Show an uncaught exception from any thread, as `sys.excepthook`."""
        self.worker.post(self.tell, error)

    def open_paths(self, paths: list[Path]) -> None:
        """Come to the front, and add the files that were opened with Citelight while it was running."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.edit.add(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.presenter.remember()
        self._state.keep({"geometry": self.saveGeometry()})
        self._state.save()
        self.hide()
        self.app.closing.set()
        self.chat.stop()
        self.closed.emit()
        self.chat.close_down()
        self.worker.close()
        self.slow_worker.close()

    def _open_about(self) -> None:
        from citelight.ui.dialogs.about import AboutDialog

        AboutDialog(self).open()

    def _with_source(self, command: Callable[["SourcePane"], object]) -> None:
        if self.is_source_open:
            command(self.source)

    def _follow(self, overview: Overview) -> None:
        """Pass what the library now holds on to the parts that the presenter does not keep."""
        self._with_source(lambda source: source.follow(overview.files))
        self.edit.ask_for_passwords(overview.problem_files)
        if self.middle.current == "table":
            self.documents.show_files(overview.files)
        self._indexing.follow(overview)

    def _current_documents(self) -> "DocumentsView":
        self.documents.show_files(self.sidebar.files)
        return self.documents

    def _selected_files(self) -> list[File]:
        is_table = self.middle.current == "table" and self.focusWidget() is not self.sidebar.documents
        return (self.documents if is_table else self.sidebar.documents).selected()

    def _document_in_view(self) -> str:
        """Return the path of the open document, or else of the only one that is selected or was just added."""
        if self.is_source_open:
            return printable(self.source.path)
        chosen = [file.location for file in self.sidebar.documents.selected()] or list(self.edit.just_added)
        return printable(chosen[0]) if len(chosen) == 1 else ""

    def _find_words(self) -> None:
        if self.is_source_open:
            self.source.find_words()
        elif self.middle.current == "table":
            self.documents.field.setFocus()
        else:
            self.middle.switch("search")

    def _escape(self) -> None:
        if self.chat.is_answering:
            self.chat.stop()
        elif self.is_source_open and self.source.finder.isVisible():
            self.source.finder.hide()
            self.source.focus_view()

    def _focus_next_pane(self) -> None:
        focused = self.focusWidget() or self
        if self.sidebar.isAncestorOf(focused):
            self.middle.switch(self.middle.current)
        elif self.middle.isAncestorOf(focused) and self.is_source_open:
            self.source.focus_view()
        else:
            self.sidebar.collections.setFocus(Qt.FocusReason.TabFocusReason)

    def _finish_starting_soon(self) -> None:
        """Let the window be drawn before anything else wants the processor, the last chat included."""
        self.worker.run(lambda: self.app.closing.wait(_SETTLING_SECONDS), lambda _: self._finish_starting())

    def _finish_starting(self) -> None:
        from citelight.ui.single_instance import Listener

        self.closed.connect(Listener(self, self.app.home, self.open_paths).close)
        self._starting.close()
        self.app.watch(self._indexing.report)
        self._warm_up()

    def _warm_up(self) -> None:
        collections = [self.presenter.collection] if self.presenter.collection else []
        # A full collection of garbage stops every thread, and need not look through all that has been loaded.
        self.slow_worker.run(lambda: self.app.warm_up(collections), lambda _: gc.freeze())

    def _models_changed(self) -> None:
        if not self.chat.setup.is_downloading:
            self.app.wake_indexing()
            self._warm_up()
