"""Write a document's blocks as formatted text."""

import itertools
from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTableFormat,
)

from citelight.domain.blocks import CELL, Block, Kind, Span
from citelight.ui import theme

_HEADING_SCALES = (1.5, 1.25, 1.1)
_MOST_COLUMNS = 30


def tables(rows: list[Block]) -> Iterator[list[Block]]:
    starts = [i for i, row in enumerate(rows) if i == 0 or _starts_table(rows[i - 1], row)]
    return (rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True))


def _starts_table(above: Block, row: Block) -> bool:
    return row.page != above.page or (row.start - above.end > 1 and above.kind is not Kind.HEADER_ROW)


class Writer:
    """Formats the cited characters as it writes them, so no offset is ever converted to Qt's UTF-16."""

    def __init__(self, document: QTextDocument, highlights: Sequence[Span], zoom: float) -> None:
        self.highlighted: list[Span] = []
        self.positions: dict[int, int] = {}
        self._cursor = QTextCursor(document)
        self._spans = highlights
        self._size = theme.font("reading").pointSizeF() * zoom

    def caption(self, text: str) -> None:
        shape, style = QTextBlockFormat(), QTextCharFormat()
        if self._cursor.position():
            shape.setTopMargin(30)
            self._cursor.insertBlock()
        self._cursor.setBlockFormat(shape)
        style.setFontPointSize(self._size * 0.8)
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setForeground(theme.colour("muted"))
        self._cursor.insertText(text, style)

    def paragraph(self, block: Block) -> None:
        shape = QTextBlockFormat()
        shape.setTopMargin(14 if block.kind is Kind.HEADING else 0)
        shape.setBottomMargin(4 if block.kind is Kind.ITEM else 9)
        shape.setLeftMargin(16 * block.level if block.kind is Kind.ITEM else 0)
        shape.setLineHeight(110, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if self._cursor.block().length() > 1:
            self._cursor.insertBlock()
        self._cursor.setBlockFormat(shape)
        self._write(self._cursor, block, 0, len(block.text))

    def table(self, rows: list[Block]) -> None:
        shape = QTextTableFormat()
        shape.setBorderCollapse(True)
        shape.setBorder(1)
        shape.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        shape.setBorderBrush(theme.colour("border"))
        shape.setCellPadding(5)
        shape.setTopMargin(10)
        shape.setBottomMargin(14)
        columns = min(max(row.text.count(CELL) for row in rows) + 1, _MOST_COLUMNS)
        table = self._cursor.insertTable(len(rows), columns, shape)
        for y, row in enumerate(rows):
            start = 0
            for x, cell in enumerate(row.text.split(CELL, columns - 1)):
                self._write(table.cellAt(y, x).firstCursorPosition(), row, start, start + len(cell))
                start += len(cell) + 1
        self._cursor.movePosition(QTextCursor.MoveOperation.End)

    def _write(self, cursor: QTextCursor, block: Block, start: int, end: int) -> None:
        self.positions.setdefault(block.start, cursor.position())
        spans = [(a - block.start, b - block.start) for a, b in self._spans if a < block.end and b > block.start]
        edges = {edge for span in (*spans, *((mark.start, mark.end) for mark in block.marks)) for edge in span}
        for first, last in itertools.pairwise(sorted({start, end, *(e for e in edges if start < e < end)})):
            style = self._style(block, {mark.style for mark in block.marks if mark.start <= first < mark.end})
            position = cursor.position()
            if is_cited := any(low <= first < high for low, high in spans):
                style.setBackground(theme.colour("highlight"))
                style.setForeground(QColor(Qt.GlobalColor.black))
            cursor.insertText(block.text[first:last].replace("\n", "\u2028").replace(CELL, "  ·  "), style)
            if is_cited:
                self.highlighted.append((position, cursor.position()))

    def _style(self, block: Block, marks: set[str]) -> QTextCharFormat:
        style = QTextCharFormat()
        if block.kind is Kind.CODE or "code" in marks:
            style.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        scale = _HEADING_SCALES[min(block.level, len(_HEADING_SCALES)) - 1] if block.kind is Kind.HEADING else 1
        scale = 0.9 if block.kind is Kind.CODE or "code" in marks else scale
        style.setFontPointSize(self._size * scale)
        is_bold = block.kind in (Kind.HEADING, Kind.HEADER_ROW) or "bold" in marks
        style.setFontWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
        style.setFontItalic("italic" in marks)
        if "raised" in marks:
            style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        return style
