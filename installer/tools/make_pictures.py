"""Take the user guide's pictures of the real window, with the real models.

Given a folder, it puts every state there instead: in light and dark, and in both sizes.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QDialog

from citelight.app.facade import Citelight
from citelight.models import catalogue, install
from citelight.system import paths
from citelight.ui import theme
from citelight.ui.window import Window

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache" / "models"
IN_GUIDE = ("welcome", "source", "search", "documents")
SIZES = ((1280, 800), (1024, 640))


def until(condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.01)


def settle() -> None:
    """Give the window time to lay itself out and draw."""
    end = time.monotonic() + 0.4
    until(lambda: time.monotonic() > end)


@contextmanager
def opened(home: Path, models: Path) -> Iterator[Window]:
    os.environ.update(CITELIGHT_HOME=str(home), CITELIGHT_MODELS=str(models))
    with closing(Citelight()) as app, closing(Window(app)) as window:
        window.show()
        until(lambda: window.sidebar.files)
        yield window


def states(folder: Path) -> Iterator[tuple[str, Window]]:
    """Drive the window through each state that is worth a picture, and yield it with the state's name."""

    def ask(question: str) -> None:
        window.new_chat()
        window.chat.ask(question)
        until(lambda: not window.chat.is_answering)

    with opened(folder / "new", folder / "no models") as window:
        yield "welcome", window
        window.models.manage()
        yield "models", window
    with opened(folder / "used", CACHE) as window:
        until(lambda: window.chat.opening.suggestions and not window.app.background.is_working)
        yield "samples", window
        ask("Who won the chess tournament?")
        yield "not-found", window
        ask("How much notice must I give to end the lease?")
        yield "answer", window
        window.chat.views[-1].cards[0].chosen.emit(window.chat.views[-1].cards[0].quote)
        until(lambda: window.source.pages.is_drawn)
        yield "source", window
        window.middle.switch("search")
        window.search.field.setText("deposit")
        until(lambda: window.search.cards)
        window.search.cards[0].chosen.emit(window.search.cards[0].quote)
        yield "search", window
        window.source.dismiss()
        window.middle.switch("table")
        window.documents.table.selectRow(0)
        yield "documents", window
        window.middle.switch("chat")
        window.open_settings()
        yield "settings", window
        window.tell(ZeroDivisionError())
        yield "error", window
        window.show_collection(window.app.library.collections.create("Home"))
        until(lambda: not window.sidebar.files)
        yield "empty", window
        with window.app.background.held():
            window.edit.add(sorted((paths.resources() / "samples").iterdir()))
            until(lambda: window.sidebar.files)
        until(window.status.bar.isVisible)
        with window.app.background.held():
            yield "indexing", window


def take(window: Window, path: Path, size: tuple[int, int]) -> None:
    window.resize(*size)
    settle()
    picture = window.grab()
    with QPainter(picture) as painter:
        for dialog in filter(QDialog.isVisible, window.findChildren(QDialog)):
            painter.fillRect(window.rect(), "#55000000")
            painter.drawPixmap(window.rect().center() - dialog.rect().center(), dialog.grab())
    path.parent.mkdir(exist_ok=True)
    picture.save(str(path))


def take_variants(application: QApplication, window: Window, folder: Path, name: str) -> None:
    """Take the window's picture in dark and light, and in each size."""
    for look in ("dark", "light"):
        theme.apply(application, dark=look == "dark")
        for size in SIZES:
            take(window, folder / f"{name}-{look}-{size[0]}.png", size)


def main(output: Path | None) -> None:
    list(install.install([catalogue.RERANKER, catalogue.ENCODERS["english"], catalogue.CHAT["tiny"]], CACHE))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    theme.follow_system(application)
    with tempfile.TemporaryDirectory() as folder:
        for name, window in states(Path(folder)):
            theme.apply(application, dark=False)
            if output:
                take_variants(application, window, output, name)
            elif name in IN_GUIDE:
                take(window, ROOT / "docs" / "pictures" / f"{name}.png", SIZES[0])
            for dialog in window.findChildren(QDialog):
                dialog.reject()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
