"""The card that welcomes the user, asks before a model is downloaded, and shows the download."""

import threading

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from citelight.app.facade import Citelight
from citelight.app.models import UnavailableModelError
from citelight.domain.models import DownloadProgress
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.ui.dialogs.standard import message
from citelight.ui.time_estimate import TimeEstimate
from citelight.ui.widgets import Picture, button, column, frame, label, row, size_of
from citelight.ui.worker import Worker, explain


class SetupCard(QFrame):
    changed = Signal()
    """A model was installed or chosen, or a download began or ended."""
    searchable = Signal()
    """The search models have arrived, though the chat model has not."""
    others_wanted = Signal()

    def __init__(self, app: Citelight) -> None:
        super().__init__()
        self.is_welcoming = False
        self._app, self._models = app, app.models
        self._owes_welcome = app.is_new and app.models.is_search_shipped
        self._worker = Worker(self)
        self._wanted: str | None = None
        self._getting: str | None = None
        self._sizes: dict[str, float] = {}
        self._estimate: TimeEstimate | None = None
        self._stop: threading.Event | None = None
        promises = {
            "chat": tr("Ask about your contracts, reports and scans in plain words."),
            "document": tr("Every sentence of an answer leads to its place on the page."),
            "lock": tr("Your documents and questions stay on this computer."),
        }
        rows = (row(Picture(icon, 18, "accent"), label(text), spacing=10) for icon, text in promises.items())
        title = row(Picture("citelight", 40), label(tr("Welcome to Citelight"), "display"), spacing=12)
        self.welcome = frame(column(title, 4, *rows, margins=(0, 12, 0, 12)))
        self.title, self.text, self.problem = label(role="title"), label(), label(role="warning")
        self.bar = QProgressBar(textVisible=False)
        self.download = button("", self._start, "primary")
        self.decline = button("", self._decline)
        self.others = button(tr("Other models…"), self.others_wanted.emit, "link")
        actions = row(self.download, self.decline, None)
        parts = self.title, self.text, self.problem, self.bar, 2, actions
        card = frame(column(*parts, margins=(18, 14, 18, 14)), "card")
        self.setLayout(column(self.welcome, card, row(self.others, None), spacing=4, margins=(0, 16, 0, 0)))

    @property
    def is_downloading(self) -> bool:
        return self._stop is not None

    def offer_what_is_missing(self) -> None:
        """Offer the models that are not installed, or go on with a download that the app's end cut short."""
        if self._stop:
            return
        begun = self._models.downloading
        if begun and self._models.missing(begun):
            self.get(None if begun == self._models.encoder else begun)
            return
        wanted = self._models.chosen_from_catalogue
        if not self._models.chosen and self._models.wants_chat_model:
            wanted = self._models.recommended()
        if missing := self._models.missing(wanted):
            lacks_only_checker = [model.role for model in missing] == ["checker"]
            self.offer(missing[0].name if lacks_only_checker else wanted)
        else:
            self.is_welcoming = self._owes_welcome = False
            self.hide()

    def end_welcome(self) -> None:
        """Hide the welcome from a user who has begun without the download, and keep the offer of it."""
        if self.is_welcoming and self._models.can_search():
            self._show("")

    def offer(self, wanted: str | None, problem: str = "") -> None:
        if self._stop:
            return  # one download at a time
        self._wanted = wanted
        can_search = self._models.can_search()
        is_first, self._owes_welcome = self._owes_welcome or not can_search, False
        size = size_of(sum(model.megabytes for model in self._models.missing(wanted)))
        search_size = size_of(sum(model.megabytes for model in self._models.missing(None)))
        self.title.setText(tr("Download a model") if can_search else tr("One download, then it works offline"))
        text = tr("{where} It comes from huggingface.co.", where=self._described(wanted))
        if can_search and not self._models.chosen:
            text = tr("{text} Without one, answers are quotes from your documents.", text=text)
        self.text.setText(text)
        self.download.setText(tr("Download ({size})", size=size))
        self.decline.setText(
            tr("Quotes only ({size})", size=search_size) if wanted and not can_search else tr("Not now")
        )
        self._show(problem, is_welcoming=is_first)

    def get(self, wanted: str | None) -> None:
        if not self._stop:
            self._wanted = wanted
            self._start()

    def repair(self) -> None:
        """Check the installed models, and offer to fetch again those that are damaged."""

        def checked(_: None) -> None:
            if self._models.missing(chosen):
                self.offer(chosen, tr("A model is damaged or missing, and needs to be downloaded again."))
            else:
                message(self.window(), tr("The models are as they were downloaded.")).open()

        chosen = self._models.chosen_from_catalogue
        self._worker.run(lambda: self._app.discard_damaged(chosen), checked, self._finish)

    def close_down(self) -> None:
        if self._stop:
            self._stop.set()
        self._worker.close()

    def _described(self, wanted: str | None) -> str:
        if not wanted:
            return tr("This lets Citelight find passages and answer with quotes.")
        model = self._models.info(wanted)
        if model.role == "checker":
            return tr("This model makes the check of each sentence quicker and surer.")
        name, summary = model.name.capitalize(), model.summary
        if wanted == self._models.recommended():
            return tr("Recommended for this computer: the {name} model. {summary}", name=name, summary=summary)
        return tr("The {name} model. {summary}", name=name, summary=summary)

    def _show(self, problem: str, *, is_welcoming: bool = False) -> None:
        self.is_welcoming = is_welcoming
        self.welcome.setVisible(is_welcoming)
        self.others.setVisible(is_welcoming)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.bar.setVisible(self.is_downloading)
        self.download.setVisible(not self.is_downloading)
        self.show()

    def _decline(self) -> None:
        if self._stop:
            self._stop.set()
        elif self._wanted and not self._models.can_search():
            self._models.settle_for_quotes()
            self.get(None)
        else:
            self.is_welcoming = False
            self.hide()
            self.changed.emit()

    def _start(self) -> None:
        stop = self._stop = threading.Event()
        wanted = self._wanted

        def download() -> None:
            for step in self._app.download_model(wanted, stop):
                self._worker.post(self._show_progress, step)

        self._sizes = {model.name: model.megabytes for model in self._models.missing(wanted)}
        self._getting = self._estimate = None
        self.title.setText(tr("Getting ready"))
        self.text.setText(tr("Starting…"))
        self.bar.setRange(0, 0)
        self.decline.setText(tr("Pause"))
        self._show("")
        self._worker.run(download, self._finish, self._finish)
        self.changed.emit()

    def _show_progress(self, step: DownloadProgress | None) -> None:
        self.problem.setText(tr("There is no internet connection. The download goes on by itself once there is one."))
        self.problem.setVisible(step is None)
        if step is None:
            self._estimate = None
            return
        self._sizes[step.name] = step.total / 1e6
        earlier = list(self._sizes.values())[: list(self._sizes).index(step.name)]
        done, total = sum(earlier) + step.done / 1e6, sum(self._sizes.values())
        if not self._estimate or step.name != self._getting:
            self._estimate = TimeEstimate(done)
        self.bar.setRange(0, 1000)
        self.bar.setValue(int(done * 1000 / total))
        text = self._estimate.with_time_left(
            tr("{done} of {total}", done=size_of(done), total=size_of(total)), done, total
        )
        self.text.setText(text if step.done < step.total else tr("Checking and preparing what has arrived…"))
        if step.role == "chat" and step.name != self._getting:
            self.title.setText(
                tr("Downloading. Until it is done, answers are quotes")
                if not self._models.chosen
                else tr("Downloading")
            )
            self._app.wake_indexing()
            self.searchable.emit()
        self._getting = step.name

    def _finish(self, error: Exception | None) -> None:
        self._stop = None
        self._worker.run(lambda: self._models.note_download(None))
        if error is None:
            self.hide()
        elif isinstance(error, UnavailableModelError):
            self.offer(
                error.alternative,
                tr("{error} The {name} model is available instead.", error=error, name=error.alternative),
            )
        elif isinstance(error, Stopped):
            self.offer(self._wanted)
            self.title.setText(tr("The download is paused"))
            self.download.setText(tr("Resume"))
        else:
            self.offer(self._wanted, explain(error))
        self.changed.emit()
