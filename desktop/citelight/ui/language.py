"""Speak the system's language, where there is a catalogue for it."""

import os

from PySide6.QtCore import QLocale

from citelight.system.translation import LANGUAGES


def follow_system() -> None:
    """Choose the system's languages. Call this before any module with translated words in it is imported."""
    os.environ.setdefault(LANGUAGES, ":".join(QLocale.system().uiLanguages()))
