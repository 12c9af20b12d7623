"""The menu bar, and the lists' context menus."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from citelight.app.models import display_name
from citelight.domain.models import ModelInfo
from citelight.system.translation import tr
from citelight.ui.actions.backups import BackupActions
from citelight.ui.actions.chats import ChatActions
from citelight.ui.actions.context import Context
from citelight.ui.actions.library import LibraryActions
from citelight.ui.actions.models import ModelActions
from citelight.ui.actions.requests import RequestActions
from citelight.ui.chat.turn import TurnView
from citelight.ui.tab_pane import TabPane
from citelight.ui.widgets import literal, size_of

if TYPE_CHECKING:
    from citelight.ui.source.pane import SourcePane

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Actions:
    library: LibraryActions
    chats: ChatActions
    requests: RequestActions
    models: ModelActions
    backups: BackupActions


class Menus(QObject):
    """Calls the actions, and signals the commands that concern the window or move between its panes."""

    settings_wanted = Signal()
    about_wanted = Signal()
    quit_wanted = Signal()
    find_wanted = Signal()
    next_pane_wanted = Signal()
    new_chat_wanted = Signal()
    stop_wanted = Signal()
    text_size_stepped = Signal(int)
    source_command = Signal(object)
    """It carries a function that is to be called with the source pane, if that is open."""

    def __init__(self, bar: QMenuBar, context: Context, actions: Actions, tabs: TabPane) -> None:
        super().__init__(bar)
        self._context, self._actions, self._tabs = context, actions, tabs
        self._sidebar, self._chat = context.sidebar, context.chat
        self.selection_actions: list[QAction] = []
        """These belong in the source pane's context menu too."""
        self._fill_file(bar.addMenu(tr("&File")))
        self._fill_edit(bar.addMenu(tr("&Edit")))
        self._fill_view(bar.addMenu(tr("&View")))
        self._fill_chat(bar.addMenu(tr("&Chat")))
        self._fill_source(bar.addMenu(tr("&Source")))
        models = bar.addMenu(tr("&Models"))
        models.aboutToShow.connect(lambda: self._fill_models(models))
        self._fill_models(models)  # macOS hides a menu that starts empty
        about = _add(bar.addMenu(tr("&Help")), tr("About Citelight"), self.about_wanted.emit)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def offer_retry(self, view: TurnView) -> None:
        """Offer the models with which a question can be tried again, or try it at once if there is only one."""
        models = self._actions.models
        if not (others := models.others()):
            self._chat.retry(view)
            return
        menu = QMenu(self._context.parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _add(menu, tr("Try again"), lambda: self._chat.retry(view))
        for name in others:
            retry = functools.partial(models.if_it_fits, name, functools.partial(self._chat.retry, view, name))
            _add(menu, tr("Try again with the {name} model", name=display_name(name)), retry)
        menu.popup(view.retry.mapToGlobal(view.retry.rect().bottomLeft()))

    def _fill_file(self, menu: QMenu) -> None:
        sidebar, library, backups = self._sidebar, self._actions.library, self._actions.backups
        sidebar.add_menu.addAction(_add(menu, tr("Add files…"), library.choose_files, Key.Open))
        sidebar.add_menu.addAction(_add(menu, tr("Add a folder…"), library.choose_folder, "Ctrl+Shift+O"))
        menu.addSeparator()
        _add(menu, tr("New collection…"), library.create_collection, "Ctrl+Shift+N")
        menu.addAction(_add_to_list(sidebar.collections, tr("Rename collection…"), library.rename_collection, "F2"))
        menu.addAction(_add_to_list(sidebar.collections, tr("Delete collection…"), library.delete_collection, "Del"))
        menu.addSeparator()
        _add(menu, tr("Back up the library…"), backups.back_up)
        _add(menu, tr("Restore a backup…"), backups.restore)
        menu.addSeparator()
        _add(menu, tr("Settings…"), self.settings_wanted.emit, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
        _add(menu, tr("Quit"), self.quit_wanted.emit, Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        documents, library, requests = self._sidebar.documents, self._actions.library, self._actions.requests
        _add(menu, tr("Undo deleting a chat"), self._actions.chats.undo, Key.Undo)
        _add(menu, tr("Find…"), self.find_wanted.emit, Key.Find)
        _add(menu, tr("Search the chats"), self._sidebar.toggle_chat_filter, "Ctrl+K")
        menu.addSeparator()
        _add_to_list(documents, tr("Ask about these only"), requests.limit_to_selection)
        _add_to_list(documents, tr("Summarise"), requests.summarise_selection)
        _add_to_list(documents, tr("Show in folder"), library.show_in_folder)
        _add_to_list(documents, tr("Move to another collection…"), library.move_documents)
        _add_to_list(documents, tr("Read again"), library.read_again)
        _add_to_list(documents, tr("Find its folder…"), library.relink)
        _add_to_list(documents, tr("Remove from collection…"), library.remove_documents, "Del")
        menu.addMenu(tr("Selected documents")).addActions(documents.actions())

    def _fill_view(self, menu: QMenu) -> None:
        for number, (view, tab) in enumerate(self._tabs.tabs.items(), 1):
            _add(menu, tab.text(), functools.partial(self._tabs.switch, view), f"Ctrl+{number}")
        _add(menu, tr("Next pane"), self.next_pane_wanted.emit, "F6")
        menu.addSeparator()
        _add(menu, tr("Larger text"), lambda: self.text_size_stepped.emit(1), "Ctrl+Shift+.")
        _add(menu, tr("Smaller text"), lambda: self.text_size_stepped.emit(-1), "Ctrl+Shift+,")

    def _fill_chat(self, menu: QMenu) -> None:
        requests, chats, chat_list = self._actions.requests, self._actions.chats, self._sidebar.chats
        _add(menu, tr("New chat"), self.new_chat_wanted.emit, Key.New)
        _add(menu, tr("Where to look…"), requests.choose_scope, "Ctrl+L")
        _add(menu, tr("Stop"), self.stop_wanted.emit, "Esc")
        menu.addSeparator()
        for name, chosen in {
            tr("Summarise"): requests.summarise,
            tr("Summarise thoroughly"): lambda: requests.summarise(is_thorough=True),
            tr("Ask each document…"): requests.ask_each,
            tr("Calculate in a table…"): requests.calculate,
            tr("Compare"): requests.compare,
            tr("Check a text…"): requests.check_text,
            tr("List the documents"): requests.list_documents,
        }.items():
            self._chat.composer.tools_menu.addAction(_add(menu, name, chosen))
        menu.addSeparator()
        menu.addAction(_add_to_list(chat_list, tr("Rename chat…"), chats.rename, "F2"))
        chat_list.addAction(_add(menu, tr("Export chat…"), chats.export, "Ctrl+E"))
        menu.addAction(_add_to_list(chat_list, tr("Delete chat"), chats.delete, "Del"))

    def _fill_source(self, menu: QMenu) -> None:
        def add(name: str, command: Callable[["SourcePane"], object], key: str | Key = "") -> QAction:
            return _add(menu, name, lambda: self.source_command.emit(command), key)

        add(tr("Next citation"), lambda source: source.step(1), "Ctrl+]")
        add(tr("Previous citation"), lambda source: source.step(-1), "Ctrl+[")
        menu.addSeparator()
        add(tr("Find next"), lambda source: source.finder.step(1), Key.FindNext)
        add(tr("Find previous"), lambda source: source.finder.step(-1), Key.FindPrevious)
        self.selection_actions = [
            add(tr("Copy"), lambda source: source.selected.copy()),
            add(tr("Ask about this"), lambda source: source.selected.ask_about(), "Ctrl+Shift+A"),
        ]
        menu.addSeparator()
        add(tr("Zoom in"), lambda source: source.zoom_in.click(), Key.ZoomIn)
        add(tr("Zoom out"), lambda source: source.zoom_out.click(), Key.ZoomOut)
        add(tr("Fit to width"), lambda source: source.zoom(), "Ctrl+0")
        add(tr("Close the source"), lambda source: source.dismiss(), "Ctrl+W")

    def _fill_models(self, menu: QMenu) -> None:
        models, actions = self._context.app.models, self._actions.models

        def add_choice(name: str, chosen: Callable[[], object], is_on: bool) -> None:
            action = _add(menu, name, chosen)
            action.setCheckable(True)
            action.setChecked(is_on)

        def add_model(name: str, model: ModelInfo, is_on: bool) -> None:
            if not model.is_installed:
                name = tr("{name} (download {size})", name=name, size=size_of(model.megabytes))
            add_choice(name, functools.partial(actions.choose, model.name), is_on)

        menu.clear()
        for model in models.chat_models():
            add_model(display_name(model.name), model, model.name == models.chosen)
        own = models.chosen_file
        add_choice(
            literal(f"{display_name(own)}…") if own else tr("My own model file…"), actions.choose_file, bool(own)
        )
        menu.addSeparator()
        is_multilingual = models.encoder == "multilingual"
        other_encoder = models.info("english" if is_multilingual else "multilingual")
        add_model(tr("Search across languages"), other_encoder, is_multilingual)
        menu.addSeparator()
        _add(menu, tr("Manage models…"), actions.manage)
        _add(menu, tr("Repair"), self._chat.setup.repair)


def _add(menu: QMenu, name: str, chosen: Callable[[], object], key: str | Key = "") -> QAction:
    action = menu.addAction(name)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: chosen())
    return action


def _add_to_list(widget: QWidget, name: str, chosen: Callable[[], object], key: str = "") -> QAction:
    """Put an action in a list's context menu. Its key works only while the list has the focus."""
    action = QAction(name, widget)
    action.setShortcut(QKeySequence(key))
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(lambda: chosen())
    widget.addAction(action)
    return action
