"""Write the containers that no library at hand writes: OpenDocument, EPUB and Outlook's MSG."""

import io
import struct
import zipfile
from email.message import EmailMessage

_ODF = " ".join(
    f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for short, name in {"fo": "xsl-fo-compatible", "svg": "svg-compatible", "draw": "drawing"}.items()
    | {(name, name) for name in ("office", "text", "table", "style", "manifest", "presentation")}
)
_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def written(file):
    """Return the bytes of a document, a deck or a workbook."""
    file.save(data := io.BytesIO())
    return data.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def opendocument(kind, body, styles="", more=None):
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": f"<manifest:manifest {_ODF}/>",
            "styles.xml": f"<office:document-styles {_ODF}/>",
            "content.xml": f'<office:document-content {_ODF} xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        }
        | (more or {})
    )


def epub(chapters, more=None):
    """Title -> body. They are packed in the opposite order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/c%20{n}.xhtml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    links = "".join(f'<a href="text/c%20{n}.xhtml#top">{title}</a>' for n, title in enumerate(chapters))
    page = '<html><head><title/><link rel="stylesheet" href="../a.css"/></head><body>{}</body></html>'
    return zipped(
        {f"book/text/c {n}.xhtml": page.format(body) for n, body in reversed(list(enumerate(chapters.values())))}
        | {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f'<package>{items}<item id="n" href="nav.xhtml" properties="nav"/>{spine}</package>',
            "book/nav.xhtml": f"<html><nav>{links}</nav></html>",
            "book/a.css": ".answer { display: none }",
        }
        | (more or {})
    )


def mail(subject, body, attachments=None):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë Marsh <zoe@example.org>", "office@example.org"
    message["Subject"], message["Date"] = subject, "Tue, 04 Mar 2025 09:30:00 +0100"
    message.set_content(body)
    for name, content in (attachments or {}).items():
        kind = () if isinstance(content, EmailMessage) else ("application", "octet-stream")
        message.add_attachment(content, *kind, filename=name)
    return message


def mailbox(messages):
    escaped = (message.as_bytes().replace(b"\nFrom ", b"\n>From ") for message in messages)
    return b"".join(b"From zoe@example.org Tue Mar  4 09:30:00 2025\n%b\n" % data for data in escaped)


def outlook_storage(properties, header=32):
    """Property number -> text, bytes, or the storage of an attached message."""
    kinds = {number: {str: 0x1F, bytes: 0x102, dict: 0xD}[type(value)] for number, value in properties.items()}
    table = b"".join(struct.pack("<HH12x", kind, number) for number, kind in kinds.items())
    streams = {
        f"__substg1.0_{number:04X}{kinds[number]:04X}": value.encode("utf-16-le") if isinstance(value, str) else value
        for number, value in properties.items()
    }
    return streams | {"__properties_version1.0": bytes(header) + table}


def compound_file(root):
    """Nested dictionaries of streams under 4 kB, which all lie in the format's mini stream."""
    entries, mini, mini_table = [], bytearray(), []

    def chain(first, count):
        return [*range(first + 1, first + count), _END][:count]

    def add(name, content):
        entries.append(entry := {"name": name, "kind": 1, "next": _NONE, "child": _NONE, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(content, dict):
            for child in [add(*item) for item in content.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            entry |= {"kind": 2, "start": len(mini_table), "size": len(content)}
            mini_table.extend(chain(len(mini_table), -(-len(content) // 64)))
            mini.extend(content + bytes(-len(content) % 64))
        return number

    def padded(data, fill=b"\0"):
        return bytes(data) + fill * (-len(data) % 512)

    add("Root Entry", root)
    entries[0] |= {"kind": 5, "start": 1, "size": len(mini)}
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, _NONE, e["next"], e["child"]),
            *(e["start"], e["size"]),
        )
        for e in entries
    )
    parts = [padded(mini), padded(struct.pack(f"<{len(mini_table)}I", *mini_table), b"\xff"), padded(directory)]
    table, starts = [0xFFFFFFFD], []
    for part in parts:
        starts.append(len(table))
        table += chain(len(table), len(part) // 512)
    header = struct.pack(
        "<8s16x5H10x9I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6),
        *(1, starts[2], 0, 4096, starts[1], len(parts[1]) // 512, _END, 0, 0),
    )
    return padded(header, b"\xff") + padded(struct.pack(f"<{len(table)}I", *table), b"\xff") + b"".join(parts)
