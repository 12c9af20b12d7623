"""Pictures and other files inside Office and OpenDocument files."""

import io

import docx
import pptx
import pytest
import xlsxwriter
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm

from citelight.domain.blocks import Box, Kind, Patch
from citelight.readers import formats, page_process
from citelight.readers.geometry import patches_of
from citelight.readers.original import Address
from citelight.readers.scans.scan import Scan, ScanLine
from packing import mail, opendocument, written
from printing import holiday_photo, strip

PLATE = "The working pressure is 27 bar."
WEB_ARCHIVE = b"""MIME-Version: 1.0
Content-Type: multipart/related; type="text/html"; boundary="part"

--part
Content-Type: text/html; charset="utf-8"
Content-Transfer-Encoding: quoted-printable

<p class=3D"a">The door sticks.</p>
--part--
"""
WORD_FILE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def encoded(picture, kind="PNG"):
    picture.save(data := io.BytesIO(), kind)
    return io.BytesIO(data.getvalue())


def in_word(picture):
    document = docx.Document()
    document.add_heading("Boiler")
    document.add_picture(picture, Cm(12))
    document.add_paragraph("The end.")
    return written(document)


def on_slide(picture, **crop):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Boiler"
    shape = slide.shapes.add_group_shape().shapes.add_picture(picture, 0, 0, Cm(12))
    shape.crop_bottom = crop.get("bottom", 0)
    return written(deck)


def on_sheet(picture):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("Boiler").insert_image("A1", "a.png", {"image_data": picture})
    return data.getvalue()


def in_opendocument(picture):
    image = '<draw:image xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="Pictures/a.{}"/>'.format
    frame = f'<draw:frame svg:width="12cm" svg:height="1in">{image("svg")}{image("png")}</draw:frame>'
    more = {"Pictures/a.svg": "<svg/>", "Pictures/a.png": picture.getvalue()}
    return opendocument("text", f"<text:h>Boiler</text:h><text:p>{frame}</text:p>", more=more)


def with_part(markup, name, kind, content):
    document = docx.Document()
    document.add_paragraph("Before.")
    part = Part(PackURI(f"/word/{name}"), kind, content, document.part.package)
    markup = markup.format(document.part.relate_to(part, RELATIONSHIP_TYPE.A_F_CHUNK))
    document.element.body.insert(-1, parse_xml(f"<w:sdt {nsdecls('w', 'r')} xmlns:v='urn:v'>{markup}</w:sdt>"))
    document.add_paragraph("After.")
    return written(document)


def scan_of(*texts):
    """Return a scan that has these lines, evenly spaced from top to bottom."""
    boxes = [Box(0, i / len(texts), 1, (i + 1) / len(texts)) for i in range(len(texts))]
    lines = zip(texts, boxes, strict=True)
    return Scan(tuple(ScanLine(text, 0, 300, 200 * box.top, 12, (Patch(0, len(text), box),)) for text, box in lines))


@pytest.mark.parametrize(
    ("name", "pack", "heading"),
    [
        ("a.docx", in_word, "Picture 1: Boiler"),
        ("a.pptx", on_slide, "Slide 1, picture 1: Boiler"),
        ("a.xlsx", on_sheet, "Boiler, picture 1"),
        ("a.odt", in_opendocument, "Picture 1: Boiler"),
        ("a.eml", lambda picture: mail("Hi", "See", {"a.docx": in_word(picture)}).as_bytes(), "Picture 1: Boiler"),
    ],
)
def test_a_picture_is_read_later_and_its_words_can_be_shown_on_it(tmp_path, name, pack, heading):
    picture = holiday_photo(0, (400, 200))
    (path := tmp_path / name).write_bytes(pack(encoded(picture)))
    before = formats.read(path)
    (page,) = before.unscanned
    after = formats.read(path, scans={page: scan_of(PLATE)})
    assert (after.text, after.gaps, after.unscanned) == (f"{before.text}\n\n{heading}\n\n{PLATE}".strip(), (), ())
    block = after.blocks[-1]
    assert (block.part.look, block.part.member) == ("pages", page.member)
    assert patches_of([block], block.start, block.end) == [Box(0, 0, 1, 1)]
    assert page_process.page_sizes(Address(path, page.member)) == [picture.size]


