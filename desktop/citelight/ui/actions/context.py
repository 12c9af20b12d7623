"""What every group of actions works with."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from citelight.app.facade import Citelight
from citelight.domain.files import File
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.ui.chat.pane import ChatPane
from citelight.ui.presenter import Presenter
from citelight.ui.sidebar.pane import Sidebar
from citelight.ui.status_bar import StatusBar
from citelight.ui.worker import Worker


@dataclass(frozen=True)
class Context:
    parent: QWidget
    """Dialogs open over this widget."""
    app: Citelight
    worker: Worker
    """Every look at the library, and every change, goes through this thread."""
    slow_worker: Worker
    """This thread does what takes long: models, backups and moves."""
    presenter: Presenter
    sidebar: Sidebar
    chat: ChatPane
    status: StatusBar
    selected_files: Callable[[], list[File]]

    def change(self, change: Callable[[], object]) -> None:
        """Change the library off the GUI thread, and then show it as it has become."""
        self.worker.run(change, lambda _: self.presenter.refresh())

    def show_saved(self, path: Path) -> None:
        self.status.show_idle(tr("Saved as {path}", path=printable(path)))
