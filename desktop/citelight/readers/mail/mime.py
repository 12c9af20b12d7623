"""Parse a MIME message, and decode its parts."""

import base64
import email
import email.policy
from email.message import EmailMessage

import webencodings

from citelight.readers.original import decoded


def parsed_message(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf\r\n"), policy=email.policy.default)


def bytes_of(part: EmailMessage) -> bytes:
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
        return text
    return decoded(data) if data else ""