def test_the_text_of_a_gif_in_word_is_recognised(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(in_word(encoded(strip([PLATE]), "GIF")))
    (page,) = formats.read(path).unscanned
    assert formats.read(path, scans={page: page_process.scan(Address(path, page.member), 1)}).text.endswith(PLATE)


def test_logos_icons_rules_and_repeats_cost_no_recognition(saved):
    document = docx.Document()
    document.add_paragraph("Words.")
    document.sections[0].header.paragraphs[0].add_run().add_picture(encoded(holiday_photo(1, (400, 200))), Cm(12))
    document.add_picture(encoded(holiday_photo(2, (400, 400))), Cm(2))
    document.add_picture(encoded(holiday_photo(3, (400, 400)).resize((600, 4))), Cm(12), Cm(3))
    for _ in range(3):
        document.add_picture(encoded(holiday_photo(4, (400, 200))), Cm(12))
    assert len(saved("a.docx", written(document)).unscanned) == 1


def test_what_is_cropped_away_is_left_out_and_a_photo_without_text_is_no_gap(tmp_path):
    (path := tmp_path / "a.pptx").write_bytes(on_slide(encoded(holiday_photo(0, (400, 200))), bottom=0.5))
    (page,) = formats.read(path).unscanned
    assert formats.read(path, scans={page: scan_of(PLATE, "The secret.")}).text.endswith(PLATE)
    plain = formats.read(path, scans={page: Scan()})
    assert (plain.text, plain.gaps) == ("Boiler", ())
    assert formats.read(path, scans={page: Scan(trouble="illegible")}).gaps[0].startswith("Slide 1, picture 1: ")


def inner_word():
    (document := docx.Document()).add_paragraph("The door sticks.")
    return written(document)


@pytest.mark.parametrize(
    ("name", "kind", "content"),
    [
        ("chunk.dat", "text/html", b"<p>The door <s>shuts</s> sticks.</p>"),
        ("chunk.dat", "application/rtf", rb"{\rtf1 The door sticks.}"),
        ("chunk.txt", "text/plain", b"The door sticks."),
        ("chunk.bin", WORD_FILE, inner_word()),
        ("chunk.mht", "message/rfc822", WEB_ARCHIVE),
    ],
    ids=["html", "rtf", "text", "word", "web archive"],
)
def test_a_part_that_word_merges_in_is_read_in_its_place(saved, name, kind, content):
    document = saved("a.docx", with_part("<w:altChunk r:id='{}'/>", name, kind, content))
    assert (document.text, document.gaps) == ("Before.\n\nThe door sticks.\n\nAfter.", ())


def test_an_embedded_workbook_is_read(saved):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("Costs").write_column("A1", ["Fee", 40])
    markup = "<w:p><w:r><w:object><v:OLEObject r:id='{}'/></w:object></w:r></w:p>"
    last = saved("a.docx", with_part(markup, "a.xlsx", "application/x", data.getvalue())).blocks[-1]
    assert (last.kind, last.text, last.place) == (Kind.RECORD, "Fee: 40", "embedded file 1, Costs")


@pytest.mark.parametrize(
    ("markup", "name", "gap"),
    [
        ("<w:altChunk r:id='{}'/>", "a.docx", "A part inserted from another file: It is damaged"),
        ("<w:altChunk r:id='gone'/>", "a.html", "A part that was inserted from another file is not read"),
        (
            "<w:p><w:r><w:object><v:OLEObject r:id='{}'/></w:object></w:r></w:p>",
            "a.bin",
            "Embedded file 1: It was made",
        ),
        ("<w:p><w:r><w:pict><v:imagedata r:id='{}'/></w:pict></w:r></w:p>", "a.emf", "Picture 1: Text in this kind"),
        ("<w:p><w:r><w:pict><v:imagedata r:id='{}'/></w:pict></w:r></w:p>", "a.png", "Picture 1: It is damaged"),
    ],
)
def test_what_cannot_be_read_is_reported_and_the_rest_is_kept(saved, markup, name, gap):
    document = saved("a.docx", with_part(markup, name, "application/x", b"nonsense"))
    assert (document.text, [text[: len(gap)] for text in document.gaps]) == ("Before.\n\nAfter.", [gap])


def test_large_pictures_in_rtf_are_reported(saved):
    assert "pictures is not read" in saved("a.rtf", r"{\rtf1 Words{\pict\pngblip\picwgoal8000 00}}").gaps[0]
