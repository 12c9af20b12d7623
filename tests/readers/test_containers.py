"""Archives, mailboxes and signed mail."""

import datetime
import io
import struct
import zipfile
import zlib
from dataclasses import replace
from email.message import EmailMessage

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs7
from hypothesis import given
from hypothesis import strategies as st

from citelight.readers import formats, page_process
from citelight.readers.original import Address, Original
from citelight.system import limits
from citelight.system.errors import LockedError, SkippedError, UnreadableError
from making import LEASE
from packing import compound_file, mail, mailbox, outlook_storage, zipped


def places(document):
    return {block.text: block.place for block in document.blocks}


def test_each_file_of_an_archive_has_its_place_and_opens_again(saved, tmp_path):
    files = {
        "papers/": "",
        "papers/note.txt": "The key is with Ida.",
        "__MACOSX/papers/._note.txt": "x",
        ".DS_Store": "x",
        "..\\..\\inner.zip": zipped({"/lease.pdf": LEASE.read_bytes()}),
        "a.exe": "x",
        "b.exe": "x",
        "broken.docx": "x",
    }
    document = saved("a.zip", zipped(files))
    found = places(document)
    assert found["The key is with Ida."] == "file papers/note.txt"
    assert found["Residential Lease"] == "file inner.zip, file lease.pdf, page 1"
    assert [gap.partition(":")[0] for gap in document.gaps] == ["File a.exe, File b.exe", "File broken.docx"]
    (member,) = {block.part.member for block in document.blocks if block.page}
    assert page_process.page_sizes(Address(tmp_path / "a.zip", member)) == page_process.page_sizes(Address(LEASE))
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Größe.txt", "utf-8"), ("Kündigung.txt", "cp850"), ("Договор аренды квартиры.txt", "cp866")]
)
def test_a_name_in_an_unstated_encoding(saved, name, encoding):
    stored = name.encode(encoding)
    packed = zipped({"x" * len(stored): "Words."}).replace(b"x" * len(stored), stored)
    assert places(saved("a.zip", packed))["Words."] == f"file {name}"


def test_an_archive_with_nothing_readable_is_skipped_with_the_reasons(saved):
    with pytest.raises(SkippedError, match=r"File 4\.mp3 and 995 more: Sound and video"):
        saved("a.zip", zipped({f"{number}.mp3": "x" for number in range(1000)}))


def test_one_damaged_member_loses_no_other(saved):
    packed = bytearray(zipped({"a.txt": "First words. " * 9, "b.txt": "Second."}))
    packed[38] ^= 0xFF
    document = saved("a.zip", bytes(packed))
    assert ("Second." in document.text, document.gaps[0][:25]) == (True, "File a.txt: It is damaged")


@pytest.mark.parametrize(
    ("limit", "most", "reason"),
    [("UNPACKED", 2, "unpacks to more than 2 MB"), ("PACKED_FILES", 7, "more than 7 files")],
)
def test_archives_inside_an_archive_share_its_limits(saved, monkeypatch, limit, most, reason):
    monkeypatch.setattr(limits, limit, replace(getattr(limits, limit), most=most))
    inner = zipped({"a.txt": "Words." + "\n" * 900_000, "b.txt": "More."})
    document = saved("a.zip", zipped({f"{number}.zip": inner for number in range(5)}))
    assert document.text.count("Words.") == 2
    assert reason in document.gaps[0]


def test_archives_past_the_depth_limit_are_named(saved):
    packed = zipped({"a.txt": "secret"})
    for _ in range(10):
        packed = zipped({"note.txt": "Words.", "a.zip": packed})
    document = saved("a.zip", packed)
    assert "secret" not in document.text
    assert "more than 8 attachments deep" in document.gaps[0]


def test_an_archive_of_photos_is_not_recognised_unasked(saved):
    document = saved("a.zip", zipped({f"{number}.jpg": "x" for number in range(101)} | {"a.txt": "Words."}))
    assert not document.unscanned
    assert "more than 100 pictures" in document.gaps[0]


