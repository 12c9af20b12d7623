"""Outlook's MSG, turned into an ordinary message."""

import email.utils
from dataclasses import replace
from email.message import EmailMessage
from typing import BinaryIO

import compressed_rtf
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage

from citelight.domain.blocks import one_line

# The ids of MAPI properties.
_RTF = 0x1009
_DELIVERED = 0xE06
_RECIPIENT_TYPE = 0xC15
_SHORT_NAME = 0x3704
_DISPLAY_NAME = 0x3001
_CONTENT_ID = 0x3712

_EMBEDDED, _PROPERTIES = "__substg1.0_3701000D", "__properties_version1.0"
_HEADER_BYTES = 24


def as_mail(stream: BinaryIO) -> EmailMessage:
    return _converted(Storage.from_ole(OleFileIO(stream)))


def _converted(storage: Storage) -> EmailMessage:
    message, mail = Message(storage), EmailMessage()
    moment = message.sent_date or message.properties.date_prop_value(_DELIVERED)
    headers = {
        "Subject": message.subject,
        "From": message.sender,
        "Date": moment and email.utils.format_datetime(moment),
    }
    for name, kinds in (("To", (None, 1)), ("Cc", (2,))):
        people = (one for one in message.recipients if one.properties.int_prop_value(_RECIPIENT_TYPE) in kinds)
        headers[name] = ", ".join(f'"{email.utils.quote(one.name)}" <{one.email_address}>' for one in people)
    sent = {name.capitalize(): text for name, text in message.message_headers.items()}
    for name, text in headers.items():
        as_sent = None if name == "Subject" else sent.get(name)
        value = one_line(as_sent or text or "")
        if value.strip('<>" '):
            mail.set_raw(name, value)
    if body := message.html_body or message.body:
        mail.set_content(body, subtype="html" if message.html_body else "plain")
    elif packed := message.properties.binary_prop_value(_RTF):
        mail.set_content(compressed_rtf.decompress(packed), "text", "rtf")
    for holder in storage.iter_attachment_storages():
        _attach(mail, holder)
    return mail


def _attach(mail: EmailMessage, holder: Storage) -> None:
    file = Attachment(holder)
    text = file.properties.str_prop_value
    name = one_line(file.file_name or text(_SHORT_NAME) or text(_DISPLAY_NAME) or "unnamed")
    inner = next((storage for storage in holder.storages if storage.name == _EMBEDDED), None)
    if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
        mail.add_attachment(_converted(_as_file(inner)), filename=name)
    else:
        is_inline = bool(text(_CONTENT_ID))
        mail.add_attachment(
            file.file_bytes or b"",
            "application",
            "octet-stream",
            filename=name,
            disposition="inline" if is_inline else "attachment",
            cid="<inline>" if is_inline else None,
        )


def _as_file(storage: Storage) -> Storage:
    """Return an attached message as if it were a file, whose properties have a header eight bytes longer."""
    streams = (
        replace(stream, bytes_=stream.bytes_[:_HEADER_BYTES] + bytes(8) + stream.bytes_[_HEADER_BYTES:])
        if stream.name == _PROPERTIES
        else stream
        for stream in storage.streams
    )
    return replace(storage, streams=tuple(streams))
