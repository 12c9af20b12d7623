import io

import pypdf
import pytest
from reportlab.pdfgen.canvas import Canvas

from citelight.errors import SkippedError, UnreadableError
from citelight.language.sentences import sentence_spans
from citelight.language.terms import squeezed
from citelight.reading import pages
from citelight.reading.blocks import Kind
from citelight.reading.formats import read
from citelight.reading.original import Address
from citelight.reading.page import characters_of
from making import LEASE, filler, text_under, write_pdf


def texts(document, *kinds):
    return [block.text for block in document.blocks if block.kind in kinds]


def under_highlight(path, document, sentence):
    start = document.text.index(sentence)
    page = next(block.page for block in document.blocks if block.end > start)
    characters = characters_of(document.blocks, start, start + len(sentence))
    return squeezed(text_under(path, page, pages.boxes_of(Address(path), page, characters)))


def printed(path, *lines):
    canvas = Canvas(str(path))
    for i, line in enumerate(lines):
        canvas.drawString(60, 760 - 15 * i, line)
    canvas.save()
    return path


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
    writer = pypdf.PdfWriter(clone_from=printed(tmp_path / "plain.pdf", "Let ### be large. The rent is due today."))
    to_unicode = pypdf.generic.DecodedStreamObject()
    to_unicode.set_data(b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <23> <D835DC65> endbfchar")
    font = writer.pages[0]["/Resources"]["/Font"]["/F1"]
    font[pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(to_unicode)
    writer.write(path := tmp_path / "maths.pdf")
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
