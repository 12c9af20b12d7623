"""The status bar: how far the reading has come, and where the documents stay."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from citelight.domain.events import Progress
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.time_estimate import TimeEstimate
from citelight.ui.widgets import ElidedLabel, Picture, frame, label, row, tool


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self.text = ElidedLabel(role="small")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self._stage = ""
        self._estimate: TimeEstimate | None = None
        self.pause = tool("pause", tr("Pause"), lambda: None, named=True)
        private = label(tr("On this computer only"), "small", wrap=False)
        self.addWidget(
            frame(
                row(self.bar, self.pause, self.text, Picture("lock", 14), private, spacing=6, margins=(16, 2, 14, 2))
            ),
            1,
        )
        self.setMinimumHeight(self.pause.sizeHint().height() + 10)  # the same with and without the button
        self.show_idle("")

    def show_idle(self, text: str, *, is_paused: bool = False) -> None:
        self._estimate = None
        self.bar.hide()
        self._offer("resume", tr("Resume"), tr("Resume reading"), is_paused)
        self.text.setText(tr("Reading is paused. {text}", text=text) if is_paused else text)

    def show_progress(self, progress: Progress) -> None:
        if self._estimate is None or self._stage != progress.stage:
            self._stage, self._estimate = progress.stage, TimeEstimate(progress.done)
        if progress.stage == "reading":
            text = tr(
                "Reading {done:,} of {total:,} files", done=min(progress.done + 1, progress.total), total=progress.total
            )
        elif progress.stage == "scanning":
            text = tr(
                "You can ask now. Reading scanned page {done:,} of {total:,}",
                done=progress.done + 1,
                total=progress.total,
            )
        else:
            text = tr("You can ask now. Studying the documents for better answers")
        text = self._estimate.with_time_left(text, progress.done, progress.total)
        self.bar.setRange(0, max(progress.total, 1))
        self.bar.setValue(progress.done)
        self.bar.show()
        self._offer("pause", tr("Pause"), tr("Pause reading"), True)
        self.text.setText(text)

    def _offer(self, icon: str, name: str, spoken: str, is_shown: bool) -> None:
        self.pause.setText(name)
        self.pause.setAccessibleName(spoken)
        self.pause.setIcon(theme.icon(icon))
        self.pause.setVisible(is_shown)
