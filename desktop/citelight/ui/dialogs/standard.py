"""The system's own small dialogs: a message, a question, a name, a place to save."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from citelight.system.translation import tr


def message(parent: QWidget | None, text: str, detail: str = "") -> "QtWidgets.QMessageBox":
    box = QtWidgets.QMessageBox(parent)
    box.setWindowTitle("Citelight")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}" if detail else text)
    return box


def confirm(
    parent: QWidget,
    question: str,
    detail: str,
    verb: str,
    confirmed: Callable[[], object],
    option: "QtWidgets.QCheckBox | None" = None,
) -> None:
    box = message(parent, question, detail)
    if option:
        box.setCheckBox(option)
    box.addButton(verb, QtWidgets.QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: confirmed())
    box.setDefaultButton(box.addButton(QtWidgets.QMessageBox.StandardButton.Cancel))
    box.open()


def ask_name(parent: QWidget, title: str, name: str, chosen: Callable[[str], object]) -> None:
    dialog = QtWidgets.QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(tr("Name"))
    dialog.setTextValue(name)
    dialog.textValueSelected.connect(chosen)
    dialog.resize(360, dialog.sizeHint().height())
    dialog.open()


def save_as(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """Ask where to save a file, and return None if the user gives up. `kinds` maps each kind's name to its suffix."""
    folder = QtCore.QStandardPaths.writableLocation(QtCore.QStandardPaths.StandardLocation.DocumentsLocation)
    offered = Path(folder, " ".join(re.findall(r"[\w’'-]+", name))[:60] + next(iter(kinds.values())))
    typed, kind = QtWidgets.QFileDialog.getSaveFileName(parent, title, str(offered), ";;".join(kinds))
    if not typed:
        return None
    if Path(typed).suffix.lower() in kinds.values():
        return Path(typed)
    path = Path(typed + kinds[kind])
    if path.exists():  # the system has asked only about the name as it was typed
        message(parent, tr("There is already a file called “{name}”. Choose another name.", name=path.name)).open()
        return None
    return path
