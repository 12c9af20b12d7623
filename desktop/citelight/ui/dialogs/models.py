"""The dialog that lists the chat models, to be chosen, downloaded or deleted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from citelight.app.models import Models, display_name
from citelight.domain.models import ModelInfo
from citelight.system.translation import tr
from citelight.ui.dialogs.base import Dialog
from citelight.ui.widgets import ElidedLabel, Part, button, column, frame, label, row, size_of, tool


class ModelsDialog(Dialog):
    chosen = Signal(str)
    delete_wanted = Signal(str)
    file_wanted = Signal()
    folder_wanted = Signal()

    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent, tr("Models"), 560)
        self._models, self._recommended = models, models.recommended()
        cards = [self._card(model) for model in models.chat_models()]
        if path := models.chosen_file:
            in_use = label(tr("In use"), "number", wrap=False)
            cards.append(self._framed(ElidedLabel(display_name(path), "strong"), in_use))
        own = row(
            button(tr("From a file…"), self.closing(self.file_wanted.emit)),
            button(tr("From a folder or stick…"), self.closing(self.folder_wanted.emit)),
        )
        self.fill(*cards, verb=tr("Done"), otherwise="", aside=own)
        self.go.setFocus()

    def _card(self, model: ModelInfo) -> QFrame:
        name, is_here = display_name(model.name), model.is_installed
        notes = [name, size_of(model.megabytes)]
        if model.name == self._recommended:
            notes.append(tr("Recommended"))
        elif self._models.memory_shortage(model.name):
            notes.append(tr("Too large for this computer"))
        about = column(ElidedLabel("  ·  ".join(notes), "strong"), label(model.summary, "small"), spacing=1)
        actions: list[Part] = []
        if is_here and model.name == self._models.chosen:
            actions.append(label(tr("In use"), "number", wrap=False))
        else:
            use = button(tr("Use") if is_here else tr("Download"), self.closing(lambda: self.chosen.emit(model.name)))
            use.setAccessibleName(tr("Use {name}", name=name) if is_here else tr("Download {name}", name=name))
            actions.append(use)
        if is_here and not model.is_shipped:
            delete = self.closing(lambda: self.delete_wanted.emit(model.name))
            actions.append(tool("delete", tr("Delete {name}", name=name), delete))
        return self._framed(about, *(column(None, action, None, spacing=0) for action in actions))

    def _framed(self, *parts: Part) -> QFrame:
        layout = row(*parts, margins=(14, 9, 10, 9))
        layout.setStretch(0, 1)
        return frame(layout, "card")
