"""The main window: three panes, kept in step with the library.

PySide builds each class when it is first named, so dialogs are named only when they are opened.
"""

import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from citelight.api.app import Citelight
from citelight.folders import printable
from citelight.indexing.indexer import Progress
from citelight.library.chats import Chat
from citelight.library.collections import Collection
from citelight.library.files import File, Status
from citelight.ui import menus
from citelight.ui.chat.pane import ChatPane
from citelight.ui.chat.whole import Whole
from citelight.ui.drops import DropTarget
from citelight.ui.editing import OWN_DOCUMENTS, Editing
from citelight.ui.sidebar.pane import Sidebar
from citelight.ui.source.pane import SourcePane
from citelight.ui.status import StatusBar
from citelight.ui.widgets import message
from citelight.ui.worker import Worker, explain, only_if

_REFRESH_MILLISECONDS = 400
_SETTLING_SECONDS = 0.1
_TITLE_BAR = 40


@dataclass(frozen=True)
class _Contents:
    collections: list[Collection]
    current: Collection
    files: list[File]
    troubled: list[File]
    chats: list[Chat]
    summary: str


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self.setWindowTitle("Citelight")
        sys.setswitchinterval(0.001)  # drawing takes the interpreter back from a busy thread many times a frame
        self.app = app
        self.library = Worker(self)
        """Every look at the library, and every change, goes through this thread."""
        self.library.failed.connect(lambda error: message(self, explain(error)).open())
        self._loading = Worker(self)
        self._memory = QSettings(str(app.library.home / "window.ini"), QSettings.Format.IniFormat)
        self.collection = int(str(self._memory.value("collection", 0))) or None
        self._shown: int | None = None
        self._is_indexing = False
        self._trouble = ""
        self._refreshing = QTimer(self, singleShot=True)
        self._refreshing.timeout.connect(self.refresh)

        self.sidebar = Sidebar()
        self.chat = ChatPane(app, self.library)
        self.source = SourcePane(app.viewer)
        self.status = StatusBar()
        self.edit = Editing(self)
        self.whole = Whole(self)
        self._arrange()
        self._connect()
        menus.build(self)
        self.chat.setup.offer_what_is_missing()
        self.chat.composer.field.setFocus()
        self.refresh()
        self._opening = ExitStack()
        self._opening.enter_context(app.background.held())
        app.background.start(self._report)  # already, so that a question at once waits for what is unread

    def _arrange(self) -> None:
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane, stretch in ((self.sidebar, 0), (self.chat, 1), (self.source, 1)):
            self._panes.addWidget(pane)
            self._panes.setStretchFactor(self._panes.count() - 1, stretch)
        self.setCentralWidget(self._panes)
        self.setStatusBar(self.status)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR)))
        self._panes.setSizes([256, 470, 554])
        for name, restore in (("geometry", self.restoreGeometry), ("panes", self._panes.restoreState)):
            if isinstance(saved := self._memory.value(name), QByteArray):
                restore(saved)
        self.source.hide()

    def _connect(self) -> None:
        DropTarget(self).dropped.connect(self.edit.add)
        self.sidebar.collection_chosen.connect(self._collection_chosen)
        self.sidebar.chat_chosen.connect(self._chat_chosen)
        self.sidebar.file_chosen.connect(self.source.show_file)
        self.sidebar.new_collection.clicked.connect(self.edit.create_collection)
        self.sidebar.new_chat.clicked.connect(self.new_chat)
        self.sidebar.problems.retry_wanted.connect(self.edit.retry)
        self.sidebar.problems.declined.connect(self._pictures_declined)
        self.source.retry_wanted.connect(self.edit.retry)
        self.source.password_wanted.connect(self.edit.unlock)
        self.chat.cited.connect(self.source.show_quote)
        self.chat.export_wanted.connect(self.whole.export)
        self.chat.in_view = self._document_in_view
        self.chat.saved.connect(self.refresh)
        self.chat.add_wanted.connect(self.edit.choose_files)
        self.chat.composer.scope_wanted.connect(self.choose_scope)
        self.chat.setup.changed.connect(self._models_changed)
        self.status.pause.clicked.connect(self.toggle_pause)
        self.source.moved.connect(self.chat.show_current)

    def show_collection(self, collection: int) -> None:
        self.collection = collection
        self.refresh()

    def new_chat(self) -> None:
        self.sidebar.chats.select(set())
        self.chat.open_chat(None)
        self.chat.composer.field.setFocus()

    def choose_scope(self) -> None:
        from citelight.ui.chat.scope import ScopeDialog

        dialog = ScopeDialog(self, self.chat.scope, self.sidebar.files, self.sidebar.collections.items)
        dialog.accepted.connect(lambda: self.chat.set_scope(dialog.scope()))
        dialog.open()

    def limit_to_selection(self) -> None:
        chosen = tuple(printable(file.location) for file in self.sidebar.documents.selected())
        self.chat.set_scope(replace(self.chat.scope, documents=chosen))
        self.chat.composer.field.setFocus()

    def use_model(self, choice: str) -> None:
        self._change_models(lambda: self.app.use_model(choice))

    def toggle_pause(self) -> None:
        self.app.background.pause(not self.app.background.is_paused)
        self._is_indexing = False
        self.refresh()

    def take(self, paths: list[Path]) -> None:
        """From a second launch."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.edit.add(paths)

    def open_settings(self) -> None:
        from citelight.ui.preferences import SettingsDialog

        SettingsDialog(self, self.app.models, lambda is_on: self._change_models(lambda: self.app.use_gpu(is_on))).open()

    def refresh(self) -> None:
        wanted = self.collection
        self.library.run(lambda: self._look(wanted), only_if(lambda: wanted == self.collection, self._show))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._memory.setValue("collection", self.collection or 0)
        self._memory.setValue(f"chat/{self.collection}", self.chat.chat or 0)
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("panes", self._panes.saveState())
        self._memory.sync()
        self.hide()
        self.closed.emit()
        self._refreshing.stop()
        self.app.closing.set()
        self.chat.close_down()
        self.source.close_down()
        self.library.close()
        self._loading.close()

    def _document_in_view(self) -> str:
        chosen = [file.location for file in self.sidebar.documents.selected()] or list(self.edit.just_added)
        return printable(self.source.path if self.source.isVisible() else chosen[0] if len(chosen) == 1 else "")

    def _collection_chosen(self, collection: int) -> None:
        if collection != self.collection:
            self.show_collection(collection)

    def _chat_chosen(self, chat: int) -> None:
        if chat != self.chat.chat:
            self.chat.open_chat(chat)

    def _declined(self, troubled: list[File]) -> int:
        """How many pictures the user chose to leave. The question comes back when there are more."""
        key = f"pictures/{self.collection}"
        if (declined := int(str(self._memory.value(key, 0)))) > (held := sum(file.is_held for file in troubled)):
            self._memory.setValue(key, held)
        return min(declined, held)

    def _pictures_declined(self, count: int) -> None:
        self._memory.setValue(f"pictures/{self.collection}", count)
        self.refresh()

    def _start_behind(self) -> None:
        from citelight.ui.handover import Listener

        self.closed.connect(Listener(self, self.app.library.home, self.take).close)
        self._opening.close()
        self.app.watch(self._report)
        self._warm_up()

    def _warm_up(self) -> None:
        collections = [self.collection] if self.collection else []
        # A full collection of garbage stops every thread, and need not look through all that has been loaded.
        self._loading.run(lambda: self.app.warm_up(collections), lambda _: gc.freeze())

    def _change_models(self, change: Callable[[], None]) -> None:
        self._loading.run(change, lambda _: self._models_changed(), self.library.failed.emit)

    def _models_changed(self) -> None:
        self.app.background.wake()
        self._warm_up()

    def _look(self, wanted: int | None) -> _Contents:
        library = self.app.library
        if not library.collections.all():
            library.collections.create(OWN_DOCUMENTS)
        collections = library.collections.all()
        current = next((collection for collection in collections if collection.id == wanted), collections[0])
        files = sorted(library.files.of(current.id), key=lambda file: file.name.casefold())
        troubled = [file for file in files if file.has_problem]
        return _Contents(collections, current, files, troubled, library.chats.of(current.id), _summary(files))

    def _show(self, contents: _Contents) -> None:
        if self._shown is None:
            # The window is drawn before anything else wants the processor, the last chat included.
            self.library.run(lambda: self.app.closing.wait(_SETTLING_SECONDS), lambda _: self._start_behind())
        is_another = contents.current.id != self._shown
        self.collection = self._shown = contents.current.id
        self.chat.show_collection(contents.current)
        self._forget_what_is_gone(contents)
        chats = [chat.id for chat in contents.chats]
        if is_another:
            self.source.dismiss()
            last = int(str(self._memory.value(f"chat/{self.collection}", chats[0] if chats else 0)))
            self._memory.remove(f"chat/{self.collection}")
            self.chat.open_chat(last if last in chats else None)
        elif self.chat.chat not in chats and any(chat.id == self.chat.chat for chat in self.sidebar.chats.items):
            self.chat.open_chat(None)  # it was deleted
        with QSignalBlocker(self.sidebar):  # these selections are not the user's
            self.sidebar.show_collections(contents.collections)
            self.sidebar.collections.select({self.collection})
            self.sidebar.show_files(contents.files, contents.troubled, self._declined(contents.troubled))
            self.sidebar.chats.show_items(contents.chats)
            self.sidebar.chats.select({self.chat.chat or 0})
        self.source.follow(contents.files)
        self.edit.ask_for_passwords(contents.troubled)
        if not self._is_indexing:
            self.status.show_idle(self._trouble or contents.summary, is_paused=self.app.background.is_paused)

    def _forget_what_is_gone(self, contents: _Contents) -> None:
        """A limit to documents that have all been removed stays, and says so, rather than widen unasked."""
        scope = self.chat.scope
        paths = {printable(file.location) for file in contents.files} if scope.documents else set()
        documents = tuple(path for path in scope.documents if path in paths) or scope.documents
        collections = tuple(id_ for id_ in scope.collections if any(c.id == id_ for c in contents.collections))
        self.chat.set_scope(replace(scope, documents=documents, collections=collections))

    def _report(self, news: Progress | Exception | None) -> None:
        self.library.post(self._show_indexing, news)

    def _show_indexing(self, news: Progress | Exception | None) -> None:
        news = None if self.app.background.is_paused and isinstance(news, Progress) else news
        self._is_indexing = isinstance(news, Progress)
        self._trouble = f"Reading has stopped. {explain(news)}" if isinstance(news, Exception) else ""
        if isinstance(news, Progress):
            self.status.show_progress(news)
            if not self._refreshing.isActive():
                self._refreshing.start(_REFRESH_MILLISECONDS + len(self.sidebar.files) // 10)
        else:
            self.refresh()


def _summary(files: list[File]) -> str:
    ready = sum(file.status is Status.READY for file in files)
    waiting = sum(file.status is Status.WAITING for file in files)
    parts = [f"{ready:,} document{'' if ready == 1 else 's'} ready"] if ready else []
    parts += [f"{waiting:,} waiting to be read"] if waiting else []
    parts += [f"{absent:,} unavailable"] if (absent := sum(bool(file.absence) for file in files)) else []
    parts += [f"{others:,} not read"] if (others := len(files) - ready - waiting - absent) else []
    return ", ".join(parts)
