import io
import textwrap

import pypdf
import pypdf.annotations
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from citelight.domain.blocks import Kind
from citelight.readers.formats import read
from citelight.readers.geometry import patches_of
from citelight.system.errors import SkippedError, UnreadableError
from citelight.text.sentences import sentence_spans
from citelight.text.terms import squeezed
from making import LEASE, filler, write_pdf
from typesetting import printed, under_highlight, with_letters


def texts(document, *kinds):
    return [block.text for block in document.blocks if block.kind in kinds]


def test_headings_paragraphs_and_tables_are_recognised():
    document = read(LEASE)
    assert document.pages == 2
    assert texts(document, Kind.HEADING)[:3] == [
        "Residential Lease",
        "1. The property and the term",
        "2. Rent and other charges",
    ]
    assert texts(document, Kind.HEADER_ROW) == ["Charge\tAmount\tWhen it is due"]
    assert "Deposit\t£1,325\tBefore moving in" in texts(document, Kind.ROW)
    assert any(
        text.startswith("The rent is") and text.endswith("base rate.") for text in texts(document, Kind.PARAGRAPH)
    )


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("columns", [1, 2])
def test_the_highlight_covers_the_sentence_and_nothing_else(tmp_path, rotate, columns):
    paragraphs = [" ".join(filler(5, skip)) for skip in range(0, 70, 5)]
    path = write_pdf(tmp_path / "a.pdf", paragraphs, columns=columns, rotate=rotate, crop=20)
    document = read(path)
    assert squeezed(document.text) == squeezed(" ".join(paragraphs))
    sentences = [b.text[start:end] for b in document.blocks for start, end in sentence_spans(b.text, "en")]
    assert len(sentences) <= 70 + document.pages  # only a page's end may cut one in two
    for sentence in [sentence for sentence in sentences if "district" in sentence][::3]:
        assert under_highlight(path, document, sentence) == squeezed(sentence)


def test_highlights_do_not_drift_after_characters_beyond_16_bits(tmp_path):
    path = with_letters(tmp_path / "maths.pdf", {"#": "𝑥"}, "Let ### be large. The rent is due today.")
    document = read(path)
    assert document.text == "Let 𝑥𝑥𝑥 be large. The rent is due today."
    assert under_highlight(path, document, "The rent is") == "therentis"


def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_belongs_to_the_word(tmp_path):
    path = printed(
        tmp_path / "a.pdf",
        "The well-known tenant signed the whole agree-",
        "ment in the presence of another very well-",
        "known person. It ends here.",
    )
    document = read(path)
    assert "whole agreement in the presence of another very well-known person." in document.text
    assert under_highlight(path, document, "It ends here.") == "itendshere"


