"""Files and pictures inside a PDF are read too."""

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, RectangleObject, TextStringObject
from reportlab.lib.utils import ImageReader

from citelight.domain.blocks import PageId
from citelight.readers import page_process
from citelight.readers.formats import read
from citelight.readers.geometry import characters_of, patches_of
from citelight.readers.original import Address
from citelight.text.terms import squeezed
from making import filler, text_under
from printing import as_pdf, holiday_photo, strip
from typesetting import drawn, printed


def pin(writer, name, data):
    """Attach a file to the first page, as a viewer's paper clip does."""
    file = DictionaryObject({NameObject("/F"): TextStringObject(name)})
    if data is not None:
        (stream := DecodedStreamObject()).set_data(data)
        file[NameObject("/EF")] = DictionaryObject({NameObject("/F"): writer._add_object(stream)})
    entries = {"/Subtype": NameObject("/FileAttachment"), "/Rect": RectangleObject([9, 9, 29, 29]), "/FS": file}
    writer.add_annotation(0, DictionaryObject({NameObject(key): value for key, value in entries.items()}))


@pytest.mark.parametrize("way", ["attached", "in a portfolio's folder", "pinned", "locked"])
def test_an_attached_pdf_is_read_and_highlighted_on_its_own_page(tmp_path, way):
    survey = printed(tmp_path / "survey.pdf", "The roof is sound. Dry rot was found in the north joist.")
    writer = pypdf.PdfWriter(clone_from=printed(tmp_path / "cover.pdf", "Papers for the cottage"))
    writer.add_attachment("!notes.txt", b"Keys are with the agent.")
    if way == "pinned":
        pin(writer, "survey.pdf", survey.read_bytes())
    else:
        writer.add_attachment("<3>survey.pdf" if "folder" in way else "survey.pdf", survey.read_bytes())
    if way == "locked":
        writer.encrypt("secret", algorithm="AES-256")
    writer.write(path := tmp_path / "a.pdf")
    document = read(path, ("secret",))
    assert "Keys are with the agent." in document.text
    block = document.blocks[-1]
    assert (block.place, document.gaps, document.pages) == ("attachment survey.pdf, page 1", (), 1)
    start = document.text.index("Dry rot")
    address = Address(path, block.part.member, ("secret",))
    (boxes,) = page_process.boxes_of(address, 1, [characters_of([block], start, start + 7)])
    assert squeezed(text_under(survey, 1, boxes)) == "dryrot"


def test_attachments_that_cannot_be_read_are_named_and_scans_wait_their_turn(tmp_path):
    writer = pypdf.PdfWriter(clone_from=printed(tmp_path / "cover.pdf", "Papers for the cottage"))
    pin(writer, "plan.pdf", b"%PDF-1.4 cut short")
    pin(writer, "elsewhere.pdf", None)
    pin(writer, "scan.pdf", as_pdf(tmp_path / "scan.pdf", [holiday_photo(0)]).read_bytes())
    writer.write(path := tmp_path / "a.pdf")
    document = read(path)
    assert [gap.partition(".pdf: ")[0] for gap in document.gaps] == ["Attachment plan", "Attachment elsewhere"]
    assert document.unscanned == (PageId((2,), 1),)


def prose(canvas):
    for i, sentence in enumerate(filler(10)):
        canvas.drawString(60, 740 - 16 * i, sentence)


def test_only_the_first_page_with_a_picture_waits_for_recognition_and_a_logo_is_no_picture(tmp_path):
    def draw(canvas):
        for seed in (None, 1, 1, 2):
            prose(canvas)
            canvas.drawImage(ImageReader(holiday_photo(0, (300, 100))), 400, 770, 150, 50)
            if seed:
                canvas.drawImage(ImageReader(holiday_photo(seed, (300, 100))), 60, 400, 300, 100)
            canvas.showPage()

    assert [page.number for page in read(drawn(tmp_path / "a.pdf", draw)).unscanned] == [2, 4]


def test_the_words_in_a_sideways_picture_are_read_once_and_do_not_turn_the_page(tmp_path):
    notice = "The maze is closed until 19 April."

    def draw(canvas):
        prose(canvas)
        canvas.drawImage(ImageReader(strip([notice]).rotate(90, expand=True)), 60, 50, 77, 500)

    path = drawn(tmp_path / "a.pdf", draw)
    scan = page_process.scan(Address(path), 1)
    document = read(path, scans={PageId((), 1): scan})
    assert (document.text.split(), scan.quarters, document.gaps) == (
        [*" ".join(filler(10)).split(), *notice.split()],
        0,
        (),
    )
    (box,) = patches_of(document.blocks, start := document.text.index("maze"), start + 4)
    assert 60 / 595 < box.left < box.right < 137 / 595
