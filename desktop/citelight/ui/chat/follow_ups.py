"""Under an answer: which way it was answered, and what can be done next."""

import functools

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from citelight.answering.answer import Answer
from citelight.surveying.way import Way
from citelight.translation import tr
from citelight.ui.widgets import ElidedButton, button, column, row


class FollowUps(QFrame):
    asked_again = Signal(object)
    replied = Signal(str)
    export_wanted = Signal()

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        replies = [ElidedButton(text, functools.partial(self.replied.emit, text)) for text in answer.choices]
        ways = {tr("Search instead"): Way("search")}
        if answer.table and answer.table.waiting:
            ways = {tr("Resume"): Way("each", begun=answer.table)} | ways
        if answer.is_sampled:
            ways = {tr("Read everything"): Way("summary", is_thorough=True)} | ways
        actions = [button(name, functools.partial(self.asked_again.emit, way), "compact") for name, way in ways.items()]
        if answer.table:
            actions.insert(-1, button(tr("Export…"), self.export_wanted.emit, "compact"))
        self.setLayout(column(*replies, row(*actions, None, spacing=6), spacing=6))
