"""The Settings dialog."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox

from citelight.app.models import LEFT_GPU
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.dialog import Dialog, form
from citelight.ui.models.choosing import name_of
from citelight.ui.widgets import ElidedLabel, button, column, frame, label, row, tool

if TYPE_CHECKING:
    from citelight.ui.window import Window


class SettingsDialog(Dialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, tr("Settings"))
        self._window, self._models = window, window.app.models
        self.text_size = QComboBox()
        self.text_size.addItems([f"{size}%" for size in theme.TEXT_SIZES])
        self.text_size.setCurrentIndex(theme.TEXT_SIZES.index(window.memory.text_size))
        self.text_size.currentIndexChanged.connect(self._resize_text)
        self._model = ElidedLabel()
        model = row(self._model, button(tr("Change…"), self.closing(window.models.manage)))
        library = row(
            button(tr("Back up…"), self.closing(window.backups.back_up)),
            button(tr("Restore…"), self.closing(window.backups.restore)),
            None,
        )
        self.chat_device, self.search_device = label(selectable=True), label(selectable=True)
        self.trouble = label(LEFT_GPU, "warning")
        self.use_gpu = QCheckBox(tr("Use the graphics card when it can help"))
        self.use_gpu.setChecked(self._models.use_gpu)
        self.use_gpu.toggled.connect(window.models.use_gpu)
        devices = form({tr("Writing answers"): self.chat_device, tr("Searching"): self.search_device})
        self._folded = frame(column(self.use_gpu, devices, self.trouble, margins=(6, 0, 0, 0)))
        self._folded.hide()
        self.advanced = tool("right", tr("Advanced"), self._unfold, named=True)
        watching = QTimer(self, interval=300)  # models load behind it
        watching.timeout.connect(self._show_models)
        watching.start()
        self._show_models()
        basics = form({tr("Text size"): self.text_size, tr("Model"): frame(model), tr("Library"): frame(library)})
        self.fill(basics, 4, row(self.advanced, None), self._folded, verb=tr("Done"), otherwise="")

    def _resize_text(self, number: int) -> None:
        self._window.memory.set_text_size(theme.TEXT_SIZES[number])
        QTimer.singleShot(0, self, self.fit)

    def _unfold(self) -> None:
        self._folded.setVisible(self._folded.isHidden())
        self.advanced.setIcon(theme.icon("right" if self._folded.isHidden() else "down"))
        self.fit()

    def _show_models(self) -> None:
        devices, chosen = self._models.devices(), self._models.chosen
        self._model.setText(name_of(chosen) if chosen else tr("None: answers are quotes"))
        self.chat_device.setText(devices.chat or (tr("Not loaded yet") if chosen else tr("No model is installed")))
        self.search_device.setText(devices.search)
        self.trouble.setVisible(devices.has_left_gpu)
