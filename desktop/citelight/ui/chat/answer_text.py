"""The text of an answer, with a numbered link after each sentence.

It is built with a text cursor and never parsed, so nothing in it can load an image or be a link.
"""

import math
import re
from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextBrowser, QToolTip

from citelight.domain.answer import DOUBTS, Quote, Sentence
from citelight.system.translation import tr
from citelight.ui import theme
from citelight.ui.quote_card import place_of
from citelight.ui.widgets import tip

_MARKUP = re.compile(r"(\*\*|^ *[-*] +|^#+ +)", re.MULTILINE)


class AnswerText(QTextBrowser):
    cited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bare")
        self.setAccessibleName(tr("Answer"))
        self.setOpenLinks(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(self._clicked)
        self._shown: tuple[str, Sequence[Sentence]] = ("", ())
        self._quotes: list[Quote] = []
        self._links: list[tuple[int, int]] = []
        self._against: set[tuple[int, int]] = set()
        """These links lead to a source that says otherwise."""
        self._is_bold = False

    def show_answer(self, text: str, sentences: Sequence[Sentence]) -> None:
        self._shown = text, sentences
        self._quotes, self._links, self._against, self._is_bold = [], [], set(), False
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.setBlockFormat(self._spacing())
        written = 0
        for sentence in sentences:
            self._write(cursor, text[written : sentence.start], _plain())
            self._write(cursor, sentence.text, _plain() if sentence.supported else _doubted(sentence))
            written = sentence.start + len(sentence.text)
            if note := DOUBTS.get(sentence.verdict) or (sentence.calculation and tr("calculated")):
                cursor.insertText(f" ({note})".replace(" ", "\u00a0"), _note(sentence))
            for quote in sentence.citations:
                self._link(cursor, quote, is_against=not sentence.supported)
        self._write(cursor, text[written:], _plain())

    def link_centre(self, number: int) -> QPoint:
        """Return the middle of a link in the viewport. Links are counted from 0."""
        return self._link_area(*self._links[number]).center().toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for link in self._links:
                painter.setBrush(theme.colour("doubt_tint" if link in self._against else "tint"))
                painter.drawRoundedRect(self._link_area(*link), 5, 5)
        super().paintEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (number := self.anchorAt(event.pos())):
            quote = self._quotes[int(number) - 1]
            QToolTip.showText(event.globalPos(), tip(f"{quote.text}\n\n{place_of(quote)}"), self)
            return True
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "_shown"):
            self.show_answer(*self._shown)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the chat scrolls instead

    def _write(self, cursor: QTextCursor, text: str, style: QTextCharFormat) -> None:
        """Write text, and format the bold words, headings and lists that larger models write in Markdown."""
        for i, piece in enumerate(_MARKUP.split(text)):
            is_markup = i % 2 == 1
            if is_markup and piece == "**":
                self._is_bold = not self._is_bold
            elif not (is_markup and piece.startswith("#")):
                style.setFontWeight(QFont.Weight.DemiBold if self._is_bold else QFont.Weight.Normal)
                if is_markup and cursor.atBlockStart():
                    cursor.setBlockFormat(self._spacing(hanging=QFontMetrics(style.font()).height()))
                    cursor.insertText("•\t", style)
                    continue
                for number, line in enumerate(piece.split("\n")):
                    if number and not cursor.atBlockStart():
                        cursor.insertBlock(self._spacing())
                    cursor.insertText(line, style)

    def _spacing(self, hanging: int = 0) -> QTextBlockFormat:
        shape = QTextBlockFormat()
        shape.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        shape.setTopMargin(7)
        shape.setLeftMargin(hanging)
        shape.setTextIndent(-hanging)
        shape.setTabPositions([QTextOption.Tab(hanging, QTextOption.TabType.LeftTab)] if hanging else [])
        return shape

    def _link(self, cursor: QTextCursor, quote: Quote, *, is_against: bool) -> None:
        if quote not in self._quotes:
            self._quotes.append(quote)
        number = self._quotes.index(quote) + 1
        style = QTextCharFormat()
        style.setFont(theme.font("small"))
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setForeground(theme.colour("doubt" if is_against else "accent"))
        style.setAnchor(True)
        style.setAnchorHref(str(number))
        cursor.insertText("\u00a0", _plain())
        start = cursor.position()
        cursor.insertText(f"\u00a0\u00a0{number}\u00a0\u00a0", style)
        self._links.append((start, cursor.position()))
        if is_against:
            self._against.add(self._links[-1])

    def _link_area(self, start: int, end: int) -> QRectF:
        block = self.document().findBlock(start)
        line = block.layout().lineForTextPosition(start - block.position())
        if not line.isValid():
            return QRectF()
        left, right = sorted(cast(tuple[float, int], line.cursorToX(at - block.position()))[0] for at in (start, end))
        origin = block.layout().position() + QPointF(left, line.y() + 2)
        return QRectF(origin.x(), origin.y(), right - left, line.height() - 2)

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()))

    def _clicked(self, link: QUrl) -> None:
        self.cited.emit(self._quotes[int(link.toString()) - 1])


def _plain() -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font("reading"))
    return style


def _doubted(sentence: Sentence) -> QTextCharFormat:
    style = _plain()
    style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DashUnderline)
    style.setUnderlineColor(theme.colour("doubt"))
    if sentence.verdict == "contradicted":
        style.setBackground(theme.colour("doubt_tint"))
    style.setToolTip(tip(sentence.doubt))
    return style


def _note(sentence: Sentence) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font("small"))
    style.setForeground(theme.colour("muted" if sentence.supported else "doubt"))
    style.setToolTip(tip(sentence.doubt or sentence.calculation))
    return style
