"""Choose, import and delete models, with a warning before one that is too large."""

from collections.abc import Callable
from pathlib import Path

from PySide6 import QtWidgets

from citelight.app.models import display_name
from citelight.system.translation import tr
from citelight.ui.actions.context import Context
from citelight.ui.dialogs.standard import confirm, message
from citelight.ui.widgets import size_of


class ModelActions:
    def __init__(self, context: Context) -> None:
        self._context, self._app, self._parent = context, context.app, context.parent
        self._chat, self._models = context.chat, context.app.models

    def others(self) -> list[str]:
        """Return the names of the chat models that are installed, but not in use."""
        return [name for name in self._models.installed_chat_models() if name != self._models.chosen]

    def manage(self) -> None:
        from citelight.ui.dialogs.models import ModelsDialog

        dialog = ModelsDialog(self._parent, self._models)
        dialog.chosen.connect(lambda name: self.choose(name, at_once=True))
        dialog.delete_wanted.connect(self.delete)
        dialog.file_wanted.connect(self.choose_file)
        dialog.folder_wanted.connect(self.choose_folder)
        dialog.open()

    def choose(self, name: str, *, at_once: bool = False) -> None:
        """Use a model of the catalogue. If it is not installed, offer its download, or begin that at once."""
        setup = self._chat.setup

        def fetch() -> None:
            self._chat.attention_wanted.emit()
            if at_once:
                setup.get(name)
            else:
                setup.offer(name)

        if self._models.info(name).is_installed:
            self.use(name)
        elif setup.is_downloading:
            message(self._parent, tr("Another download is running. Pause it first, or wait for it to finish.")).open()
        else:
            self.if_it_fits(name, fetch)

    def use(self, choice: str) -> None:
        self.if_it_fits(choice, lambda: self._change(lambda: self._app.use_model(choice)))

    def if_it_fits(self, choice: str, go_on: Callable[[], object]) -> None:
        """Go on with a model at once if it fits in memory, and otherwise only if the user insists."""
        shortage = self._models.memory_shortage(choice)
        if shortage is None:
            go_on()
            return
        needed, memory = size_of(shortage.needed), size_of(shortage.available)
        confirm(
            self._parent,
            tr("{name} is too large for this computer.", name=display_name(choice)),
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
        path, _ = QtWidgets.QFileDialog.getOpenFileName(
            self._parent, tr("Choose a model"), filter=tr("Models (*.gguf)")
        )
        if path:
            self.use(path)

    def choose_folder(self) -> None:
        if folder := QtWidgets.QFileDialog.getExistingDirectory(self._parent, tr("Choose a folder with models")):
            self._context.status.show_idle(tr("Looking for models…"))
            self._context.slow_worker.run(lambda: self._models.take_from(Path(folder)), self._taken)

    def delete(self, name: str) -> None:
        confirm(
            self._parent,
            tr("Delete the {name} model?", name=display_name(name)),
            tr("It can be downloaded again. Your documents and chats are not touched."),
            tr("Delete"),
            lambda: self._change(lambda: self._app.delete_model(name)),
        )

    def use_gpu(self, is_on: bool) -> None:
        self._change(lambda: self._app.use_gpu(is_on))

    def _taken(self, choices: list[str]) -> None:
        from citelight.ui.dialogs.base import ChoiceDialog

        self._changed()
        if len(choices) > 1:
            names = list(map(display_name, choices))
            ChoiceDialog(
                self._parent, tr("Which model?"), names, tr("Use"), lambda number: self.use(choices[number])
            ).open()
        elif choices:
            self.use(choices[0])

    def _change(self, change: Callable[[], None]) -> None:
        self._context.slow_worker.run(change, lambda _: self._changed())

    def _changed(self) -> None:
        if self._chat.setup.isVisibleTo(self._chat):
            self._chat.setup.offer_what_is_missing()
        self._chat.setup.changed.emit()
        self._context.presenter.refresh()
