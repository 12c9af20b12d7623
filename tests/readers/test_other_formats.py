"""Old Office files, OpenDocument slides, saved web pages, and files whose name says another format.

No library at hand writes what is in binary_formats.zip: LibreOffice saved its DOC and PPT.
"""

import io
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest

from citelight.domain.blocks import Kind
from citelight.system.errors import UnreadableError
from making import LEASE, SAMPLES
from packing import epub, mail, mailbox, opendocument, unzipped, zipped

BINARY = unzipped(Path(__file__).with_name("binary_formats.zip"))
WORD = (SAMPLES / "Staff handbook.docx").read_bytes()
TABLE = "<table><tr><td>Boat</td><td>Fee</td></tr><tr><td>Größe</td><td>1,310.50</td></tr></table>"


def web_archive(page, *more):
    message = EmailMessage()
    message["Subject"] = "Saved"
    message.set_content(page, subtype="html", charset="windows-1252", cte="quoted-printable")
    message.make_related()
    for location, subtype, content in more:
        message.add_related(content, subtype=subtype, headers=[f"Content-Location: {location}"])
    return message.as_bytes()


def test_old_word_files_are_read_as_they_are_shown(saved):
    assert saved("a.doc", BINARY["terms.doc"]).text.split("\n\n") == [
        *("Mooring terms", "Notice is thirty days.", "The fee is 4,200 for 10⁶ litres. Größe, Привет."),
        *("• Ropes", "Then:", "Boxed words.", "• Fenders", "Berth\tBoat\tFee\nA1\tTern\t310"),
        *("Note: Before tax.", "Comment by Ida: Check this.", "Headers and footers", "Harbour office"),
    ]


def test_old_powerpoint_files_are_cited_by_slide(saved):
    document = saved("a.ppt", BINARY["hives.ppt"])
    found = {block.text: block.place for block in document.blocks}
    assert [found[text] for text in ("Hives", "Notes: Bring a veil.", "Winter")] == ["slide 1", "slide 1", "slide 3"]
    assert document.gaps[0].startswith("Slide 2: no text")


def test_opendocument_slides_are_read_from_the_top(saved):
    def frame(text, top, kind=""):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame svg:x="1cm" svg:y="{top}cm" presentation:class="{kind}">{box}</draw:frame>'

    shapes = frame("Lower", 9) + f"<draw:g>{frame('Upper', 4)}</draw:g>" + frame("Winter", 12, "title")
    notes = (
        f"<presentation:notes>{frame('Bring a veil.', 1, 'notes')}{frame('2', 2, 'page-number')}</presentation:notes>"
    )
    document = saved("a.odp", opendocument("presentation", f"<draw:page/><draw:page>{shapes}{notes}</draw:page>"))
    assert [(block.text, block.place) for block in document.blocks] == [
        (text, "slide 2") for text in ("Winter", "Upper", "Lower", "Notes: Bring a veil.")
    ]


def test_a_saved_web_page_keeps_its_styles_and_drops_embedded_pages(saved):
    page = (
        '<link rel=stylesheet href="a.css"><h1>Jelly</h1><p>Größe – 5 €<p class=no>Hidden<iframe src=b.html></iframe>'
    )
    content = web_archive(page, ("a.css", "css", ".no { display: none }"), ("b.html", "html", "<p>Advertisement"))
    assert saved("a.mhtml", content).text == "Jelly\n\nGröße – 5 €"


