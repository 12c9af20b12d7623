"""Write a chat with its references as plain text, Markdown or a Word file."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from citelight.app.table_export import NOT_IN_XML
from citelight.domain.answer import DOUBTS, Answer, Quote
from citelight.system.translation import tr

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~$@]|&(?=#?\w+;)|:(?=//)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=www)\.")
_MODEL_MARKUP = re.compile(r"\*\*|^#+ +", re.MULTILINE)
_BULLET = re.compile(r" *[-*•] +")


class Piece(NamedTuple):
    kind: Literal["title", "question", "text", "item", "reference", "table"]
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    """The first row names the columns."""


def of_chat(title: str, turns: Iterable[tuple[str, Answer]]) -> list[Piece]:
    pieces = [Piece("title", _line(title))]
    for question, answer in turns:
        pieces += [Piece("question", _line(question)), *of_answer(answer)]
    return pieces


def of_answer(answer: Answer) -> Iterator[Piece]:
    """Yield an answer's text, table and references, with every doubt and caution that the window shows."""
    numbers: dict[Quote, int] = {}

    def marks(quotes: Iterable[Quote | None]) -> str:
        return "".join(f" [{numbers.setdefault(q, len(numbers) + 1)}]" for q in quotes if q and q.text)

    if answer.warning:
        yield Piece("text", answer.warning)
    end = answer.table.start if answer.table else len(answer.text)
    text, written = "", 0
    for sentence in (sentence for sentence in answer.sentences if sentence.start < end):
        text += answer.text[written : sentence.start] + sentence.text + marks(sentence.citations)
        if not sentence.supported:
            text += f" ({DOUBTS[sentence.verdict]})"
        elif sentence.calculation:
            text += " " + tr("(calculated: {how})", how=sentence.calculation)
        written = sentence.start + len(sentence.text)
    text += answer.text[written:end]
    for line in filter(str.strip, (_MODEL_MARKUP.sub("", text) if answer.origin == "model" else text).splitlines()):
        bullet = _BULLET.match(line)
        yield Piece("item" if bullet else "text", _line(line[bullet.end() if bullet else 0 :]))
    if answer.table and answer.table.rows:
        rows = [[_line(cell.text) + marks([cell.quote]) for cell in row] for row in answer.table.rows]
        yield Piece("table", rows=[list(map(_line, answer.table.columns)), *rows])
    for older in answer.older:
        yield Piece("text", _line(older.note) + marks([older.quote]))
    for caution in filter(None, (tr("Stopped.") if answer.stopped else "", answer.notice)):
        yield Piece("text", _line(caution))
    for quote, number in numbers.items():
        place = ", ".join(filter(None, (quote.name, quote.place)))
        yield Piece("reference", _line(f"[{number}] {place}: “{quote.text}”"))


def as_text(pieces: Iterable[Piece]) -> str:
    def text_of(piece: Piece) -> str:
        if piece.rows:
            return "\n".join(map("\t".join, piece.rows))
        return f"• {piece.text}" if piece.kind == "item" else piece.text

    return "\n\n".join(map(text_of, pieces))


def as_markdown(pieces: Iterable[Piece]) -> bytes:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text)

    def table(rows: Sequence[Sequence[str]]) -> str:
        lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows]
        return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])

    leads = {"title": "# ", "question": "## ", "item": "- ", "reference": "> "}
    blocks = (table(p.rows) if p.rows else leads.get(p.kind, "") + escaped(p.text) for p in pieces)
    return ("\n\n".join(blocks) + "\n").encode()


def as_docx(pieces: Iterable[Piece]) -> bytes:
    import docx

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    styles = {"title": "Title", "question": "Heading 2", "item": "List Bullet", "reference": "Quote"}
    for piece in pieces:
        if not piece.rows:
            document.add_paragraph(piece.text, styles.get(piece.kind))
            continue
        table = document.add_table(0, len(piece.rows[0]), "Light List")
        for row in piece.rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    document.save(data := io.BytesIO())
    return data.getvalue()


def _line(text: str) -> str:
    return " ".join(NOT_IN_XML.sub(" ", text).split())
