"""Keep the sidebar and the chat in step with the library."""

from dataclasses import replace

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from citelight.app.facade import Citelight
from citelight.domain.files import File
from citelight.domain.library import Overview
from citelight.system.paths import printable
from citelight.ui.chat.pane import ChatPane
from citelight.ui.saved_state import SavedState
from citelight.ui.sidebar.pane import Sidebar
from citelight.ui.worker import Worker, only_if


class Presenter(QObject):
    first_loaded = Signal()
    """The library has been read for the first time, and is about to be shown."""
    collection_switched = Signal()
    documents_gone = Signal()
    shown = Signal(object)
    """It carries the overview that the sidebar and the chat now show."""

    def __init__(self, app: Citelight, worker: Worker, state: SavedState, sidebar: Sidebar, chat: ChatPane) -> None:
        super().__init__(worker)
        self._app, self._worker, self._state, self._sidebar, self._chat = app, worker, state, sidebar, chat
        self.collection = state.number("collection") or None
        """This is the collection in view, or the one that is being loaded."""
        self._shown_collection: int | None = None

    def refresh(self) -> None:
        """Read the library off the GUI thread, and show it unless another collection was chosen meanwhile."""
        wanted, typed = self.collection, self._sidebar.chat_filter.text()
        show = only_if(lambda: wanted == self.collection, self._show)
        self._worker.run(lambda: self._app.collections.overview(wanted, typed), show)

    def show_collection(self, collection: int) -> None:
        self.collection = collection
        self.refresh()

    def choose_collection(self, collection: int) -> None:
        if collection != self.collection:
            self.show_collection(collection)

    def choose_chat(self, chat: int) -> None:
        if chat != self._chat.chat:
            self._chat.open_chat(chat)

    def decline_pictures(self, count: int) -> None:
        self._state.keep({f"pictures/{self.collection}": count})
        self.refresh()

    def remember(self) -> None:
        """Keep the collection and the chat in view for the next start."""
        self._state.keep({"collection": self.collection or 0, f"chat/{self.collection}": self._chat.chat or 0})

    def _show(self, overview: Overview) -> None:
        if self._shown_collection is None:
            self.first_loaded.emit()
        is_another = overview.current.id != self._shown_collection
        self.collection = self._shown_collection = overview.current.id
        self._chat.show_collection(overview.current)
        self._trim_scope(overview)
        listed = [*self._chat.queue.unsaved_chats(self.collection), *overview.chats]
        chats = [chat.id for chat in listed]
        deleted = set() if is_another else {chat.id for chat in self._sidebar.all_chats}.difference(chats)
        self._stop_orphaned_answers(overview, deleted)
        if is_another:
            self.collection_switched.emit()
            last = self._state.take(f"chat/{self.collection}", chats[0] if chats else 0)
            self._chat.open_chat(last if last in chats else None)
        elif self._chat.chat in deleted and (self._chat.chat or 0) > 0:
            self._chat.open_chat(None)
        with QSignalBlocker(self._sidebar):  # these selections are not the user's
            self._sidebar.show_collections(overview.collections)
            self._sidebar.collections.select({self.collection})
            declined = self._declined_pictures(overview.problem_files)
            self._sidebar.show_files(overview.files, overview.problem_files, declined)
            self._sidebar.show_chats(listed, overview.matching_chats)
            self._sidebar.chats.select({self._chat.chat or 0})
        before = {file.document for file in self._chat.composer.files if file.document}
        if before.difference(file.document for file in overview.files):
            self.documents_gone.emit()
        self._chat.composer.files = overview.files
        self.shown.emit(overview)

    def _stop_orphaned_answers(self, overview: Overview, deleted_chats: set[int]) -> None:
        """Stop the answers whose chat or collection has been deleted."""
        collections = {collection.id for collection in overview.collections}
        for pending in list(self._chat.queue.pending):
            if pending.chat in deleted_chats or pending.collection not in collections:
                self._chat.queue.stop(pending)

    def _trim_scope(self, overview: Overview) -> None:
        """Drop what is gone from the chat's scope. If all its documents are gone it stays, so as not to widen."""
        scope = self._chat.scope
        paths = {printable(file.location) for file in overview.files} if scope.documents else set()
        documents = tuple(path for path in scope.documents if path in paths) or scope.documents
        collections = tuple(id_ for id_ in scope.collections if any(c.id == id_ for c in overview.collections))
        self._chat.set_scope(replace(scope, documents=documents, collections=collections))

    def _declined_pictures(self, problem_files: list[File]) -> int:
        """Return how many pictures the user chose to leave unread. The question comes back when there are more."""
        key = f"pictures/{self.collection}"
        declined, held = self._state.number(key), sum(file.is_held for file in problem_files)
        if declined > held:
            self._state.keep({key: held})
        return min(declined, held)
