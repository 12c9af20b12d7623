"""Keep what the window remembers from one start to the next, such as its size and the open chat."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from citelight.ui import theme


class SavedState:
    def __init__(self, home: Path) -> None:
        self._saved = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
        size = self.number("text")
        self.text_size = size if size in theme.TEXT_SIZES else 100
        theme.set_text_size(self.text_size)

    def number(self, key: str, otherwise: int = 0) -> int:
        text = str(self._saved.value(key))
        return int(text) if text.isdecimal() else otherwise

    def take(self, key: str, otherwise: int) -> int:
        """Return a saved number, and forget it."""
        number = self.number(key, otherwise)
        self._saved.remove(key)
        return number

    def keep(self, values: dict[str, int | QByteArray]) -> None:
        for key, value in values.items():
            self._saved.setValue(key, value)

    def save(self) -> None:
        self._saved.sync()

    def restore(self, key: str, into: Callable[[QByteArray], object]) -> None:
        if isinstance(saved := self._saved.value(key), QByteArray):
            into(saved)

    def set_text_size(self, size: int) -> None:
        self.text_size = size
        self.keep({"text": size})
        theme.set_text_size(size)

    def step_text_size(self, by: int) -> None:
        number = theme.TEXT_SIZES.index(self.text_size) + by
        if 0 <= number < len(theme.TEXT_SIZES):
            self.set_text_size(theme.TEXT_SIZES[number])
