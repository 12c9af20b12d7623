"""The Settings dialog."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QWidget

from citelight.api.models import LEFT_GPU, Models
from citelight.ui.widgets import button, column, label, row


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, models: Models, use_gpu: Callable[[bool], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._models = models
        self.chat_device, self.search_device = label(selectable=True), label(selectable=True)
        self.trouble = label(LEFT_GPU, "warning")
        self.use_gpu = QCheckBox("Use the graphics card when it can help")
        self.use_gpu.setChecked(models.use_gpu)
        self.use_gpu.toggled.connect(use_gpu)
        devices = QFormLayout(horizontalSpacing=16, verticalSpacing=6)
        devices.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        devices.addRow(label("Writing answers", "muted", wrap=False), self.chat_device)
        devices.addRow(label("Searching", "muted", wrap=False), self.search_device)
        done = button("Done", self.accept)
        done.setDefault(True)
        parts = (label("Where the work is done", "strong"), devices, self.trouble, 4, self.use_gpu, None, 8)
        self.setLayout(column(*parts, row(None, done), margins=(20, 18, 20, 16)))
        self.setMinimumWidth(440)
        watching = QTimer(self, interval=300)  # models load behind it
        watching.timeout.connect(self._show_devices)
        watching.start()
        self._show_devices()

    def _show_devices(self) -> None:
        devices = self._models.devices()
        self.chat_device.setText(devices.chat or ("Not loaded yet" if self._models.chosen else "No model is installed"))
        self.search_device.setText(devices.search)
        self.trouble.setVisible(devices.has_left_gpu)
