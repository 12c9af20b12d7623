"""The buttons under an answer, which offer what else the question could have meant, and what can be done next."""

import functools
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from citelight.domain.answer import Answer, Route
from citelight.domain.request import Calculate, Extract, Request, Summarise
from citelight.system.translation import tr
from citelight.ui.chat.chart import MOST_BARS
from citelight.ui.widgets import WrappingButton, button, column, label, row


class FollowUps(QFrame):
    asked_again = Signal(object)
    replied = Signal(str, object)
    """It carries the words of a choice, and its request if it has one."""
    export_wanted = Signal()
    change_wanted = Signal(object)
    chart_toggled = Signal(bool)

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        choices = dict.fromkeys(answer.choices) | {other.text: other.request for other in answer.alternatives}
        replies = [
            WrappingButton(text, functools.partial(self.replied.emit, text, how)) for text, how in choices.items()
        ]
        lead = [label(tr("Or did you mean"), "section")] if replies and not answer.choices else []
        request = answer.request
        again: dict[str, Request | Route] = {}
        if answer.is_sampled:
            summary = request if isinstance(request, Summarise) else Summarise(_only_document(answer))
            again[tr("Read everything")] = replace(summary, is_thorough=True)
        if answer.table and answer.table.waiting:
            table = request if isinstance(request, Extract) else Extract(answer.table.columns[1:])
            again[tr("Resume")] = replace(table, resumes=True)
        actions = [
            button(name, functools.partial(self.asked_again.emit, how), "compact") for name, how in again.items()
        ]
        if isinstance(request, Calculate):
            actions.append(button(tr("Change…"), lambda: self.change_wanted.emit(request.query), "compact"))
        if answer.table and answer.table.is_chart and len(answer.table.rows) <= MOST_BARS:
            self._chart = button(tr("Chart"), self._toggle_chart, "compact")
            actions.append(self._chart)
        if answer.table:
            actions.append(button(tr("Export…"), self.export_wanted.emit, "compact"))
        actions.append(button(tr("Search instead"), lambda: self.asked_again.emit("search"), "compact"))
        self.setLayout(column(*lead, *replies, row(*actions, None, spacing=6), spacing=6))

    def _toggle_chart(self) -> None:
        is_chart = self._chart.text() == tr("Chart")
        self._chart.setText(tr("Table") if is_chart else tr("Chart"))
        self.chart_toggled.emit(is_chart)


def _only_document(answer: Answer) -> str:
    """Return the name of the only document cited. A chat of format 1 has no request to say what was summarised."""
    names = {quote.name for quote in answer.citations}
    return names.pop() if len(names) == 1 else ""