def test_running_headers_and_page_numbers_are_set_apart(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", filler(120), header="Quay Holdings annual report")
    document = read(path)
    assert document.pages > 3
    assert texts(document, Kind.MARGIN).count("Quay Holdings annual report") == document.pages - 1
    assert "Page 3" in texts(document, Kind.MARGIN)
    assert not any("district" in text for text in texts(document, Kind.MARGIN))


def test_invoice_numbers_that_count_along_with_the_pages_are_not_page_numbers(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    for page in range(5):
        for i, line in enumerate([f"Invoice {1001 + page}", *filler(6, page * 6)]):
            canvas.drawString(60, 760 - 30 * i, line)
        canvas.showPage()
    canvas.save()
    assert texts(read(path), Kind.MARGIN) == []


def test_the_outline_names_headings_that_the_type_does_not(tmp_path):
    writer = pypdf.PdfWriter(clone_from=write_pdf(tmp_path / "a.pdf", ["Pets", *filler(3)]))
    writer.add_outline_item(title="Pets", page_number=0)
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(path := tmp_path / "b.pdf")
    assert texts(read(path), Kind.HEADING) == ["Pets"]


def test_a_password_a_scan_and_damage_each_get_their_reason(tmp_path):
    with pytest.raises(UnreadableError, match="password"):
        read(write_pdf(tmp_path / "locked.pdf", filler(1), password="secret"))
    blank = pypdf.PdfWriter()
    blank.add_blank_page(100, 100)
    blank.write(data := io.BytesIO())
    (tmp_path / "scan.pdf").write_bytes(data.getvalue())
    with pytest.raises(SkippedError, match="no text"):
        read(tmp_path / "scan.pdf")
    (tmp_path / "cut.pdf").write_bytes(LEASE.read_bytes()[:300])
    with pytest.raises(UnreadableError, match="damaged"):
        read(tmp_path / "cut.pdf")


def test_a_bullet_that_is_no_character_does_not_shift_the_highlight(tmp_path):
    path = with_letters(tmp_path / "a.pdf", {"#": "\x84"}, "# No pets are allowed")
    assert under_highlight(path, read(path), "No pets") == "nopets"


def test_ligatures_are_spelt_out(tmp_path):
    path = with_letters(tmp_path / "a.pdf", {"#": "ﬁ", "@": "ffl"}, "The #rst ba@e is here. It ends.")
    assert (document := read(path)).text == "The first baffle is here. It ends."
    assert under_highlight(path, document, "It ends.") == "itends"


def test_right_to_left_text_is_in_reading_order_with_its_numbers_and_ligatures(tmp_path):
    letters = dict(zip("abcdefg#", [*"سمعرةيب", "لا"], strict=True))
    path = with_letters(tmp_path / "a.pdf", letters, "efgdc 1,250 NY b#a dca")  # as it looks, from the left
    assert (document := read(path)).text == "سعر سلام NY 1,250 عربية"
    assert sorted(under_highlight(path, document, "سلام")) == sorted("سلام")


def test_chinese_lines_join_without_a_space(tmp_path):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    text = "租金每月一千元押金两个月合同期满后退还" * 4
    canvas = Canvas(str(path := tmp_path / "a.pdf"), initialFontName="STSong-Light")
    for i in range(3):
        canvas.drawString(60, 760 - 16 * i, text[30 * i : 30 * i + 30])
    canvas.save()
    assert read(path).text == text


@pytest.mark.parametrize("order", ["across", "last first"])
def test_columns_are_read_in_order_however_they_were_written(tmp_path, order):
    lines = textwrap.wrap(" ".join(filler(14)), 44)
    half = len(lines) // 2
    placed = [(60 + 260 * (i >= half), 760 - 15 * (i - half * (i >= half)), line) for i, line in enumerate(lines)]
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    for line in sorted(placed, key=lambda line: -line[1 if order == "across" else 0]):
        canvas.drawString(*line)
    canvas.save()
    assert (document := read(path)).text.split() == " ".join(lines).split()
    assert under_highlight(path, document, filler(2)[1]) == squeezed(filler(2)[1])


def test_values_stay_under_their_headers_when_cells_are_empty(tmp_path):
    rows = [["Day", "Text", "Paid out", "Paid in"], ["1 May", "Rent", "950.00", ""], ["", "Wages", "", "2,100.00"]]
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            canvas.drawRightString(120 + 120 * x, 760 - 18 * y, cell)
    canvas.save()
    document = read(path)
    assert [line.split("\t") for line in document.text.split("\n")] == rows
    assert under_highlight(path, document, "2,100.00") == "210000"


def test_what_a_form_holds_is_read_after_its_label_and_highlighted(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    canvas.drawString(60, 700, "Surname:")
    canvas.drawString(85, 650, "Keeps a pet")
    canvas.acroForm.textfield(name="f1_01", value="Marsh", x=120, y=695, height=18)
    canvas.acroForm.checkbox(name="c1", checked=True, x=60, y=646, size=16)
    canvas.acroForm.choice(name="c2", tooltip="Floor", value="3", options=[("Third", "3")], x=60, y=600, height=18)
    canvas.acroForm.textfield(name="h", value="secret", annotationFlags="hidden")
    canvas.save()
    document = read(path)
    assert document.text.split("\n\n")[2:] == ["Surname: Marsh", "Keeps a pet: ticked", "Floor: Third"]
    (box,) = patches_of(document.blocks, start := document.text.index("Marsh"), start + 5)
    assert box == pytest.approx((120 / 595, 1 - 713 / 842, 240 / 595, 1 - 695 / 842), abs=0.002)


def test_text_that_cannot_be_seen_is_left_out(tmp_path):
    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    canvas.drawString(60, 760, "Shown in black.")
    canvas.drawString(700, 740, "secret off the page")
    canvas.rect(50, 690, 200, 30, fill=True)
    canvas.setFillGray(1)
    canvas.drawString(60, 700, "Shown in white.")
    canvas.drawString(150, 760, "secret in white")
    canvas.setFillGray(0)
    canvas.setFontSize(0.5)
    canvas.drawString(60, 600, "secret in tiny print")
    canvas.setFontSize(12)
    canvas.drawString(60, 560, "secret and not drawn", mode=3)
    canvas.save()
    assert read(path).text.split("\n\n") == ["Shown in black.", "Shown in white."]


def test_what_was_typed_onto_a_page_is_read_after_its_label(tmp_path):
    writer = pypdf.PdfWriter(clone_from=printed(tmp_path / "a.pdf", "Tenant:"))
    writer.add_annotation(0, pypdf.annotations.FreeText(text="Zoë Marsh", rect=(110, 755, 250, 772)))
    writer.write(path := tmp_path / "b.pdf")
    assert read(path).blocks[-1].text == "Tenant: Zoë Marsh"