@pytest.mark.parametrize(
    ("true_name", "content", "names"),
    [
        ("a.pdf", LEASE.read_bytes(), "doc docx jpg txt html zip"),
        ("a.docx", WORD, "doc pdf odt zip xlsx rtf"),
        ("a.doc", BINARY["terms.doc"], "docx rtf ppt xls"),
        ("a.ppt", BINARY["hives.ppt"], "pptx doc"),
        ("a.odt", opendocument("text", "<text:p>Words</text:p>"), "doc docx ods"),
        ("a.epub", epub({"One": "<p>Words</p>"}), "zip pdf"),
        ("a.zip", zipped({"a.txt": "Words"}), "pdf docx"),
        ("a.rtf", rb"{\rtf1 Some {\b words}.}", "doc docx txt"),
        ("a.html", "<!-- saved -->\n<!DOCTYPE html><h1>Größe</h1><p>Some <b>words</b>", "doc docx pdf txt xls rtf xml"),
        ("a.html", "<html><h1>Größe</h1><p>Some <b>words</b>".encode("utf-16"), "doc"),
        ("a.html", "<div>Some <b>words</b></div>", "doc"),
        ("a.html", f"Fees<br>{TABLE}", "doc"),
        ("a.mhtml", web_archive("<p>Größe"), "doc html"),
        ("a.mbox", mailbox([mail("One", "Words"), mail("Two", "More")]), "eml"),
        ("a.eml", mail("One", "Words").as_bytes(), "msg mbox"),
        ("a.txt", "Dear Ida,\n\nThe key is here.", "doc rtf"),
        ("a.tsv", "Fees\nBoat\tFee\nTern, old\t1,310\nGull, new\t2,000\n".encode("utf-16"), "xls xlsx"),
        ("a.csv", "Boat;Fee\nTern;310\n", "xls xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_a_file_is_read_as_what_it_is_whatever_its_name(saved, true_name, content, names):
    expected = saved(true_name, content).blocks
    for suffix in names.split():
        assert saved(f"b.{suffix}", content).blocks == expected, suffix


def test_text_that_only_mentions_another_format_stays_text(saved):
    assert saved("a.txt", "<b> makes bold text.").text == "<b> makes bold text."
    assert saved("a.php", "<html><?php echo 1 ?></html>").text == "<html><?php echo 1 ?></html>"
    assert saved("a.xml", "<document><p>Words</p></document>").text == "<document><p>Words</p></document>"


def test_a_web_page_that_should_be_a_pdf_says_so(saved):
    assert "download it again" in saved("a.pdf", "<html><p>Please sign in.").gaps[0]


@pytest.mark.parametrize("name", ["a.doc", "a.ppt", "a.xls", "a.odp", "a.zip", "a.mhtml", "a.pdf.p7m"])
def test_bytes_of_no_format_get_a_reason(saved, name):
    with pytest.raises(UnreadableError):
        saved(name, bytes(range(256)) * 9)


@pytest.mark.parametrize(
    "content",
    [TABLE, web_archive(f"<html>{TABLE}"), web_archive("<frameset><frame src=s.htm>", ("s.htm", "html", TABLE))],
    ids=["page", "archive", "frames"],
)
def test_a_web_page_saved_for_excel_is_a_sheet(saved, content):
    block = saved("a.xls", content).blocks[-1]
    assert (block.text, block.part.look, block.row.number) == ("Boat: Größe\tFee: 1,310.50", "grid", 2)


@pytest.mark.parametrize("name", ["a.xls", "a.xml"])
def test_excel_2003_xml(saved, name):
    def cell(kind, value, more=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    names = "".join(cell("String", text) for text in ("Boat", "Old", "Due", "Berth", "Fee"))
    row = cell("String", "Tern") + cell("Number", 9, 'ss:StyleID="old"') + cell("DateTime", "2025-03-04T00:00:00.000")
    row += cell("Number", 1310.5, 'ss:Index="5" ss:StyleID="fee"')
    content = f"""<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>
        <Style ss:ID="fee"><NumberFormat ss:Format="Standard"/></Style>
        <Style ss:ID="old"><Font ss:StrikeThrough="1"/></Style></Styles>
        <Worksheet ss:Name="Fees"><Table><Row>{names}</Row><Row>{row}</Row><Row ss:Hidden="1">{row}</Row></Table>
        </Worksheet><Worksheet ss:Name="Secret"><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>
        </Worksheet></Workbook>"""
    document = saved(name, content)
    last = document.blocks[-1]
    assert (last.text, last.place, last.row.number) == ("Boat: Tern\tDue: 2025-03-04\tFee: 1,310.50", "Fees", 2)
    assert last.row.values == (None, "2025-03-04", 1310.5)
    assert "Secret" in document.gaps[0]


def test_word_2003_xml(saved):
    def run(text, look=""):
        return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"

    def change(kind, content):
        return f'<aml:annotation w:type="Word.{kind}"><aml:content>{content}</aml:content></aml:annotation>'

    clause = change("Deletion", run("weekly ")) + change("Insertion", run("Notice is "))
    clause += run("ninety ", "<w:strike/>") + run("thirty days.") + run(" Hidden.", "<w:vanish/>")
    content = f"""<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"
        xmlns:wx="urn:hints" xmlns:aml="urn:annotations">
        <w:styles><w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/></w:style></w:styles>
        <w:body><wx:sect><wx:sub-section><w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>{run("Terms")}</w:p>
        <w:p><w:pPr><w:listPr><wx:t wx:val="4.2"/></w:listPr></w:pPr>{clause}
        <w:r><w:footnote><w:p>{run("In writing.")}</w:p></w:footnote></w:r></w:p>
        </wx:sub-section></wx:sect></w:body></w:wordDocument>"""
    document = saved("a.doc", content)
    assert document.text == "Terms\n\n4.2 Notice is thirty days.\n\nIn writing."
    assert document.blocks[0].kind is Kind.HEADING


def test_a_word_file_saved_as_one_xml_file(saved):
    members = unzipped(io.BytesIO(WORD))
    types = {part.partname: part.content_type for part in docx.Document(io.BytesIO(WORD)).part.package.iter_parts()}
    parts = "".join(
        f'<p:part p:name="/{name}" p:contentType="{types.get(f"/{name}", "application/xml")}">'
        f"<p:xmlData>{data.decode().partition('?>')[2]}</p:xmlData></p:part>"
        for name, data in members.items()
        if name.endswith((".xml", ".rels")) and name != "[Content_Types].xml"
    )
    flat = f'<p:package xmlns:p="http://schemas.microsoft.com/office/2006/xmlPackage">{parts}</p:package>'
    assert saved("a.doc", flat).blocks == saved("a.docx", WORD).blocks
