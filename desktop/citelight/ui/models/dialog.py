"""The chat models side by side."""

import functools

from PySide6.QtWidgets import QFrame, QWidget

from citelight.app.models import Models
from citelight.models import catalogue, recommendation
from citelight.system.translation import tr
from citelight.ui.chat.setup import size_of
from citelight.ui.dialog import Dialog
from citelight.ui.models.choosing import Choosing, name_of
from citelight.ui.widgets import ElidedLabel, Part, button, column, frame, label, row, tool


class ModelsDialog(Dialog):
    def __init__(self, parent: QWidget, models: Models, choosing: Choosing) -> None:
        super().__init__(parent, tr("Models"), 560)
        self._models, self._choosing, self._computer = models, choosing, models.computer()
        cards = [
            self._card(model) for model in sorted(catalogue.CHAT.values(), key=lambda model: model.installed_megabytes)
        ]
        if models.chosen and not models.chosen_from_catalogue:
            cards.append(
                self._framed(ElidedLabel(name_of(models.chosen), "strong"), label(tr("In use"), "number", wrap=False))
            )
        own = row(
            button(tr("From a file…"), self.closing(choosing.choose_file)),
            button(tr("From a folder or stick…"), self.closing(choosing.choose_folder)),
        )
        self.fill(*cards, verb=tr("Done"), otherwise="", aside=own)
        self.go.setFocus()

    def _card(self, model: catalogue.Model) -> QFrame:
        name, is_here = name_of(model.name), model.is_installed(self._models.folder)
        notes = [name, size_of(model.megabytes)]
        if model == recommendation.recommended(self._computer):
            notes.append(tr("Recommended"))
        elif not self._computer.holds(model.installed_megabytes):
            notes.append(tr("Too large for this computer"))
        about = column(ElidedLabel("  ·  ".join(notes), "strong"), label(model.summary, "small"), spacing=1)
        choose = self.closing(functools.partial(self._choosing.choose, model, at_once=True))
        actions: list[Part] = [label(tr("In use"), "number", wrap=False)]
        if not (is_here and model.name == self._models.chosen):
            actions = [use := button(tr("Use") if is_here else tr("Download"), choose)]
            use.setAccessibleName(tr("Use {name}", name=name) if is_here else tr("Download {name}", name=name))
        if is_here and not model.is_shipped:
            actions.append(
                tool("delete", tr("Delete {name}", name=name), self.closing(lambda: self._choosing.delete(model)))
            )
        return self._framed(about, *(column(None, action, None, spacing=0) for action in actions))

    def _framed(self, *parts: Part) -> QFrame:
        layout = row(*parts, margins=(14, 9, 10, 9))
        layout.setStretch(0, 1)
        return frame(layout, "card")
