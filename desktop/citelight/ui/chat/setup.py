"""The card that asks before a model is downloaded, and shows the download."""

import threading

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from citelight.api.app import Citelight
from citelight.models.catalogue import DEFAULT, Model
from citelight.models.install import Installing, UnavailableError
from citelight.process import Stopped
from citelight.ui.widgets import button, column, frame, label, message, row
from citelight.ui.worker import Worker, explain


def size_of(megabytes: float) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes:.0f} MB"


class SetupCard(QFrame):
    changed = Signal()
    """A model was installed or chosen."""

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self._app = app
        self._worker = Worker(self)
        self._wanted: Model | None = None
        self._getting: Model | None = None
        self._stop: threading.Event | None = None
        self.title = label(role="title")
        self.text = label()
        self.problem = label(role="warning")
        self.bar = QProgressBar(textVisible=False)
        self.download = button("", self._start, "primary")
        self.decline = button("", self._decline)
        actions = row(self.download, self.decline, None)
        card = frame(
            column(self.title, self.text, self.problem, self.bar, 2, actions, margins=(18, 16, 18, 16)), "card"
        )
        self.setLayout(column(card, margins=(0, 16, 0, 0)))

    def offer_what_is_missing(self) -> None:
        models = self._app.models
        wanted = models.chosen_from_catalogue if models.chosen or not models.wants_chat_model else DEFAULT
        if models.missing(wanted):
            self.offer(wanted)
        else:
            self.hide()

    def offer(self, wanted: Model | None, problem: str = "") -> None:
        if self._stop:
            return  # one download at a time
        self._wanted = wanted
        is_first = not self._app.models.search.are_installed()
        size = size_of(sum(model.megabytes for model in self._app.models.missing(wanted)))
        search_size = size_of(sum(model.megabytes for model in self._app.models.missing(None)))
        self.title.setText("One download, then it all works offline" if is_first else "Download a model")
        named = f"The {wanted.name} model: {wanted.summary[0].lower()}{wanted.summary[1:]} " if wanted else ""
        self.text.setText(f"{named}The download comes from huggingface.co. Your documents never leave this computer.")
        self.download.setText(f"Download ({size})")
        self.decline.setText(f"Quotes only ({search_size})" if is_first and wanted else "Not now")
        self._show(problem, downloading=False)

    def repair(self) -> None:
        """Check the installed models, and offer to fetch again those that are damaged."""

        def checked(_: None) -> None:
            if self._app.models.missing(chosen):
                self.offer(chosen, "A model is damaged or missing, and needs to be downloaded again.")
            else:
                message(self.window(), "The models are as they were downloaded.").open()

        chosen = self._app.models.chosen_from_catalogue
        self._worker.run(lambda: self._app.discard_damaged(chosen), checked, self._finish)

    def close_down(self) -> None:
        if self._stop:
            self._stop.set()
        self._worker.close()

    def _show(self, problem: str, *, downloading: bool) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.bar.setVisible(downloading)
        self.download.setVisible(not downloading)
        self.show()

    def _decline(self) -> None:
        if self._stop:
            self._stop.set()
        elif self._wanted and not self._app.models.search.are_installed():
            self._app.models.settle_for_quotes()
            self._wanted = None
            self._start()
        else:
            self.hide()

    def _start(self) -> None:
        stop = self._stop = threading.Event()
        wanted = self._wanted

        def download() -> None:
            self._app.discard_damaged(wanted)
            for step in self._app.models.get(wanted, stop):
                self._worker.post(self._show_progress, step)
            if wanted and not stop.is_set():
                self._app.use_model(wanted.name)

        self.title.setText("Getting the models ready")
        self.text.setText("Starting…")
        self.bar.setRange(0, 0)
        self.decline.setText("Pause")
        self._show("", downloading=True)
        self._worker.run(download, self._finish, self._finish)

    def _show_progress(self, step: Installing) -> None:
        name = f"the {step.model.name} model" if step.model.role == "chat" else "the search models"
        if step.done < step.total:
            self.bar.setRange(0, 1000)
            self.bar.setValue(step.done * 1000 // step.total)
            self.text.setText(f"Downloading {name}: {size_of(step.done / 1e6)} of {size_of(step.total / 1e6)}")
        else:
            self.bar.setRange(0, 0)
            self.text.setText(f"Preparing {name}…")
        if step.model.role == "chat" and step.model != self._getting:
            self._app.background.wake()  # documents can be read, and quoted, meanwhile
        self._getting = step.model

    def _finish(self, error: Exception | None) -> None:
        self._stop = None
        if error is None:
            self.hide()
        elif isinstance(error, UnavailableError) and error.alternative:
            self.offer(error.alternative, f"{error} The {error.alternative.name} model is available instead.")
        else:
            self.offer(self._wanted, "" if isinstance(error, Stopped) else explain(error))
        self.changed.emit()
