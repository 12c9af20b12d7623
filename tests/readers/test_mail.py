import compressed_rtf
import pytest

from citelight.system.errors import UnreadableError
from making import LEASE
from packing import compound_file, mail, outlook_storage


def places(document):
    return {block.text: block.place for block in document.blocks}


def test_a_message_and_its_attachments_each_have_their_place(saved):
    inner = mail("Figures", "See the sheet.", {"costs.CSV": b"Item,Cost\nPaint,4\n"})
    files = {"../Léase 😀.pdf": LEASE.read_bytes(), "old.pages": b"x", "Fwd": inner}
    document = saved("a.eml", mail("Flat – keys", "Collect them on Friday.", files).as_bytes())
    assert document.text.split("\n\n")[:5] == [
        "Flat – keys",
        "From: Zoë Marsh <zoe@example.org>",
        "To: office@example.org",
        "Date: Tuesday, 4 March 2025, 09:30 +0100",
        "Collect them on Friday.",
    ]
    found = places(document)
    assert found["Collect them on Friday."] == "message"
    assert found["Residential Lease"] == "attachment Léase 😀.pdf, page 1"
    assert found["Item: Paint\tCost: 4"] == "attachment Fwd.eml, attachment costs.CSV"
    assert document.gaps == ("Attachment old.pages: Pages document: export it as .docx or PDF.",)


def test_the_body_is_read_once_as_it_is_shown(saved):
    message = mail("Offer", "Plain version")
    html = "<p style='display:none'>secret</p><p>Größe – 5 €</p><img src='cid:logo'>"
    message.add_alternative(html, subtype="html", charset="windows-1252")
    message.get_payload()[1].add_related(b"logo", "image", "png", cid="<logo>")
    document = saved("a.eml", message.as_bytes().replace(b"windows-1252", b"iso-8859-1"))
    assert (document.text.split("\n\n")[4:], document.gaps, document.unscanned) == (["Größe – 5 €"], (), ())


def test_attachments_past_the_depth_limit_are_named(saved):
    message = mail("Core", "secret")
    for number in range(10):
        message = mail(f"Layer {number}", "Forwarded.", {"m.eml": message})
    document = saved("a.eml", message.as_bytes())
    assert ("Layer 1" in document.text, "secret" in document.text) == (True, False)
    assert "more than 8 attachments deep" in document.gaps[0]


def test_outlook_messages_with_a_rich_text_body_and_a_message_inside(saved):
    inner = outlook_storage({0x37: "Earlier", 0x1000: "The boiler is fixed."}, header=24)
    root = outlook_storage(
        {0x37: "Größe", 0xC1A: "Zoë", 0xC1F: "zoe@example.org", 0x1009: compressed_rtf.compress(rb"{\rtf1 Call me.}")}
    ) | {
        "__recip_version1.0_#00000000": outlook_storage({0x3001: "Marsh, Ida", 0x39FE: "ida@example.org"}, 8),
        "__attach_version1.0_#00000000": outlook_storage({0x3707: "note.txt", 0x3701: b"Bins go on Monday."}, 8),
        "__attach_version1.0_#00000001": outlook_storage({0x3001: "Earlier", 0x3701: inner}, 8),
    }
    found = places(saved("a.MSG", compound_file(root)))
    assert list(found)[:4] == [
        "Größe",
        'From: "Zoë" <zoe@example.org>',
        'To: "Marsh, Ida" <ida@example.org>',
        "Call me.",
    ]
    assert found["Bins go on Monday."] == "attachment note.txt"
    assert found["The boiler is fixed."] == "attachment Earlier.eml, message"


def test_text_that_is_no_message_gets_a_reason(saved):
    with pytest.raises(UnreadableError, match="not a message"):
        saved("a.eml", "Just some words.")


@pytest.mark.parametrize(
    "source",
    [
        b"Cc: a@\nTo: =?utf-8?q?A=0AB?= <b@\nSubject: x\n\nGr\xc3\xbc\xc3\x9fe",
        b"Subject: Gr\xfc\xdfe aus K\xf6ln\n\nx",
        b"Subject: x\nContent-Type: text/plain; charset=us-ascii\n\nGr\xc3\xbc\xc3\x9fe",
        b"Subject: x\nContent-Transfer-Encoding: quoted-printable\n\nGr=  \n=C3=BC=C3=9Fe",
        b"Subject: x\nContent-Type: text/plain; charset=utf-8\n\n\x1b[32mGr\x1b[0m\xc3\xbc\xc3\x9fe",
        b"Subject: x\nContent-Type: multipart/mixed; boundary=gone\n\nGr\xc3\xbc\xc3\x9fe",
        b"Subject: x\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nGr\xc3\xbc\xc3\x9fe\n"
        b"--b\nContent-Type: text/html\n\n<img src=a.png>\n--b--",
    ],
)
def test_mail_as_careless_programs_write_it(saved, source):
    assert "Grüße" in saved("a.eml", source).text
