"""The commands that change which model is used, with the warning that comes first."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6 import QtWidgets

from citelight.models import catalogue, recommendation
from citelight.models.catalogue import Model
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.chat.setup import size_of
from citelight.ui.prompts import confirm, message

if TYPE_CHECKING:
    from citelight.ui.window import Window


def name_of(choice: str) -> str:
    return choice.capitalize() if choice in catalogue.CHAT else printable(Path(choice).name)


class Choosing:
    def __init__(self, window: "Window") -> None:
        self._window, self._app, self._models = window, window.app, window.app.models

    def others(self) -> list[str]:
        """The chat models that are here, but not in use."""
        installed = (model.name for model in catalogue.CHAT.values() if model.is_installed(self._models.folder))
        return [name for name in installed if name != self._models.chosen]

    def manage(self) -> None:
        from citelight.ui.models.dialog import ModelsDialog

        ModelsDialog(self._window, self._models, self).open()

    def choose(self, model: Model, *, at_once: bool = False) -> None:
        setup = self._window.chat.setup

        def fetch() -> None:
            self._window.middle.switch("chat")
            (setup.get if at_once else setup.offer)(model)

        if model.is_installed(self._models.folder):
            self.use(model.name)
        elif setup.is_downloading:
            message(self._window, tr("Another download is running. Pause it first, or wait for it to finish.")).open()
        else:
            self.if_it_fits(model.name, fetch)

    def use(self, choice: str) -> None:
        self.if_it_fits(choice, lambda: self._change(lambda: self._app.use_model(choice)))

    def if_it_fits(self, choice: str, go_on: Callable[[], object]) -> None:
        megabytes = 0 if choice in catalogue.ENCODERS else self._models.megabytes(choice)
        if not megabytes or (computer := self._models.computer()).holds(megabytes):
            go_on()
            return
        needed, memory = size_of(recommendation.memory_for(megabytes)), size_of(computer.memory)
        confirm(
            self._window,
            tr("{name} is too large for this computer.", name=name_of(choice)),
            tr(
                "It needs about {needed} of memory, and there is {memory}. The computer could become very slow. "
                "A smaller model is the better choice.",
                needed=needed,
                memory=memory,
            ),
            tr("Use it anyway"),
            go_on,
        )

    def choose_file(self) -> None:
        if path := QtWidgets.QFileDialog.getOpenFileName(
            self._window, tr("Choose a model"), filter=tr("Models (*.gguf)")
        )[0]:
            self.use(path)

    def choose_folder(self) -> None:
        if folder := QtWidgets.QFileDialog.getExistingDirectory(self._window, tr("Choose a folder with models")):
            self._window.status.show_idle(tr("Looking for models…"))
            self._window.loading.run(lambda: self._models.take_from(Path(folder)), self._taken)

    def delete(self, model: Model) -> None:
        confirm(
            self._window,
            tr("Delete the {name} model?", name=name_of(model.name)),
            tr("It can be downloaded again. Your documents and chats are not touched."),
            tr("Delete"),
            lambda: self._change(lambda: self._app.delete_model(model)),
        )

    def use_gpu(self, is_on: bool) -> None:
        self._change(lambda: self._app.use_gpu(is_on))

    def _taken(self, choices: list[str]) -> None:
        from citelight.ui.dialog import ChoiceDialog

        self._changed()
        if choices[1:]:
            names = list(map(name_of, choices))
            ChoiceDialog(
                self._window, tr("Which model?"), names, tr("Use"), lambda number: self.use(choices[number])
            ).open()
        elif choices:
            self.use(choices[0])

    def _change(self, change: Callable[[], None]) -> None:
        self._window.loading.run(change, lambda _: self._changed())

    def _changed(self) -> None:
        if self._window.chat.setup.isVisibleTo(self._window.chat):
            self._window.chat.setup.offer_what_is_missing()
        self._window.chat.setup.changed.emit()
        self._window.refresh()