def zipped_with_password(name, content, password):
    """Encrypt one stored file with ZIP's own cipher, which Python only decrypts."""
    keys = [0x12345678, 0x23456789, 0x34567890]

    def learn(byte):
        keys[0] = zlib.crc32(bytes([byte]), keys[0] ^ 0xFFFFFFFF) ^ 0xFFFFFFFF
        keys[1] = ((keys[1] + (keys[0] & 0xFF)) * 134775813 + 1) & 0xFFFFFFFF
        keys[2] = zlib.crc32(bytes([keys[1] >> 24]), keys[2] ^ 0xFFFFFFFF) ^ 0xFFFFFFFF

    for byte in password:
        learn(byte)
    cipher = bytearray()
    for byte in bytes(11) + bytes([zlib.crc32(content) >> 24]) + content:
        cipher.append(byte ^ ((keys[2] | 2) * ((keys[2] | 2) ^ 1) >> 8) & 0xFF)
        learn(byte)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, bytes(cipher))
        entry = archive.getinfo(name)
        entry.flag_bits, entry.CRC, entry.file_size = 1, zlib.crc32(content), len(content)
    return data.getvalue()


def test_an_archive_asks_for_its_password(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped_with_password("a.txt", b"The code is 7141.", b"tern"))
    with pytest.raises(LockedError):
        formats.read(path, ("gull",))
    assert "7141" in formats.read(path, ("gull", "tern")).text


def test_each_message_of_a_mailbox_has_its_place_and_its_attachments_open_again(saved, tmp_path):
    first = mail("Oars", "They come on Thursday.\n\nFrom now on at 10:30\nNote: we row early.")
    document = saved("a.mbox", mailbox([first, mail("Lease", "Attached.", {"lease.pdf": LEASE.read_bytes()})]))
    found = places(document)
    assert [found[text] for text in ("Oars", "From now on at 10:30", "Lease")] == ["message 1"] * 2 + ["message 2"]
    assert found["Residential Lease"] == "message 2, attachment lease.pdf, page 1"
    assert page_process.page_sizes(Address(tmp_path / "a.mbox", (1, 0))) == page_process.page_sizes(Address(LEASE))


@given(
    st.lists(st.lists(st.sampled_from(["From me.", "", "Date: soon", "Words."]), max_size=6), min_size=1, max_size=4)
)
def test_a_mailbox_reads_as_its_messages_do(bodies):
    def text_of(name, data):
        return formats.read_original(Original(name, io.BytesIO(data), len(data))).text

    messages = [mail("Subject", "\n".join(lines)) for lines in bodies]
    expected = "\n\n".join(text_of("a.eml", message.as_bytes()) for message in messages)
    assert (
        text_of("a.mbox", mailbox(messages)) == text_of("a.mbox", mailbox(messages).replace(b"\n", b"\r\n")) == expected
    )


def test_a_mailbox_past_the_limit_or_of_no_messages_gets_a_reason(saved):
    with pytest.raises(SkippedError, match="more than 25,000 messages"):
        saved("a.mbox", b"From a Tue Mar  4 09:30:00 2025\nSubject: x\nTo: y\n\n" * 25_001)
    with pytest.raises(UnreadableError, match="not a mailbox"):
        saved("a.mbox", "Just some words.")


@pytest.fixture(scope="module")
def signer():
    key, name = rsa.generate_private_key(65537, 2048), x509.Name.from_rfc4514_string("CN=Notary")
    day = datetime.datetime(2025, 1, 1)
    return x509.CertificateBuilder(name, name, key.public_key(), 1, day, day).sign(key, hashes.SHA256()), key


def signed(data, signer, encoding=serialization.Encoding.DER, *options):
    builder = pkcs7.PKCS7SignatureBuilder().set_data(data).add_signer(*signer, hashes.SHA256())
    return builder.sign(encoding, [pkcs7.PKCS7Options.Binary, *options])


