"""The menu bar, and the lists' context menus."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from citelight.models import catalogue
from citelight.system.translation import tr
from citelight.ui.chat.setup import size_of
from citelight.ui.models.choosing import name_of
from citelight.ui.sidebar.pane import offer
from citelight.ui.widgets import literal

if TYPE_CHECKING:
    from citelight.ui.chat.turn import TurnView
    from citelight.ui.source.pane import SourcePane
    from citelight.ui.window import Window

Key = QKeySequence.StandardKey


def _add(menu: QMenu, name: str, chosen: Callable[[], object], key: str | Key = "") -> QAction:
    action = menu.addAction(name)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: chosen())
    return action


def build(window: "Window") -> None:
    for name, fill in (
        (tr("&File"), _files),
        (tr("&Edit"), _edit),
        (tr("&View"), _view),
        (tr("&Chat"), _chat),
        (tr("&Source"), _source),
    ):
        fill(window, window.menuBar().addMenu(name))
    models = window.menuBar().addMenu(tr("&Models"))
    models.aboutToShow.connect(lambda: _list_models(window, models))
    _list_models(window, models)  # macOS hides a menu that starts empty
    about = _add(window.menuBar().addMenu(tr("&Help")), tr("About Citelight"), lambda: _about(window))
    about.setMenuRole(QAction.MenuRole.AboutRole)


def offer_retry(window: "Window", view: "TurnView") -> None:
    """At once, if there is no other model to choose."""
    if not (others := window.models.others()):
        window.chat.retry(view)
        return
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _add(menu, tr("Try again"), lambda: window.chat.retry(view))
    for name in others:
        retry = functools.partial(window.models.if_it_fits, name, functools.partial(window.chat.retry, view, name))
        _add(menu, tr("Try again with the {name} model", name=name_of(name)), retry)
    menu.popup(view.retry.mapToGlobal(view.retry.rect().bottomLeft()))


def _files(window: "Window", menu: QMenu) -> None:
    sidebar, edit = window.sidebar, window.edit
    sidebar.add_menu.addAction(_add(menu, tr("Add files…"), edit.choose_files, Key.Open))
    sidebar.add_menu.addAction(_add(menu, tr("Add a folder…"), edit.choose_folder, "Ctrl+Shift+O"))
    menu.addSeparator()
    _add(menu, tr("New collection…"), edit.create_collection, "Ctrl+Shift+N")
    menu.addAction(offer(sidebar.collections, tr("Rename collection…"), edit.rename_collection, "F2"))
    menu.addAction(offer(sidebar.collections, tr("Delete collection…"), edit.delete_collection, "Del"))
    menu.addSeparator()
    _add(menu, tr("Back up the library…"), window.backups.back_up)
    _add(menu, tr("Restore a backup…"), window.backups.restore)
    menu.addSeparator()
    _add(menu, tr("Settings…"), window.open_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
    _add(menu, tr("Quit"), window.close, Key.Quit).setMenuRole(QAction.MenuRole.QuitRole)


def _edit(window: "Window", menu: QMenu) -> None:
    documents, edit = window.sidebar.documents, window.edit
    _add(menu, tr("Undo deleting a chat"), window.chats.undo, Key.Undo)
    _add(menu, tr("Find…"), window.find_words, Key.Find)
    _add(menu, tr("Search the chats"), window.sidebar.toggle_chat_filter, "Ctrl+K")
    menu.addSeparator()
    offer(documents, tr("Ask about these only"), window.limit_to_selection)
    offer(documents, tr("Summarise"), window.whole.summarise_selection)
    offer(documents, tr("Show in folder"), edit.show_in_folder)
    offer(documents, tr("Move to another collection…"), edit.move_documents)
    offer(documents, tr("Read again"), edit.read_again)
    offer(documents, tr("Find its folder…"), edit.relink)
    offer(documents, tr("Remove from collection…"), edit.remove_documents, "Del")
    menu.addMenu(tr("Selected documents")).addActions(documents.actions())


def _view(window: "Window", menu: QMenu) -> None:
    for number, (view, tab) in enumerate(window.middle.tabs.items(), 1):
        _add(menu, tab.text(), functools.partial(window.middle.switch, view), f"Ctrl+{number}")
    _add(menu, tr("Next pane"), window.focus_next_pane, "F6")
    menu.addSeparator()
    _add(menu, tr("Larger text"), lambda: window.memory.step_text_size(1), "Ctrl+Shift+.")
    _add(menu, tr("Smaller text"), lambda: window.memory.step_text_size(-1), "Ctrl+Shift+,")


def _chat(window: "Window", menu: QMenu) -> None:
    _add(menu, tr("New chat"), window.new_chat, Key.New)
    _add(menu, tr("Where to look…"), window.choose_scope, "Ctrl+L")
    _add(menu, tr("Stop"), window.escape, "Esc")
    menu.addSeparator()
    for name, chosen in {
        tr("Summarise"): window.whole.summarise,
        tr("Summarise thoroughly"): lambda: window.whole.summarise(is_thorough=True),
        tr("Ask each document…"): window.whole.ask_each,
        tr("Calculate in a table…"): window.whole.calculate,
        tr("Compare"): window.whole.compare,
        tr("Check a text…"): window.whole.check_text,
        tr("List the documents"): window.whole.list_documents,
    }.items():
        window.chat.composer.whole.addAction(_add(menu, name, chosen))
    menu.addSeparator()
    menu.addAction(offer(window.sidebar.chats, tr("Rename chat…"), window.chats.rename, "F2"))
    window.sidebar.chats.addAction(_add(menu, tr("Export chat…"), window.chats.export, "Ctrl+E"))
    menu.addAction(offer(window.sidebar.chats, tr("Delete chat"), window.chats.delete, "Del"))


def _source(window: "Window", menu: QMenu) -> None:
    def add(name: str, command: Callable[["SourcePane"], object], key: str | Key = "") -> QAction:
        return _add(menu, name, lambda: window.is_source_open and command(window.source), key)

    add(tr("Next citation"), lambda source: source.step(1), "Ctrl+]")
    add(tr("Previous citation"), lambda source: source.step(-1), "Ctrl+[")
    menu.addSeparator()
    add(tr("Find next"), lambda source: source.finder.step(1), Key.FindNext)
    add(tr("Find previous"), lambda source: source.finder.step(-1), Key.FindPrevious)
    window.source_actions = [
        add(tr("Copy"), lambda source: source.selected.copy()),
        add(tr("Ask about this"), lambda source: source.selected.ask_about(), "Ctrl+Shift+A"),
    ]
    menu.addSeparator()
    add(tr("Zoom in"), lambda source: source.zoom_in.click(), Key.ZoomIn)
    add(tr("Zoom out"), lambda source: source.zoom_out.click(), Key.ZoomOut)
    add(tr("Fit to width"), lambda source: source.zoom(), "Ctrl+0")
    add(tr("Close the source"), lambda source: source.dismiss(), "Ctrl+W")


def _list_models(window: "Window", menu: QMenu) -> None:
    models = window.app.models

    def entry(name: str, model: catalogue.Model, is_on: bool) -> None:
        text = (
            name
            if model.is_installed(models.folder)
            else tr("{name} (download {size})", name=name, size=size_of(model.megabytes))
        )
        action = _add(menu, text, functools.partial(window.models.choose, model))
        action.setCheckable(True)
        action.setChecked(is_on)

    menu.clear()
    for model in sorted(catalogue.CHAT.values(), key=lambda model: model.installed_megabytes):
        entry(name_of(model.name), model, model.name == models.chosen)
    own = models.chosen if models.chosen and not models.chosen_from_catalogue else None
    action = _add(menu, literal(f"{name_of(own)}…") if own else tr("My own model file…"), window.models.choose_file)
    action.setCheckable(True)
    action.setChecked(bool(own))
    menu.addSeparator()
    is_multilingual = models.search.encoder == "multilingual"
    entry(
        tr("Search across languages"),
        catalogue.ENCODERS["english" if is_multilingual else "multilingual"],
        is_multilingual,
    )
    menu.addSeparator()
    _add(menu, tr("Manage models…"), window.models.manage)
    _add(menu, tr("Repair"), window.chat.setup.repair)


def _about(window: "Window") -> None:
    from citelight.ui.about import AboutDialog

    AboutDialog(window).open()
