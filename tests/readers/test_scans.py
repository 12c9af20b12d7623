import io

import numpy as np
import pypdf
import pytest
from PIL import ExifTags, Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from citelight.domain.blocks import Kind
from citelight.readers import formats, page_process
from citelight.readers.geometry import patches_of, turned
from citelight.readers.original import Address
from citelight.readers.scans import engine
from citelight.system.errors import SkippedError
from citelight.text.terms import squeezed
from making import filler, write_pdf
from printing import as_pdf, holiday_photo, photographed, recall, scanned, strip, worn

SENTENCES = [
    "The night ferry leaves from pier nine. Tickets cost 14.50 at the gate.",
    "Die Kündigungsfrist beträgt drei Monate, außer für Geschäftsräume.",
    "El niño pagó la fianza el miércoles, según el artículo séptimo.",
]


def read(path):
    scans = {page: page_process.scan(Address(path, page.member), page.number) for page in formats.read(path).unscanned}
    return formats.read(path, scans=scans), list(scans.values())


def only_under(picture, boxes):
    mask = Image.new("L", picture.size)
    for box in boxes:
        ImageDraw.Draw(mask).rectangle(np.multiply(box, picture.size * 2).tolist(), 255)
    return Image.composite(picture, Image.new("RGB", picture.size, "white"), mask)


@pytest.mark.parametrize(("name", "quarters"), [("a.png", 0), ("a.JPG", 1), ("a.webp", 2), ("a.pdf", 3)])
def test_a_turned_page_is_read_and_the_highlight_lies_on_the_cited_words(tmp_path, name, quarters):
    upright = strip(SENTENCES)
    upright.rotate(-90 * quarters, expand=True).save(path := tmp_path / name)
    document, (scan,) = read(path)
    assert (document.text.split(), scan.quarters) == (" ".join(SENTENCES).split(), quarters)
    cited = "Tickets cost 14.50 at the gate."
    start = document.text.index(cited)
    boxes = [turned(box, quarters) for box in patches_of(document.blocks, start, start + len(cited))]
    only_under(upright, boxes).save(tmp_path / "under.png")
    assert read(tmp_path / "under.png")[0].text == cited


def test_a_phone_photo_is_turned_as_its_camera_says(tmp_path):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    photo = photographed(strip(SENTENCES))
    photo.rotate(90, expand=True).save(path := tmp_path / "a.jpeg", exif=exif)
    document, (scan,) = read(path)
    assert recall(" ".join(SENTENCES), document.text) >= 0.97
    assert (scan.quarters, page_process.page_sizes(Address(path))) == (0, [photo.size])


def test_two_worn_columns_are_read_one_after_the_other(tmp_path):
    paragraphs = [" ".join(filler(3, skip)) for skip in range(0, 33, 3)]
    page = scanned(paragraphs, columns=2)[0]
    document, _ = read(as_pdf(tmp_path / "a.pdf", [worn(page)]))
    assert recall(" ".join(paragraphs), document.text) >= 0.97
    numbers = [int(word) for word in document.text.split() if word.isdecimal()]
    assert numbers == sorted(numbers)
    assert {block.kind for block in document.blocks} == {Kind.PARAGRAPH}


def test_each_frame_of_a_tiff_is_a_page_whatever_its_depth(tmp_path):
    first, second = (strip([sentence]).convert("L") for sentence in SENTENCES[:2])
    deep = Image.fromarray(np.asarray(second).astype(np.uint16) * 257)
    first.convert("1", dither=Image.Dither.NONE).save(path := tmp_path / "a.tif", save_all=True, append_images=[deep])
    assert [(block.page, block.text) for block in read(path)[0].blocks] == list(enumerate(SENTENCES[:2], 1))


def test_only_the_pages_that_are_pictures_are_recognised(tmp_path):
    canvas, picture = Canvas(data := io.BytesIO(), pagesize=(600, 150)), ImageReader(strip(SENTENCES[:1]))
    for text, mode in (("Filed as exhibit 12", 0), ("Its own invisible text layer", 3)):
        canvas.drawImage(picture, 0, 40, 600, 100)
        canvas.drawString(60, 15, text, mode=mode)
        canvas.showPage()
    canvas.save()
    writer = pypdf.PdfWriter(clone_from=write_pdf(tmp_path / "text.pdf", filler(1)))
    writer.append(data)
    writer.add_blank_page()
    writer.write(path := tmp_path / "mixed.pdf")
    assert [page.number for page in formats.read(path).unscanned] == [2]
    document, _ = read(path)
    texts = [squeezed("".join(b.text for b in document.blocks if b.page == page)) for page in (1, 2, 3)]
    assert texts == list(
        map(squeezed, [*filler(1), f"Filed as exhibit 12 {SENTENCES[0]}", "Its own invisible text layer"])
    )
    assert document.gaps == ()


def test_a_photo_without_text_gets_one_small_look(tmp_path, monkeypatch):
    looks, real = [], engine.lines_in
    monkeypatch.setattr(engine, "lines_in", lambda page: looks.append(page.shape[0] * page.shape[1]) or real(page))
    holiday_photo(1, (4000, 3000)).save(path := tmp_path / "beach.jpg")
    with pytest.raises(SkippedError, match="No text was found"):
        read(path)
    assert len(looks) == 1 and looks[0] < 350_000


def test_a_page_that_cannot_be_made_out_is_named(tmp_path):
    page = strip(filler(5))
    rows = np.array(page)
    for left in range(0, page.width - 8, 8):  # each sliver of a letter turned about
        rows[:, left : left + 8] = np.roll(rows[:, left : left + 8][:, ::-1], left % 24 // 8 * 4 - 4, axis=0)
    document, _ = read(as_pdf(tmp_path / "a.pdf", [strip(SENTENCES[:1]), Image.fromarray(rows)]))
    assert document.text == SENTENCES[0]
    assert document.gaps[0].startswith("Page 2 could not be read in full")