def wrapped(data, subtype="pkcs7-mime", **options):
    message = EmailMessage()
    message["Subject"] = "Handover"
    message.set_content(data, "application", subtype, **options)
    return message.as_bytes()


def test_signed_mail_is_read_with_its_attachments(saved, signer):
    inner = mail("Inner", "The deeds come on 23 June.", {"costs.csv": b"Item,Cost\nPaint,4\n"}).as_bytes()
    clear = signed(inner, signer, serialization.Encoding.SMIME, pkcs7.PKCS7Options.DetachedSignature)

    def in_outlook(data):
        attachment = outlook_storage({0x3707: "smime.p7m", 0x3701: data}, 8)
        return compound_file(outlook_storage({0x37: "Handover"}) | {"__attach_version1.0_#00000000": attachment})

    for name, content in [
        ("a.eml", wrapped(signed(inner, signer), filename="smime.p7m")),
        ("a.eml", wrapped(signed(inner, signer), "x-pkcs7-mime")),
        ("a.eml", b"Subject: Handover\r\n" + clear),
        ("a.msg", in_outlook(signed(inner, signer))),
        ("a.msg", in_outlook(clear)),
        ("smime.p7m", signed(inner, signer)),
    ]:
        document = saved(name, content)
        assert (places(document)["The deeds come on 23 June."], document.gaps) == ("message", ())
        assert places(document)["Item: Paint\tCost: 4"] == "attachment costs.csv"


@pytest.mark.parametrize("encoding", [serialization.Encoding.DER, serialization.Encoding.PEM])
def test_a_signed_file_is_read_and_drawn(saved, signer, tmp_path, encoding):
    assert saved("lease.pdf.p7m", signed(LEASE.read_bytes(), signer, encoding)).text == formats.read(LEASE).text
    assert page_process.page_sizes(Address(tmp_path / "lease.pdf.p7m")) == page_process.page_sizes(Address(LEASE))


def test_only_encrypted_mail_is_called_encrypted(saved, signer):
    builder = pkcs7.PKCS7EnvelopeBuilder().set_data(b"\r\nsecret").add_recipient(signer[0])
    document = saved("a.eml", wrapped(builder.encrypt(serialization.Encoding.DER, []), filename="smime.p7m"))
    assert document.gaps == ("Attachment smime.p7m: It is encrypted: save a readable copy.",)


@pytest.mark.parametrize(
    ("page", "codec", "words"),
    [
        (874, "cp874", "สัญญาเช่า"),
        (950, "cp950", "租賃合約"),
        (1255, "cp1255", "חוזה שכירות"),
        (38598, "iso8859-8", "חוזה שכירות"),
        (932, "cp932", "①契約書"),
        (65001, "utf-8", "Größe 😀"),
    ],
)
@pytest.mark.parametrize("stated_as", [0x3FFD, 0x3FDE])
def test_outlook_messages_in_any_code_page(saved, page, codec, words, stated_as):
    def storage(properties, header, numbers=b""):
        streams = {f"__substg1.0_{number:04X}001E": f"{text}\0".encode(codec) for number, text in properties.items()}
        return streams | {"__properties_version1.0": bytes(header) + numbers}

    inner = storage({0x37: f"2 {words}", 0xC1A: words, 0x1000: f"3 {words}"}, 24)
    root = storage({0x37: f"0 {words}", 0x1000: f"1 {words}"}, 32, struct.pack("<HH4xQ", 3, stated_as, page)) | {
        "__attach_version1.0_#00000000": storage({0x3001: words}, 8) | {"__substg1.0_3701000D": inner}
    }
    document = saved("a.msg", compound_file(root))
    assert document.text.split("\n\n") == [
        *(f"0 {words}", f"1 {words}", f"Attachment: {words}.eml"),
        *(f"2 {words}", f'From: "{words}"', f"3 {words}"),
    ]
