"""The dialog “How this was found”, which shows what was searched, the ranked passages, and what the model read."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QScrollArea, QWidget

from citelight.domain.answer import Answer
from citelight.system.translation import tr
from citelight.ui.quote_card import QuoteCard
from citelight.ui.widgets import button, column, frame, label, row


class TraceDialog(QDialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, answer: Answer) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("How this was found"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        trace = answer.trace
        body = column(
            label(tr("What was searched"), "title"),
            label(trace.scope.described(), "muted"),
            *(label(step, selectable=True) for step in trace.steps or (f"“{query}”" for query in trace.queries)),
            margins=(24, 20, 24, 20),
        )
        if trace.queries:
            body.addSpacing(12)
            body.addWidget(label(tr("Passages, best first"), "title"))
        for number, quote in enumerate(trace.passages, 1):
            card = QuoteCard(quote, number, longest=len(quote.text))
            card.chosen.connect(self.chosen)
            body.addWidget(card)
        if trace.queries and not trace.passages:
            body.addWidget(label(tr("No passage matched."), "muted"))
        body.addSpacing(12)
        body.addWidget(label(tr("What the model read"), "title"))
        self.prompt = label(trace.prompt or tr("No model was asked."), selectable=True)
        body.addWidget(frame(column(self.prompt, margins=(12, 10, 12, 10)), "card"))
        body.addStretch()
        scroll = QScrollArea()
        scroll.setWidgetResizable(True)
        scroll.setWidget(frame(body, "page"))
        times = tr(
            "Searched in {evidence:.1f} s, and finished in {total:.1f} s",
            evidence=answer.seconds.evidence,
            total=answer.seconds.total,
        )
        about = label(
            tr("{times} with {model}.", times=times, model=answer.model) if answer.model else f"{times}.",
            "small",
            wrap=False,
        )
        footer = frame(row(about, None, button(tr("Close"), self.accept), margins=(24, 10, 24, 10)), "footer")
        self.setLayout(column(scroll, footer, spacing=0))
        self.resize(680, min(720, parent.height() - 40))
