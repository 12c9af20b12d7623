"""Parse a MIME message, and decode its parts."""

import base64
import email
import email.policy
import quopri
import re
from email.message import EmailMessage

import webencodings

from citelight.readers.original import decoded

_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
"""A mail server may add spaces to the end of a line, and Python then misses the mark that joins it to the next."""


def parsed_message(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf\r\n"), policy=email.policy.default)


def bytes_of(part: EmailMessage) -> bytes:
    raw = part.get_payload() if part.get("Content-Transfer-Encoding", "").lower() == "quoted-printable" else None
    if isinstance(raw, str) and raw.isascii():
        return quopri.decodestring(_PADDED_BREAK.sub(b"=", raw.encode()))
    payload = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    if isinstance(payload, EmailMessage):
        if part.get("Content-Transfer-Encoding", "").lower() == "base64" and not payload.keys():
            return base64.b64decode(str(payload.get_payload()))
        return payload.as_bytes(policy=email.policy.default.clone(refold_source="none"))
    return payload if isinstance(payload, bytes) else b""


def text_of(part: EmailMessage) -> str:
    data = bytes_of(part)
    stated = webencodings.lookup((part.get_content_charset() or "").removesuffix("us-ascii"))  # it seldom is
    if stated:
        text: str = webencodings.decode(data, stated)[0]
        return decoded(text.encode()) if "\x1b" in text else text  # which drops a mailed log's colour codes
    return decoded(data) if data else ""
