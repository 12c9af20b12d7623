"""One question with its answer, while it is written and afterwards."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6 import QtWidgets
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QProgressBar, QWidget

from citelight.domain.answer import ROUTE_NAMES, Answer, Quote
from citelight.domain.events import Event, Evidence, Status, TaskProgress
from citelight.domain.turns import Turn
from citelight.system.translation import tr
from citelight.ui.chat.answer_text import AnswerText
from citelight.ui.quote_card import QuoteCard
from citelight.ui.widgets import clear, column, frame, label, row, set_current, tool

if TYPE_CHECKING:
    from citelight.ui.chat.answer_table import AnswerTable
    from citelight.ui.chat.chart import BarChart


class TurnView(QWidget):
    cited = Signal(object, object)
    """It carries the quote that was clicked, and all of this answer's quotes in order."""
    marked = Signal(int, object)
    asked_again = Signal(object)
    edit_wanted = Signal()
    retry_wanted = Signal()
    replied = Signal(str, object)
    change_wanted = Signal(object)
    export_wanted = Signal(object)

    def __init__(self, question: str) -> None:
        super().__init__()
        self.setMinimumWidth(1)
        self.turn: Turn | None = None
        self.answer: Answer | None = None
        self.cards: list[QuoteCard] = []
        self._written = ""
        self.text = AnswerText()
        self.text.cited.connect(self._cite)
        self.status = label(tr("Searching your documents…"), "muted")
        self.notice = label(role="warning", selectable=True)
        self.warning = label(role="doubt")
        self.route = label(role="section")
        self.bar = QProgressBar(textVisible=False)
        self._table, self._next = column(), column()
        self._sources = column(spacing=6)
        self.right = tool("right-answer", tr("This answer is right"), lambda: self._mark(True))
        self.wrong = tool("close", tr("This answer is wrong"), lambda: self._mark(False))
        self.how = tool("info", tr("How this was found"), self._explain)
        self.copy = tool("copy", tr("Copy with sources"), self._copy)
        self.edit = tool("edit", tr("Edit and ask again"), self.edit_wanted.emit)
        self.retry = tool("retry", tr("Try again"), self.retry_wanted.emit)
        self._actions = frame(row(self.copy, self.edit, self.retry, self.how, None, self.right, self.wrong, spacing=1))
        self._asked = label(question, "question", selectable=True)
        top = row(None, self._asked)
        self.setLayout(
            column(
                top,
                4,
                self.route,
                self.status,
                self.bar,
                self.warning,
                self.text,
                self._table,
                self.notice,
                self._sources,
                self._next,
                self._actions,
            )
        )
        for widget in (self.route, self.bar, self.warning, self.text, self.notice, self._actions):
            widget.hide()
        for mark in (self.right, self.wrong):
            mark.setCheckable(True)

    @functools.cached_property
    def table(self) -> "AnswerTable":
        from citelight.ui.chat.answer_table import AnswerTable

        table = AnswerTable()
        self._table.addWidget(table)
        table.chosen.connect(self._cite)
        return table

    @functools.cached_property
    def chart(self) -> "BarChart":
        from citelight.ui.chat.chart import BarChart

        assert self.answer and self.answer.table
        chart = BarChart(self.answer.table)
        self._table.addWidget(chart)
        chart.chosen.connect(self._cite)
        return chart

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Left alone, a wrapping label makes itself narrow and tall.
        self._asked.ensurePolished()
        natural = max(map(self._asked.fontMetrics().horizontalAdvance, self._asked.text().split("\n"))) + 40
        self._asked.setFixedWidth(min(natural, self.width() * 6 // 7))

    def show_event(self, event: Event) -> None:
        if isinstance(event, Answer):
            self._show_answer(event)
        elif isinstance(event, TaskProgress):
            self._show_progress(event)
        elif isinstance(event, Evidence):
            self.status.setText(tr("Reading the sources…"))
            self._show_quotes(tr("Best match"), [event.quote])
        elif isinstance(event, Status):
            if not event.keeps_text:
                self._written = ""
                self.text.hide()
            self.status.setText(event.text)
            self.status.show()
        else:
            self._written += event.text
            self.status.hide()
            self.text.show()
            self.text.show_answer(self._written, ())

    def show_saved(self, turn: Turn) -> None:
        self.turn = turn
        if self.answer is None:
            self._show_answer(turn.answer)
        self._show_mark(turn.is_right)
        self._actions.show()

    def show_failure(self, reason: str) -> None:
        self.status.hide()
        self.bar.hide()
        self.notice.setText(reason)
        self.notice.show()

    def show_current(self, quote: Quote | None) -> None:
        for card in self.cards:
            set_current(card, card.quote == quote)

    def _show_progress(self, progress: TaskProgress) -> None:
        clear(self._next)
        self.status.setText(progress.text)
        self.status.show()
        self.bar.setRange(0, max(progress.total, 1))
        self.bar.setValue(progress.done)
        self.bar.show()
        if progress.so_far:
            self._show_content(progress.so_far)

    def _show_content(self, answer: Answer) -> None:
        self.route.setText(ROUTE_NAMES[answer.route])
        self.route.setVisible(answer.route != "search")
        text = answer.text[: answer.table.start if answer.table else None]
        text = text.partition("\n- ")[0] if answer.choices else text  # which are buttons here
        self.text.setVisible(bool(text))
        self.text.show_answer(text, [sentence for sentence in answer.sentences if sentence.start < len(text)])
        if answer.table and answer.table.rows:
            self.table.show_table(answer.table)

    def _offer_follow_ups(self, answer: Answer) -> None:
        from citelight.ui.chat.follow_ups import FollowUps

        follow_ups = FollowUps(answer)
        self._next.addWidget(follow_ups)
        follow_ups.asked_again.connect(self.asked_again)
        follow_ups.replied.connect(self.replied)
        follow_ups.change_wanted.connect(self.change_wanted)
        follow_ups.chart_toggled.connect(self._show_chart)
        follow_ups.export_wanted.connect(lambda: self.export_wanted.emit(answer.table))

    def _show_chart(self, is_chart: bool) -> None:
        self.table.setVisible(not is_chart)
        self.chart.setVisible(is_chart)

    def _show_answer(self, answer: Answer) -> None:
        self.answer = answer
        self.bar.hide()
        clear(self._next)
        quoted = tr("These words are quoted from your documents:") if answer.origin == "quotes" and answer.text else ""
        is_task_result = answer.route not in ("search", "check") and bool(answer.text)
        self.status.setText(tr("Stopped.") if answer.stopped and not is_task_result else quoted)
        self.status.setVisible(bool(self.status.text()))
        self.warning.setText(answer.warning)
        self.warning.setVisible(bool(answer.warning))
        self._show_content(answer)
        self.edit.setVisible(answer.route != "check")
        self.how.setVisible(bool(answer.trace.queries or answer.trace.prompt))
        if answer.notice:
            self.notice.setText(answer.notice)
            self.notice.show()
        if answer.route not in ("search", "check"):
            self._offer_follow_ups(answer)
        elif answer.citations:
            self._show_quotes(
                tr("Sources"), answer.citations, numbered=True, longest=0 if answer.origin == "quotes" else 320
            )
        else:
            self._show_quotes(tr("Nearest passages"), answer.nearest, longest=140)
        for sentence in answer.sentences:
            if sentence.calculation:
                self._sources.addWidget(
                    label(tr("Calculated: {calculation}", calculation=sentence.calculation), "small")
                )
        for older in answer.older:
            self._sources.addWidget(label(older.note, "warning"))
            if not any(map(older.quote.overlaps, answer.citations)):
                self._add_card(QuoteCard(older.quote))

    def _show_quotes(self, title: str, quotes: Sequence[Quote], *, numbered: bool = False, longest: int = 320) -> None:
        clear(self._sources)
        self.cards = []
        if quotes:
            self._sources.addWidget(label(title, "section"))
        for number, quote in enumerate(quotes, 1):
            self._add_card(QuoteCard(quote, number if numbered else None, longest=longest))

    def _add_card(self, card: QuoteCard) -> None:
        card.chosen.connect(self._cite)
        self.cards.append(card)
        self._sources.addWidget(card)

    def _cite(self, quote: Quote) -> None:
        quotes = [card.quote for card in self.cards] or (self.answer.citations if self.answer else [])
        self.cited.emit(quote, quotes if quote in quotes else [quote])

    def _copy(self) -> None:
        from citelight.app import transcript

        if self.answer:
            QApplication.clipboard().setText(transcript.as_text(transcript.of_answer(self.answer)))
            QtWidgets.QToolTip.showText(self.copy.mapToGlobal(self.copy.rect().bottomLeft()), tr("Copied"), self.copy)

    def _explain(self) -> None:
        from citelight.ui.dialogs.trace import TraceDialog

        if self.answer:
            dialog = TraceDialog(self.window(), self.answer)
            dialog.chosen.connect(self._cite)
            dialog.show()

    def _mark(self, is_right: bool) -> None:
        mark = is_right if (self.right if is_right else self.wrong).isChecked() else None
        self._show_mark(mark)
        if self.turn:
            self.marked.emit(self.turn.id, mark)

    def _show_mark(self, is_right: bool | None) -> None:
        self.right.setChecked(is_right is True)
        self.wrong.setChecked(is_right is False)
