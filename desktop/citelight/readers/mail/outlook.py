"""Turn Outlook's MSG into an ordinary message."""

import email.header
import email.parser
import email.utils
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from typing import Any, BinaryIO

import compressed_rtf
from olefile import OleFileIO

from citelight.domain.blocks import one_line
from citelight.readers.original import decoded

# The ids of MAPI properties.
_SUBJECT, _HEADERS, _SENT, _DELIVERED = 0x37, 0x7D, 0x39, 0xE06
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP_ADDRESS, _ON_BEHALF_OF = 0xC1A, 0xC1F, 0x5D01, 0x42
_BODY, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_BODY_CODE_PAGE, _CODE_PAGE = 0x3FDE, 0x3FFD
_RECIPIENT_TYPE, _DISPLAY_NAME, _ADDRESS, _SMTP_ADDRESS = 0xC15, 0x3001, 0x3003, 0x39FE
_DATA, _SHORT_NAME, _LONG_NAME, _CONTENT_ID = 0x3701, 0x3704, 0x3707, 0x3712
# Their types.
_OBJECT, _BYTE_STRING, _STRING, _BINARY = 0xD, 0x1E, 0x1F, 0x102

_PROPERTIES = "__properties_version1.0"
_FILE_HEADER, _ATTACHED_HEADER, _OTHER_HEADER = 32, 24, 8
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_CODECS = {
    **{28_590 + part: f"iso8859-{part}" for part in (*range(2, 10), 13, 15)},
    **dict.fromkeys((50_220, 50_221, 50_222), "iso2022_jp_ext"),
    1200: "utf-16-le",
    10_000: "mac_roman",
    20_127: "ascii",
    20_866: "koi8-r",
    21_866: "koi8-u",
    28_591: "cp1252",
    38_598: "iso8859-8",
    50_225: "iso2022_kr",
    51_932: "euc_jp",
    51_949: "cp949",
    52_936: "hz",
    54_936: "gb18030",
}
"""These are the Windows code pages that Python does not know as "cp" and their number."""


class _Storage:
    """A storage holds the properties of a message, a recipient or an attachment."""

    def __init__(self, file: Any, path: list[str], entry: Any, header: int, code_page: int = 0) -> None:
        self._file, self._path = file, path
        self._entries = {kid.name.lower(): kid for kid in entry.kids}
        table = self._stream(_PROPERTIES)[header:]
        self._numbers: dict[int, int] = dict(struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16]))
        self._code_page = self.number(_CODE_PAGE) or code_page or self.number(_BODY_CODE_PAGE)

    def number(self, property_id: int) -> int:
        return self._numbers.get(property_id, 0) & 0xFFFFFFFF

    def moment(self, property_id: int) -> datetime | None:
        ticks = self._numbers.get(property_id)
        return _EPOCH + timedelta(seconds=ticks // 10**7) if ticks else None

    def binary(self, property_id: int, kind: int = _BINARY) -> bytes:
        return self._stream(f"__substg1.0_{property_id:04x}{kind:04x}")

    def text(self, *property_ids: int) -> str:
        """Return the first of these properties that has any text."""
        return next(filter(None, map(self._text, property_ids)), "")

    def children(self, prefix: str) -> Iterator["_Storage"]:
        for name in (name for name in self._entries if name.startswith(prefix)):
            yield self._child(name, _OTHER_HEADER)

    def attached_message(self) -> "_Storage | None":
        name = f"__substg1.0_{_DATA:04x}{_OBJECT:04x}"
        is_message = name in self._entries and any(kid.name == _PROPERTIES for kid in self._entries[name].kids)
        return self._child(name, _ATTACHED_HEADER) if is_message else None

    def _text(self, property_id: int) -> str:
        if wide := self.binary(property_id, _STRING):
            return wide.decode("utf-16-le", "replace").rstrip("\0")
        data = (self.binary(property_id, _BYTE_STRING) or self.binary(property_id)).rstrip(b"\0")
        body_page = self.number(_BODY_CODE_PAGE) if property_id in (_BODY, _HTML) else 0
        for page in (body_page, self._code_page):
            with suppress(LookupError, UnicodeError):
                return data.decode(_CODECS.get(page, f"cp{page}"))
        return decoded(data) if data else ""

    def _child(self, name: str, header: int) -> "_Storage":
        return _Storage(self._file, [*self._path, name], self._entries[name], header, self._code_page)

    def _stream(self, name: str) -> bytes:
        return self._file.openstream([*self._path, name]).read() if name in self._entries else b""


def as_mail(stream: BinaryIO) -> EmailMessage:
    file = OleFileIO(stream)
    return _converted(_Storage(file, [], file.root, _FILE_HEADER))


def _converted(message: _Storage) -> EmailMessage:
    mail, moment = EmailMessage(), message.moment(_SENT) or message.moment(_DELIVERED)
    headers = {
        "Subject": message.text(_SUBJECT),
        "From": _person(message.text(_SENDER_NAME, _ON_BEHALF_OF), message.text(_SENDER_ADDRESS, _SENDER_SMTP_ADDRESS)),
        "Date": email.utils.format_datetime(moment) if moment else "",
    }
    for name, kinds in (("To", (0, 1)), ("Cc", (2,))):
        people = (one for one in message.children("__recip_version1.0_#") if one.number(_RECIPIENT_TYPE) in kinds)
        headers[name] = ", ".join(_person(one.text(_DISPLAY_NAME), one.text(_SMTP_ADDRESS, _ADDRESS)) for one in people)
    sent = email.parser.HeaderParser().parsestr(message.text(_HEADERS))
    for name, text in headers.items():
        as_sent = None if name == "Subject" else sent.get(name)
        if value := one_line(str(as_sent or text)):
            # An attached message is written out again, and its headers must then be ASCII.
            mail.set_raw(name, value if value.isascii() else email.header.Header(value, "utf-8").encode(maxlinelen=0))
    if html := message.text(_HTML):
        mail.set_content(html, subtype="html")
    elif body := message.text(_BODY):
        mail.set_content(body)
    elif packed := message.binary(_RTF):
        mail.set_content(compressed_rtf.decompress(packed), "text", "rtf")
    for attachment in message.children("__attach_version1.0_#"):
        _attach(mail, attachment)
    return mail


def _person(name: str, address: str) -> str:
    quoted = f'"{email.utils.quote(name.strip())}"' if name.strip() else ""
    return f"{quoted} <{address}>".strip() if address else quoted


def _attach(mail: EmailMessage, attachment: _Storage) -> None:
    name = one_line(attachment.text(_LONG_NAME, _SHORT_NAME, _DISPLAY_NAME)) or "unnamed"
    if inner := attachment.attached_message():
        mail.add_attachment(_converted(inner), filename=name)
        return
    is_inline = bool(attachment.text(_CONTENT_ID))
    mail.add_attachment(
        attachment.binary(_DATA),
        "application",
        "octet-stream",
        filename=name,
        disposition="inline" if is_inline else "attachment",
        cid="<inline>" if is_inline else None,
    )
