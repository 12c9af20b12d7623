"""Write PDF pages in the several ways that programs do, and look under their highlights."""

import io

import pypdf
from reportlab.pdfgen.canvas import Canvas

from citelight.readers import page_process
from citelight.readers.geometry import characters_of
from citelight.readers.original import Address
from citelight.text.terms import squeezed
from making import text_under

HABITS = ["plain", "in nested forms", "sideways", "rotated page", "letter by letter"]


class _LetterByLetter(Canvas):
    """Places each letter on its own, as browsers do."""

    def drawString(self, x, y, text, **options):
        for i, letter in enumerate(text):
            super().drawString(x + self.stringWidth(text[:i]), y, letter, **options)


def drawn(path, draw, habit="plain"):
    """Write an A4 page, whose contents a function draws on a canvas."""
    make = _LetterByLetter if habit == "letter by letter" else Canvas
    canvas = make(data := io.BytesIO(), pagesize=(842, 595) if habit == "sideways" else (595, 842))
    if habit == "in nested forms":
        canvas.beginForm("inner", 0, 0, 595, 842)
        draw(canvas)
        canvas.endForm()
        canvas.beginForm("outer", -900, -900, 1800, 1800)
        canvas.transform(2, 0, 0, 2, -100, 40)
        canvas.doForm("inner")
        canvas.endForm()
        canvas.transform(0.5, 0, 0, 0.5, 50, -20)
        canvas.doForm("outer")
    else:
        if habit == "sideways":
            canvas.transform(0, 1, -1, 0, 842, 0)
        draw(canvas)
    canvas.save()
    writer = pypdf.PdfWriter(clone_from=data)
    if habit == "rotated page":
        writer.pages[0].rotate(270)
    writer.write(path)
    return path


def words_at(canvas, y, *pieces, x=60):
    """Draw pieces of one line, and return where each starts and ends."""
    spans = []
    for piece in pieces:
        canvas.drawString(x, y, piece)
        spans.append((x, x := x + canvas.stringWidth(piece)))
    return spans


def printed(path, *lines):
    canvas = Canvas(str(path))
    for i, line in enumerate(lines):
        canvas.drawString(60, 760 - 15 * i, line)
    canvas.save()
    return path


def with_letters(path, letters, *lines):
    """Print lines with a font in which some Latin letters stand for others."""
    writer = pypdf.PdfWriter(clone_from=printed(path, *lines))
    pairs = " ".join(f"<{ord(code):02X}> <{text.encode('utf-16-be').hex()}>" for code, text in letters.items())
    to_unicode = pypdf.generic.DecodedStreamObject()
    to_unicode.set_data(
        f"1 begincodespacerange <00> <FF> endcodespacerange {len(letters)} beginbfchar {pairs} endbfchar".encode()
    )
    font = writer.pages[0]["/Resources"]["/Font"]["/F1"]
    font[pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(to_unicode)
    writer.write(path)
    return path


def under_highlight(path, document, sentence):
    start = document.text.index(sentence)
    page = next(block.page for block in document.blocks if block.end > start)
    characters = characters_of(document.blocks, start, start + len(sentence))
    return squeezed(text_under(path, page, page_process.boxes_of(Address(path), page, [characters])[0]))
