"""A PDF is read as it looks: without what is struck out, hidden or stamped across it, and with its superscripts."""

import functools
import itertools
import random
import textwrap

import numpy as np
import pypdf
import pypdf.annotations
import pypdfium2
import pytest
from PIL import Image
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject
from reportlab.lib.utils import ImageReader

from citelight.domain.blocks import Kind
from citelight.readers.formats import read
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import overlapping
from citelight.readers.scans.scan import Scan
from citelight.system.errors import SkippedError
from citelight.text.terms import squeezed
from making import filler, write_pdf
from printing import holiday_photo
from typesetting import HABITS, drawn, printed, under_highlight, with_letters, words_at

WITH_OPACITY = [habit for habit in HABITS if habit != "in nested forms"]  # reportlab loses opacity in a form
NOTICE = ("Give notice of ", "ninety days", " thirty days in writing.")
PROSE = " ".join(filler(12))


def one_path(canvas, *lines):
    path = canvas.beginPath()
    for x, y, other_x, other_y in lines:
        path.moveTo(x, y)
        path.lineTo(other_x, other_y)
    canvas.drawPath(path)


STRIKES = {
    "stroke": lambda c, a, b: c.line(a, 703.5, b, 703.5),
    "thin rectangle": lambda c, a, b: c.rect(a, 703, b - a, 0.7, stroke=False, fill=True),
    "double": lambda c, a, b: c.lines([(a, 702.6, b, 702.6), (a, 704.4, b, 704.4)]),
    "sloping": lambda c, a, b: c.line(a, 701.5, b, 706),
    "in pieces": lambda c, a, b: [c.line(x, 703.5, min(x + 5, b), 703.5) for x in np.arange(a, b, 5)],
    "with other lines": lambda c, a, b: one_path(c, (a, 703.5, b, 703.5), (60, 500, 300, 500)),
    "picture": lambda c, a, b: c.drawImage(ImageReader(Image.new("L", (1, 1))), a, 703, b - a, 0.6),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("strike", STRIKES)
def test_struck_out_words_are_left_out(tmp_path, habit, strike):
    path = drawn(tmp_path / "a.pdf", lambda c: STRIKES[strike](c, *words_at(c, 700, *NOTICE)[1]), habit)
    assert (document := read(path)).text == "Give notice of thirty days in writing."
    assert under_highlight(path, document, "notice of thirty days") == "noticeofthirtydays"


@pytest.mark.parametrize("habit", HABITS)
def test_underlines_overlines_and_long_rules_strike_nothing(tmp_path, habit):
    def draw(canvas):
        start, end = words_at(canvas, 700, *NOTICE, x=150)[1]
        canvas.lines([(start, y, end, y) for y in (698.5, 700, 709.5)])
        canvas.line(20, 703.5, 580, 703.5)

    assert read(drawn(tmp_path / "a.pdf", draw, habit)).text == "".join(NOTICE)


@pytest.mark.parametrize("shape", ["white line", "covered line", "bar"])
def test_a_shape_that_does_not_show_as_a_stroke_strikes_nothing(tmp_path, shape):
    def draw(canvas):
        canvas.setStrokeGray(1 if shape == "white line" else 0)
        canvas.setFillGray(0.8)
        if shape == "bar":
            canvas.rect(60, 700, 60, 7, stroke=False, fill=True)
        else:
            canvas.line(55, 703.5, 125, 703.5)
        if shape == "covered line":
            patch(canvas, WHITE, 58, 122)
        in_colour(canvas, BLACK, 60, "ninety days")

    assert read(drawn(tmp_path / "a.pdf", draw)).text == "ninety days"


def test_a_row_that_is_struck_from_side_to_side_is_left_out(tmp_path):
    def draw(canvas):
        for y, row in ((700, "Ann 12 May"), (680, "Bob 13 June"), (660, "Cy 14 July")):
            for x, cell in zip((66, 206, 346), row.split(), strict=True):
                canvas.drawString(x, y, cell)
        canvas.grid([60, 200, 340, 480], [714, 694, 674, 654])
        canvas.line(62, 683.5, 478, 683.5)

    assert read(drawn(tmp_path / "a.pdf", draw)).text == "Ann\t12\tMay\nCy\t14\tJuly"


def annotated(path, subtype, **entries):
    writer = pypdf.PdfWriter(clone_from=path)
    note = DictionaryObject({NameObject("/Subtype"): NameObject(subtype)})
    note.update({NameObject(f"/{key}"): as_pdf_object(value) for key, value in entries.items()})
    writer.add_annotation(0, note)
    writer.write(path)
    return path


def as_pdf_object(value):
    if isinstance(value, list):
        return ArrayObject(map(as_pdf_object, value))
    if isinstance(value, str):
        return pypdf.generic.TextStringObject(value)
    return pypdf.generic.NumberObject(value) if isinstance(value, int) else FloatObject(value)


MARKED = {"Rect": [134, 757, 197, 771], "QuadPoints": [134, 771, 197, 771, 134, 757, 197, 757]}


@pytest.mark.parametrize(
    ("subtype", "entries"),
    [
        ("/StrikeOut", MARKED),
        ("/StrikeOut", {**MARKED, "Contents": "ninety days"}),
        ("/StrikeOut", {"Rect": MARKED["Rect"]}),
        ("/Line", {"Rect": MARKED["Rect"], "L": [135, 763, 196, 764]}),
        ("/Ink", {"Rect": MARKED["Rect"], "InkList": [[135, 762, 160, 765, 196, 763]]}),
        ("/Square", {"Rect": MARKED["Rect"], "IC": [1, 1, 1], "C": [1, 1, 1]}),
    ],
)
def test_words_that_were_crossed_or_blanked_out_in_a_viewer_are_left_out(tmp_path, subtype, entries):
    path = annotated(printed(tmp_path / "a.pdf", "".join(NOTICE)), subtype, **entries)
    assert read(path).text == "Give notice of thirty days in writing."


def test_comments_are_read_with_their_authors_and_the_words_that_they_mark(tmp_path):
    path = printed(tmp_path / "a.pdf", "".join(NOTICE))
    annotated(path, "/Highlight", **MARKED, Contents="Too long?", T="Zoë")
    annotated(path, "/Text", Rect=[400, 700, 420, 720], Contents="Agreed\rby phone.")
    annotated(path, "/Text", Rect=[400, 700, 420, 720], Contents="secret", F=2)
    annotated(path, "/Link", Rect=[400, 700, 420, 720], Contents="secret")
    document = read(path)
    comments = ["Comment by Zoë on “ninety days”: Too long?", "Comment: Agreed by phone."]
    assert document.text.split("\n\n") == ["".join(NOTICE), *comments]
    assert document.blocks[-1].patches[0].box.left == pytest.approx(400 / 595, abs=0.002)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(("size", "rise"), [(8, 4), (6, 7), (12, 5)])
@pytest.mark.parametrize(
    ("before", "raised", "written"),
    [("10", "6", "10⁶"), ("4,200", "3", "4,200³"), ("10", "-12", "10⁻¹²"), ("9 m", "2", "9 m²"), ("5", "(1)", "5⁽¹⁾")],
)
def test_raised_figures_become_superscripts(tmp_path, habit, size, rise, before, raised, written):
    def draw(canvas):
        ((_, x),) = words_at(canvas, 700, f"The limit is {before}")
        canvas.setFontSize(size)
        ((_, x),) = words_at(canvas, 700 + rise, raised, x=x)
        canvas.setFontSize(12)
        words_at(canvas, 700, " in 2024.", x=x)

    path = drawn(tmp_path / "a.pdf", draw, habit)
    assert (document := read(path)).text == f"The limit is {written} in 2024."
    assert under_highlight(path, document, "in 2024") == "in2024"


def test_raised_letters_and_subscripts_stay_plain(tmp_path):
    markup = (
        "On the 1<super>st</super> of May, CO<sub>2</sub> 400 and C<sub>6</sub>H<sub>12</sub>, seen<super>1,2</super>."
    )
    text = read(write_pdf(tmp_path / "a.pdf", [markup])).text
    assert text == "On the 1st of May, CO2 400 and C6H12, seen¹,²."


def in_colour(canvas, colour, x, text, **options):
    canvas.saveState()
    canvas.setFillColorRGB(*colour)
    canvas.drawString(x, 700, text, **options)
    canvas.restoreState()


def patch(canvas, colour, start, end):
    canvas.saveState()
    canvas.setFillColorRGB(*colour)
    canvas.rect(start, 696, end - start, 15, stroke=False, fill=True)
    canvas.restoreState()


def clipped(canvas, start, _):
    canvas.saveState()
    (window := canvas.beginPath()).rect(0, 0, start, 842)
    canvas.clipPath(window, stroke=False)
    canvas.drawString(start, 700, "51,500")
    canvas.restoreState()


def tiny(canvas, start, _):
    canvas.setFontSize(0.8)
    canvas.drawString(start, 700, "51,500")
    canvas.setFontSize(12)


BLACK, WHITE, BLUE = (0, 0, 0), (1, 1, 1), (0.1, 0.2, 0.7)
HIDINGS = {
    "white": lambda c, a, b: in_colour(c, WHITE, a, "51,500"),
    "transparent": lambda c, a, b: in_colour(c, (0, 0, 0, 0), a, "51,500"),
    "not drawn": lambda c, a, b: in_colour(c, BLACK, a, "51,500", mode=3),
    "like its ground": lambda c, a, b: [patch(c, BLUE, a, b), in_colour(c, BLUE, a, "51,500")],
    "under white": lambda c, a, b: [in_colour(c, BLACK, a, "51,500"), patch(c, WHITE, a, b)],
    "under black": lambda c, a, b: [in_colour(c, BLACK, a, "51,500"), patch(c, BLACK, a, b)],
    "under a picture": lambda c, a, b: [
        in_colour(c, BLACK, a, "51,500"),
        c.drawImage(ImageReader(holiday_photo(0, (40, 20))), a, 696, b - a, 15),
    ],
    "clipped": clipped,
    "tiny": tiny,
}


@pytest.mark.parametrize(
    ("habit", "hiding"),
    [*itertools.product(HABITS, sorted(HIDINGS.keys() - {"transparent"})), ("plain", "transparent")],
)
def test_a_part_of_a_line_that_cannot_be_seen_is_left_out(tmp_path, habit, hiding):
    def draw(canvas):
        ((_, x),) = words_at(canvas, 700, "The bid is ")
        HIDINGS[hiding](canvas, x, x + 37)
        words_at(canvas, 700, " 72,000 crowns, with all materials and labour.", x=x + 37)

    path = drawn(tmp_path / "a.pdf", draw, habit)
    assert (document := read(path)).text.split() == "The bid is 72,000 crowns, with all materials and labour.".split()  # noqa: SIM905
    assert under_highlight(path, document, "72,000 crowns") == "72000crowns"


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("new", ["455", "410"])
def test_a_figure_that_was_typed_over_a_covered_one_takes_its_place(tmp_path, habit, new):
    def draw(canvas):
        canvas.drawString(60, 700, "The fee is 310 crowns a season.")
        canvas.drawString(60, 650, "Pay it by the first of May.")
        start = 60 + canvas.stringWidth("The fee is ")
        patch(canvas, WHITE, start - 1, start + 21)
        canvas.drawString(start, 700, new)

    text = read(drawn(tmp_path / "a.pdf", draw, habit)).text
    assert text == f"The fee is {new} crowns a season.\n\nPay it by the first of May."


def test_text_that_was_covered_and_typed_again_in_the_same_place_stays(tmp_path):
    def draw(canvas):
        canvas.drawString(60, 700, "The fee is 310")
        patch(canvas, WHITE, 50, 300)
        canvas.drawString(60, 700, "The fee is 310")

    assert read(drawn(tmp_path / "a.pdf", draw)).text == "The fee is 310"


@pytest.mark.parametrize("habit", WITH_OPACITY)
def test_text_under_a_marker_in_a_frame_or_on_a_dark_picture_stays(tmp_path, habit):
    def draw(canvas):
        spans = words_at(canvas, 700, "Marked, ", "framed, ")
        patch(canvas, (1, 1, 0, 0.4), *spans[0])
        canvas.rect(spans[1][0], 696, 42, 15)
        canvas.drawImage(ImageReader(Image.new("L", (4, 4), 40)), spans[1][1], 696, 80, 15)
        in_colour(canvas, WHITE, spans[1][1], "and reversed.")

    assert read(drawn(tmp_path / "a.pdf", draw, habit)).text == "Marked, framed, and reversed."


def test_a_layer_that_is_switched_off_is_left_out(tmp_path):
    def draw(canvas):
        for y, name in ((700, "Shown"), (650, "Hidden")):
            canvas.addLiteral(f"/OC /{name} BDC")
            canvas.drawString(60, y, f"{name} layer")
            canvas.addLiteral("EMC")

    writer = pypdf.PdfWriter(clone_from=drawn(tmp_path / "a.pdf", draw))

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    shown, hidden = (writer._add_object(dictionary(Type=NameObject("/OCG"), Name=as_pdf_object(n))) for n in "ab")
    writer.pages[0]["/Resources"].update(dictionary(Properties=dictionary(Shown=shown, Hidden=hidden)))
    layers = dictionary(OCGs=ArrayObject([shown, hidden]), D=dictionary(OFF=ArrayObject([hidden])))
    writer.root_object.update(dictionary(OCProperties=layers))
    writer.write(path := tmp_path / "b.pdf")
    assert read(path).text == "Shown layer"


@pytest.mark.parametrize("layer", ["not drawn", "transparent", "under the picture"])
def test_the_text_layer_of_a_scan_stays(tmp_path, layer):
    def draw(canvas):
        if layer == "under the picture":
            canvas.drawString(60, 700, "Recognised by the scanner.")
        canvas.drawImage(ImageReader(holiday_photo(0, (60, 80))), 0, 0, 595, 842)
        if layer != "under the picture":
            colour, mode = (BLACK, 3) if layer == "not drawn" else ((0, 0, 0, 0), 0)
            in_colour(canvas, colour, 60, "Recognised by the scanner.", mode=mode)

    document = read(drawn(tmp_path / "a.pdf", draw))
    assert (document.text, document.unscanned) == ("Recognised by the scanner.", ())


@pytest.mark.parametrize("habit", WITH_OPACITY)
@pytest.mark.parametrize(
    ("angle", "colour", "kind"),
    [(45, (0.8, 0.8, 0.8), Kind.MARGIN), (0, (1, 0, 0, 0.2), Kind.MARGIN), (30, (1, 0, 0), Kind.PARAGRAPH)],
)
def test_a_watermark_does_not_land_inside_a_sentence(tmp_path, habit, angle, colour, kind):
    def draw(canvas):
        for i, line in enumerate(textwrap.wrap(PROSE, 80)):
            canvas.drawString(60, 760 - 15 * i, line)
            if i == 5:
                canvas.saveState()
                canvas.translate(160, 685)
                canvas.rotate(angle)
                canvas.setFillColorRGB(*colour)
                canvas.setFontSize(48)
                canvas.drawString(0, 0, "DRAFT")
                canvas.restoreState()

    *body, watermark = read(drawn(tmp_path / "a.pdf", draw, habit)).blocks
    assert " ".join(block.text for block in body) == PROSE
    assert (watermark.kind, watermark.text.replace(" ", "")) == (kind, "DRAFT")


def test_a_note_up_the_margin_is_read_after_the_page(tmp_path):
    def draw(canvas):
        for i, line in enumerate(textwrap.wrap(PROSE, 80)):
            canvas.drawString(60, 760 - 15 * i, line)
            if i == 1:
                canvas.saveState()
                canvas.rotate(90)
                canvas.drawString(500, -30, "Downloaded on 4 May for personal use")
                canvas.restoreState()

    assert read(drawn(tmp_path / "a.pdf", draw)).text == f"{PROSE}\n\nDownloaded on 4 May for personal use"


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("style", ["left", "right", "every fifth", "drawn first", "capitals"])
def test_line_numbers_in_the_margin_are_left_out(tmp_path, habit, style):
    prose = " ".join(filler(20)).upper() if style == "capitals" else " ".join(filler(20))

    def draw(canvas):
        lines = textwrap.wrap(prose, 56)
        for number in range(1, 39) if style == "drawn first" else ():
            canvas.drawRightString(50, 800 - 18 * number, str(number))
        for number, line in enumerate(lines, 1):
            if style in ("left", "capitals") or (style == "every fifth" and number % 5 == 0):
                canvas.drawRightString(50, 800 - 18 * number, str(number))
            canvas.drawString(62, 800 - 18 * number, line)
            if style == "right":
                canvas.drawString(560, 800 - 18 * number, str(number))

    path = drawn(tmp_path / "a.pdf", draw, habit)
    assert (document := read(path)).text.split() == prose.split()
    assert under_highlight(path, document, prose.split()[0]) == prose.split()[0].lower()


def test_the_numbers_of_a_list_or_of_paragraphs_stay(tmp_path):
    def draw(canvas):
        y = 800
        for number, sentence in enumerate(filler(22), 1):
            canvas.drawString(40, y, str(number))
            for line in textwrap.wrap(sentence, 90 if number % 2 else 45):
                canvas.drawString(70, y, line)
                y -= 15

    expected = " ".join(f"{number} {sentence}" for number, sentence in enumerate(filler(22), 1))
    assert read(drawn(tmp_path / "a.pdf", draw)).text.split() == expected.split()


@pytest.mark.parametrize(
    "letters",
    [
        dict(zip("abcdefg", "سم رةيب", strict=True)),
        dict(zip("abcdefg", "سم\ue012رعيب", strict=True)),
        dict(zip("abcdefg", "שלוםךבא", strict=True)),
        dict(zip("abcdefg", "ùìåíêáà", strict=True)),
    ],
    ids=["letters lost", "letters unknown", "backwards", "an old font"],
)
def test_garbled_right_to_left_text_is_not_taken_as_read(tmp_path, letters):
    path = with_letters(tmp_path / "a.pdf", letters, *["abcd fgcbe gcabd fbcd"] * 4)
    document = read(path)
    assert (document.text, len(document.unscanned)) == ("", 1)
    with pytest.raises(SkippedError, match="Page 1 could not be read in full"):
        read(path, scans={document.unscanned[0]: Scan()})


def test_overlapping_finds_the_same_pairs_as_trying_every_one():
    chance = random.Random(0)
    for _ in range(50):
        first, second = (
            [
                (x := chance.randrange(30), y := chance.randrange(30), x + chance.randrange(9), y + chance.randrange(9))
                for _ in range(chance.randrange(12))
            ]
            for _ in range(2)
        )
        pairs = overlapping(np.reshape(first, (-1, 4)), np.reshape(second, (-1, 4)))
        assert sorted(zip(*pairs, strict=True)) == [
            (i, j)
            for i, a in enumerate(first)
            for j, b in enumerate(second)
            if a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
        ]


def scribble(canvas, chance):
    """Draw words, figures, rules, patches and boxes on a coarse grid, so that they often meet."""
    for _ in range(chance.randrange(1, 70)):
        x, y, width = 60 * chance.randrange(-1, 6), 600 + 7 * chance.randrange(14), 60 * chance.randrange(4)
        kind = chance.randrange(14)
        canvas.saveState()
        canvas.setFillColorRGB(*chance.choice([BLACK] * 5 + [WHITE, (0.8, 0.8, 0.8)]))
        if kind < 8:
            canvas.setFontSize(chance.choice([12] * 6 + [7, 0.5, 0, 40]))
            canvas.translate(x + chance.choice([0, 4, 10]), y)
            canvas.rotate(chance.choice([0] * 12 + [45, 90, 180]))
            texts = ["1", "2", "3", "4 and so on", "-", " ", "broken-", "1,250.00", "Why? Yes", filler(1)[0]]
            canvas.drawString(0, 0, chance.choice(texts), mode=chance.choice([0] * 12 + [1, 3]))
        elif kind < 10:
            canvas.line(x, y + 3.5, x + width, y + 3.5)
        elif kind == 10:
            canvas.grid([0, 60, 180, 300], sorted({595, y - 3, 700}))
        elif kind == 11:
            canvas.rect(x, y - 3, width, 14, stroke=False, fill=True)
        elif kind == 12:
            canvas.acroForm.checkbox(checked=chance.random() < 0.5, x=x, y=y, size=chance.choice([0, 12]))
        canvas.restoreState()
    canvas.drawString(60, 100, "The end.")


def test_every_character_that_is_read_is_anchored_to_the_same_character_of_the_page(tmp_path):
    for seed in range(80):
        path = drawn(tmp_path / "a.pdf", functools.partial(scribble, chance=random.Random(seed)))
        document = read(path)
        with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
            units = Characters(pdf[0]).units
        for block in document.blocks:
            for offset, character, length in block.anchors:
                pairs = zip(block.text[offset : offset + length], units[character : character + length], strict=True)
                assert all(squeezed(ours) == squeezed(own) for ours, own in pairs if not ours.isspace()), seed
