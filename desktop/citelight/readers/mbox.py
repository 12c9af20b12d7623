"""Read a mailbox in the mbox format, message by message."""

import functools
import re
from dataclasses import replace

from citelight.domain.blocks import Document, assemble
from citelight.readers.members import Member, joined, read_member
from citelight.readers.original import Original
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_SEPARATOR = re.compile(rb"^(?:\xef\xbb\xbf)?From (?=.{0,300}\d\d:\d\d|-\s).*+\n(?=>?[!-9;-~]+:)", re.MULTILINE)
"""Python's mailbox module needs a path, which an attachment lacks, and splits at any sentence that begins "From"."""
_ESCAPE = re.compile(rb"^>(?=>*From )", re.MULTILINE)


def read(original: Original) -> Document:
    if not (messages := members(original)):
        raise UnreadableError(
            tr("This is not a mailbox, although its name says so. Export it again from your mail program.")
        )
    contents = ((f"Message {n + 1}", _message(original, n, message)) for n, message in enumerate(messages))
    return joined(assemble(()), contents)


def members(original: Original) -> list[Member]:
    data = original.data()
    separators = list(_SEPARATOR.finditer(data))
    limits.MESSAGES.check(len(separators))
    ends = [*(separator.start() for separator in separators[1:]), len(data)]
    return [
        Member("message.eml", functools.partial(_unescaped, data, separator.end(), end))
        for separator, end in zip(separators, ends, strict=False)
    ]


def _message(mailbox: Original, number: int, message: Member) -> Document:
    """Read a message, whose own text is cited as "message 2" and not as "message 2, message"."""
    place = f"message {number + 1}"
    document = read_member(mailbox, number, message, place)
    blocks = (
        replace(block, part=block.part._replace(name=place)) if block.part.name == f"{place}, message" else block
        for block in document.blocks
    )
    return replace(document, blocks=tuple(blocks))


def _unescaped(data: bytes, start: int, end: int) -> bytes:
    return _ESCAPE.sub(b"", data[start:end])
