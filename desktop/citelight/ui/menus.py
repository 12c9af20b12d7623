"""The menu bar, and the lists' context menus."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtWidgets
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from citelight.models import catalogue
from citelight.ui.chat.setup import size_of
from citelight.ui.sidebar.pane import offer
from citelight.ui.widgets import literal

if TYPE_CHECKING:
    from citelight.ui.window import Window

Key = QKeySequence.StandardKey


def _add(menu: QMenu, name: str, chosen: Callable[[], object], key: str | Key = "") -> QAction:
    action = menu.addAction(name)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: chosen())
    return action


def build(window: "Window") -> None:
    sidebar, source, edit = window.sidebar, window.source, window.edit
    files = window.menuBar().addMenu("&File")
    sidebar.add_menu.addAction(_add(files, "Add files…", edit.choose_files, Key.Open))
    sidebar.add_menu.addAction(_add(files, "Add a folder…", edit.choose_folder, "Ctrl+Shift+O"))
    files.addSeparator()
    _add(files, "New collection…", edit.create_collection, "Ctrl+Shift+N")
    files.addAction(offer(sidebar.collections, "Rename collection…", edit.rename_collection, "F2"))
    files.addAction(offer(sidebar.collections, "Delete collection…", edit.delete_collection, "Del"))
    files.addSeparator()
    _add(files, "Settings…", window.open_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
    _add(files, "Quit", window.close, Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)
    offer(sidebar.documents, "Ask about these only", window.limit_to_selection)
    offer(sidebar.documents, "Summarise", window.whole.summarise_selection)
    offer(sidebar.documents, "Read again", edit.read_again)
    offer(sidebar.documents, "Find its folder…", edit.relink)
    offer(sidebar.documents, "Remove from collection…", edit.remove_documents, "Del")
    offer(sidebar.chats, "Delete chat…", edit.delete_chat, "Del")

    chat = window.menuBar().addMenu("&Chat")
    _add(chat, "New chat", window.new_chat, Key.New)
    _add(chat, "Where to look…", window.choose_scope, "Ctrl+L")
    _add(chat, "Stop", window.chat.stop, "Esc")
    chat.addSeparator()
    for name, chosen in {
        "Summarise": window.whole.summarise,
        "Summarise thoroughly": lambda: window.whole.summarise(is_thorough=True),
        "Ask each document…": window.whole.ask_each,
        "Calculate in a sheet…": window.whole.calculate,
        "List the documents": window.whole.list_documents,
    }.items():
        window.chat.composer.whole.addAction(_add(chat, name, chosen))

    view = window.menuBar().addMenu("&Source")
    _add(view, "Next citation", lambda: source.step(1), "Ctrl+]")
    _add(view, "Previous citation", lambda: source.step(-1), "Ctrl+[")
    view.addSeparator()
    _add(view, "Zoom in", source.zoom_in.click, Key.ZoomIn)
    _add(view, "Zoom out", source.zoom_out.click, Key.ZoomOut)
    _add(view, "Fit to width", source.zoom, "Ctrl+0")

    models = window.menuBar().addMenu("&Models")
    models.aboutToShow.connect(lambda: _list_models(window, models))
    _list_models(window, models)  # macOS hides a menu that starts empty


def _list_models(window: "Window", menu: QMenu) -> None:
    models = window.app.models

    def choose(model: catalogue.Model) -> None:
        if model.is_installed(models.folder):
            window.use_model(model.name)
        else:
            window.chat.setup.offer(model)

    def entry(name: str, model: catalogue.Model, is_on: bool) -> None:
        download = "" if model.is_installed(models.folder) else f" (download {size_of(model.megabytes)})"
        action = _add(menu, name + download, functools.partial(choose, model))
        action.setCheckable(True)
        action.setChecked(is_on)

    def choose_file() -> None:
        if path := QtWidgets.QFileDialog.getOpenFileName(window, "Choose a model", filter="Models (*.gguf)")[0]:
            window.use_model(path)

    menu.clear()
    for model in sorted(catalogue.CHAT.values(), key=lambda model: model.megabytes):
        entry(model.name.capitalize(), model, model.name == models.chosen)
    own = models.chosen if models.chosen and not models.chosen_from_catalogue else None
    action = _add(menu, literal(f"{Path(own).name}…") if own else "My own model file…", choose_file)
    action.setCheckable(True)
    action.setChecked(bool(own))
    menu.addSeparator()
    is_multilingual = models.search.encoder == "multilingual"
    entry(
        "Search across languages", catalogue.ENCODERS["english" if is_multilingual else "multilingual"], is_multilingual
    )
    menu.addSeparator()
    _add(menu, "Repair", window.chat.setup.repair)
