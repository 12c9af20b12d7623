"""Write a chat as a PDF, with Qt, which shapes every script that the window can show."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QIODevice, QLocale
from PySide6.QtGui import QPageSize, QPdfWriter, QTextDocument

from citelight.app.transcript import Piece

_TAGS = {
    "title": "<h1>{}</h1>",
    "question": "<h3>{}</h3>",
    "text": "<p>{}</p>",
    "item": "<ul><li>{}</li></ul>",
    "reference": "<blockquote><small><font color='#555555'>{}</font></small></blockquote>",
    "table": "<table border='1' cellspacing='0' cellpadding='4' style='border-collapse:collapse'>{}</table>",
}


def as_pdf(pieces: Iterable[Piece]) -> bytes:
    def inside(piece: Piece) -> str:
        rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in piece.rows)
        return "".join(f"<tr>{row}</tr>" for row in rows) or html.escape(piece.text)

    document = QTextDocument()
    font = document.defaultFont()
    font.setPointSize(11)
    document.setDefaultFont(font)
    document.setHtml("".join(_TAGS[piece.kind].format(inside(piece)) for piece in pieces))
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    is_american = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_american else QPageSize.PageSizeId.A4)
    document.print_(writer)
    return bytes(buffer.data().data())
