"""What is past a limit is refused by name, under a cap on memory and time that reading it would break."""

import io
import random
import struct
import zipfile
import zlib
from contextlib import closing

import docx
import pypdf
import pytest

from citelight.indexing import reader
from citelight.system.errors import UnreadableError
from citelight.system.process import Child, Limits
from making import LEASE, SAMPLES
from packing import epub, mail, mailbox, opendocument, unzipped, zipped


def many_pages():
    writer = pypdf.PdfWriter()
    for _ in range(10_001):
        writer.add_blank_page(10, 10)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def vast_picture():
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = b"IHDR" + struct.pack(">2I5B", 60_000, 60_000, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, b"IDAT" + zlib.compress(bytes(9)), b"IEND")))


def swollen(megabytes):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.open("a.xml", "w").close()
        with archive.open("content.xml", "w") as member:
            for _ in range(megabytes):
                member.write(b" " * 2**20)
    return data.getvalue()


def repeated_cells():
    cell = '<table:table-cell table:number-columns-repeated="16000"><text:p>x</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    return opendocument("spreadsheet", f"<table:table>{row}</table:table>")


def nested_word():
    docx.Document().save(data := io.BytesIO())
    members = unzipped(data)
    deep = b"<w:body>" + b"<w:sdt>" * 5000 + b"</w:sdt>" * 5000
    return zipped(members | {"word/document.xml": members["word/document.xml"].replace(b"<w:body>", deep)})


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", many_pages, "more than 10,000 pages"),
        ("a.png", vast_picture, "more than 210 megapixels"),
        ("a.xlsx", lambda: swollen(1001), "unpacks to more than 1,000 MB"),
        ("a.docx", lambda: swollen(201), "unpack to more than 200 MB"),
        ("a.epub", lambda: zipped(dict.fromkeys(map(str, range(50_001)), "")), "more than 50,000 files"),
        ("a.zip", lambda: swollen(1001), "unpacks to more than 1,000 MB"),
        ("a.mbox", lambda: b"From a " + b"11:11 " * 1_000_000 + b"\n\n", "not a mailbox"),
        ("a.ods", repeated_cells, "more than 5 million filled cells"),
        ("a.docx", nested_word, "nested more than 200"),
        ("a.html", lambda: b"<div>" * 1_000_000, "nested more than 200"),
        ("a.html", lambda: b"<span>x" * 5000, "nested more than 200"),
        ("a.json", lambda: b"[" * 100_000 + b"]" * 100_000, "nested more than 200"),
        ("a.rtf", lambda: b"{\\rtf1" + b"{" * 100_000, "nested more than 200"),
        ("a.csv", lambda: b"a,b\n" * 26_300_000, "more than 100 MB"),
    ],
)
def test_past_a_limit(tmp_path, monkeypatch, name, make, reason):
    monkeypatch.setattr(reader, "LIMITS", Limits(seconds=60, memory_bytes=300 * 2**20))
    (path := tmp_path / name).write_bytes(make())
    with closing(Child()) as child, pytest.raises(UnreadableError, match=reason):
        reader.text_of(child, path)
    path.unlink()


def test_nothing_that_a_document_points_to_is_opened(saved, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("xylophone")
    (sheet := tmp_path / "hide.css").write_text("p { display: none }")
    entity = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
    word = unzipped(SAMPLES / "Staff handbook.docx")
    markup = (
        word["word/document.xml"].replace(b"<w:document", entity + b"<w:document").replace(b"</w:t>", b"&x;</w:t>", 1)
    )
    page = f'<link rel=stylesheet href="{sheet.as_uri()}"><p>Shown<iframe src="{secret.as_uri()}"></iframe>'
    files = {
        "a.docx": zipped(word | {"word/document.xml": markup}),
        "a.html": page,
        "a.epub": epub(
            {"One": page}, {"book/nav.xhtml": entity + b'<html><nav><a href="text/c 0.xhtml">&x;</a></nav></html>'}
        ),
    }
    for kind, name in (("text", "a.odt"), ("spreadsheet", "a.ods")):
        cell = "<table:table-cell><text:p>Shown&x;</text:p></table:table-cell>"
        body = f"<table:table><table:table-row>{cell}</table:table-row></table:table>"
        members = unzipped(io.BytesIO(opendocument(kind, body)))
        files[name] = zipped(members | {"content.xml": entity + members["content.xml"]})
    for name, content in files.items():
        try:
            text = saved(name, content).text
        except UnreadableError as error:
            text = str(error)
        assert "xylophone" not in text
    assert saved("a.html", page).text == "Shown"


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.odt", "a.epub", "a.eml", "a.zip", "a.mbox"])
def test_a_damaged_file_is_read_or_gets_a_reason(saved, name):
    whole = {
        "a.pdf": LEASE.read_bytes(),
        "a.docx": (SAMPLES / "Staff handbook.docx").read_bytes(),
        "a.odt": opendocument("text", "<text:p>Words</text:p>"),
        "a.epub": epub({"One": "<p>Words</p>"}),
        "a.eml": mail("Hello", "Words", {"a.csv": b"a,b\n1,2"}).as_bytes(),
        "a.zip": zipped({"a.txt": "Words", "b.csv": "a,b\n1,2"}),
        "a.mbox": mailbox([mail("Hello", "Words")] * 2),
    }[name]
    rng = random.Random(0)
    for _ in range(20):
        start = rng.randrange(len(whole))
        try:
            assert saved(name, whole[:start] + rng.randbytes(9) + whole[start + rng.choice((9, 10**9)) :]).blocks
        except UnreadableError as error:
            assert str(error).endswith(".")
