"""Open the ZIP archives that Office, OpenDocument and EPUB files are, within limits."""

import zipfile
from typing import Any

from lxml import etree

from citelight.readers.original import Original
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

Element = Any

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MARKUP = (".xml", ".rels", "html", ".htm", ".opf", ".css")


def opened(original: Original, *, is_streamed: bool = False) -> zipfile.ZipFile:
    """Open an archive if its stated sizes are within the limits. No member unpacks past its stated size.

    Markup that is not streamed has a lower limit, since it takes many times its size in memory.
    """
    if original.data(4) == _COMPOUND_FILE:
        raise UnreadableError(
            tr(
                "It has a password, or is in an old format. Save a copy as {suffix}, without a password.",
                suffix=original.suffix,
            )
        )
    archive = zipfile.ZipFile(original.stream)
    members = archive.infolist()
    limits.PACKED_FILES.check(len(members))
    limits.UNPACKED.check(sum(member.file_size for member in members))
    if not is_streamed:
        limits.MARKUP.check(sum(member.file_size for member in members if member.filename.lower().endswith(_MARKUP)))
    return archive


def parsed(markup: bytes) -> Element:
    """Parse XML without loading anything that it refers to."""
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True))


def name_of(element: Element) -> str:
    """Return an element's tag without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
