"""The Settings dialog."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from citelight.app.models import LEFT_GPU, Models, display_name
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.dialogs.base import Dialog, form
from citelight.ui.saved_state import SavedState
from citelight.ui.widgets import ElidedLabel, button, column, frame, label, row, tool


class SettingsDialog(Dialog):
    models_wanted = Signal()
    backup_wanted = Signal()
    restore_wanted = Signal()
    gpu_toggled = Signal(bool)

    def __init__(self, parent: QWidget, models: Models, state: SavedState) -> None:
        super().__init__(parent, tr("Settings"))
        self._models, self._state = models, state
        self.text_size = QComboBox()
        self.text_size.addItems([f"{size}%" for size in theme.TEXT_SIZES])
        self.text_size.setCurrentIndex(theme.TEXT_SIZES.index(state.text_size))
        self.text_size.currentIndexChanged.connect(self._resize_text)
        self._model = ElidedLabel()
        model = row(self._model, button(tr("Change…"), self.closing(self.models_wanted.emit)))
        library = row(
            button(tr("Back up…"), self.closing(self.backup_wanted.emit)),
            button(tr("Restore…"), self.closing(self.restore_wanted.emit)),
            None,
        )
        self.chat_device, self.search_device = label(selectable=True), label(selectable=True)
        self.trouble = label(LEFT_GPU, "warning")
        self.use_gpu = QCheckBox(tr("Use the graphics card when it can help"))
        self.use_gpu.setChecked(self._models.use_gpu)
        self.use_gpu.toggled.connect(self.gpu_toggled)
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
        self._state.set_text_size(theme.TEXT_SIZES[number])
        QTimer.singleShot(0, self, self.fit)

    def _unfold(self) -> None:
        self._folded.setVisible(self._folded.isHidden())
        self.advanced.setIcon(theme.icon("right" if self._folded.isHidden() else "down"))
        self.fit()

    def _show_models(self) -> None:
        devices, chosen = self._models.devices(), self._models.chosen
        self._model.setText(display_name(chosen) if chosen else tr("None: answers are quotes"))
        self.chat_device.setText(devices.chat or (tr("Not loaded yet") if chosen else tr("No model is installed")))
        self.search_device.setText(devices.search)
        self.trouble.setVisible(devices.has_left_gpu)
