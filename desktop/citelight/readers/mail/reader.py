"""A message: who sent it and when, its body, and then each attachment that can be read."""

import email
import email.policy
import functools
import io
import mimetypes
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email.message import EmailMessage

from citelight.domain.blocks import Block, Document, Kind, Mark, Part, assemble, one_line
from citelight.readers import plain
from citelight.readers.file_types import is_picture
from citelight.readers.mail.mime import bytes_of, parsed_message, text_of
from citelight.readers.members import Member, demoted, with_members
from citelight.readers.original import Original, decoded
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_HEADERS = ("From", "To", "Cc", "Date")
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_WRAPPER = "smime.p7m"
_BODIES = ("text/plain", "text/html", "text/rtf")
_LOGO_BYTES = 30_000


def read(original: Original) -> Document:
    message = _message(original)
    if not any(name in message for name in (*_HEADERS, "Subject", "Content-Type")):
        raise UnreadableError(
            tr("This is not a message, although its name says so. Save it again from your mail program.")
        )
    blocks = [Block(Kind.HEADING, _header_text(message, "Subject") or "No subject", level=1)]
    blocks += [_header(message, name) for name in _HEADERS if name in message]
    parts = list(_parts(message))
    blocks += [block for part in parts if _is_body(part) for block in demoted(_body(part))]
    own = assemble(replace(block, part=Part(name="message", member=original.member)) for block in blocks)
    return with_members(own, original, _attachments(parts))


def members(original: Original) -> list[Member]:
    return _attachments(_parts(_message(original)))


def _attachments(parts: Iterable[EmailMessage]) -> list[Member]:
    return [Member(_name(part), functools.partial(bytes_of, part)) for part in parts if not _is_body(part)]


def _message(original: Original) -> EmailMessage:
    if original.suffix == ".msg":
        from citelight.readers.mail.outlook import as_mail

        return as_mail(original.stream)
    return parsed_message(original.data())


def _header(message: EmailMessage, name: str) -> Block:
    return Block(Kind.PARAGRAPH, f"{name}: {_header_text(message, name)}", marks=(Mark(0, len(name) + 1, "bold"),))


def _header_text(message: EmailMessage, name: str) -> str:
    """Return a header as plain text, since Python's parser fails on the addresses that people mistype."""
    raw = next((str(text) for key, text in message.raw_items() if key.lower() == name.lower()), "")
    if name == "Date" and (moment := getattr(message[name], "datetime", None)):
        return f"{moment:%A}, {moment.day} {moment:%B %Y, %H:%M %z}".strip()
    raw = decoded(raw.encode("utf-8", "surrogateescape")) if re.search(r"[\udc80-\udcff]", raw) else raw
    return one_line(str(email.policy.default.header_factory("Subject", one_line(raw))))


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Yield the parts that a mail program shows. Of several versions of the body, that is the richest."""
    if part.get_content_maintype() == "multipart" and not part.is_multipart():  # its boundary never comes
        part.set_type("text/plain")
    if signed := _signed_content(part):
        yield from _parts(signed)
        return
    if part.get_content_maintype() != "multipart":
        is_logo = "Content-ID" in part and not part.is_attachment() and is_picture(_name(part))
        if not (part.get_content_type() in _SIGNATURES or (is_logo and len(bytes_of(part)) < _LOGO_BYTES)):
            yield part
        return
    versions = [list(_parts(child)) for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        bodies = [found for found in versions if any(_is_body(p) and _body(p) for p in found)]
        versions = [found for found in versions if found not in bodies[:-1]]
    yield from (leaf for found in versions for leaf in found)


def _signed_content(part: EmailMessage) -> EmailMessage | None:
    """Return the message inside an S/MIME wrapper. One that cannot be opened stays an attachment, which says why."""
    if _name(part).lower() != _WRAPPER:
        return None
    from citelight.readers.mail.signed import content_of

    try:
        return parsed_message(content_of(bytes_of(part)))
    except (UnreadableError, ValueError):
        return None


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in _BODIES
    return is_text and not (part.is_attachment() or part.get_filename())


def _body(part: EmailMessage) -> list[Block]:
    data = bytes_of(part)
    if not data.strip():
        return []
    if part.get_content_subtype() == "rtf":
        from citelight.readers import rich_text

        return list(rich_text.read(Original("body.rtf", io.BytesIO(data), len(data))).blocks)
    text = text_of(part)
    if part.get_content_subtype() == "plain":
        return list(plain.blocks_of(text.splitlines()))
    from citelight.readers.web.page import blocks_of

    return blocks_of(text)


def _name(part: EmailMessage) -> str:
    name = one_line(part.get_filename() or "").replace("\\", "/").rpartition("/")[2]
    if part.get_content_type() == "message/rfc822":
        return name if name.lower().endswith(".eml") else f"{name or 'message'}.eml"
    if part.get_content_subtype().endswith("pkcs7-mime") and not name:
        return _WRAPPER
    if re.search(r"\.\w{1,8}$", name):
        return name
    return (name or "unnamed") + (mimetypes.guess_extension(part.get_content_type()) or "")
