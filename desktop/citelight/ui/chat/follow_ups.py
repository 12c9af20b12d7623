"""Under an answer: which way it was answered, and what can be done next."""

import functools
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from citelight.answering.answer import Answer, Route
from citelight.domain.request import Extract, Request, Summarise
from citelight.translation import tr
from citelight.ui.widgets import ElidedButton, button, column, row


class FollowUps(QFrame):
    asked_again = Signal(object)
    replied = Signal(str)
    export_wanted = Signal()

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        replies = [ElidedButton(text, functools.partial(self.replied.emit, text)) for text in answer.choices]
        request = answer.request
        again: dict[str, Request | Route] = {}
        if answer.is_sampled:
            summary = request if isinstance(request, Summarise) else Summarise(_only_document(answer))
            again[tr("Read everything")] = replace(summary, is_thorough=True)
        if answer.table and answer.table.waiting:
            table = request if isinstance(request, Extract) else Extract(answer.table.columns[1:])
            again[tr("Resume")] = replace(table, resumes=True)
        again[tr("Search instead")] = "search"
        actions = [
            button(name, functools.partial(self.asked_again.emit, how), "compact") for name, how in again.items()
        ]
        if answer.table:
            actions.insert(-1, button(tr("Export…"), self.export_wanted.emit, "compact"))
        self.setLayout(column(*replies, row(*actions, None, spacing=6), spacing=6))


def _only_document(answer: Answer) -> str:
    """A chat of format 1 does not keep its requests, so what was summarised is told by its citations."""
    names = {quote.name for quote in answer.citations}
    return names.pop() if len(names) == 1 else ""
