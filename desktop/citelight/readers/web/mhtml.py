"""Read a web page that a browser, Word or Excel saved as one MIME file."""

import html
import re

from citelight.domain.blocks import Document, assemble
from citelight.readers.mail.mime import parsed_message, text_of
from citelight.readers.original import Original
from citelight.readers.web.page import blocks_of
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr


def read(original: Original) -> Document:
    message = parsed_message(original.data())
    pages = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise UnreadableError(tr("There is no web page in this file. Save it again from your browser."))
    root = next((page for page in pages if page.get("Content-ID", "") == message.get_param("start")), pages[0])
    source = text_of(root)
    # Other pages are embedded ones, such as advertisements, unless the first only holds them in its frames.
    has_frames = re.search(r"<frameset\b", source, re.IGNORECASE)
    sources = [text_of(page) for page in pages if page is not root] if has_frames else [source]
    styles = (part for part in message.walk() if part.get_content_type() == "text/css")
    sheets = [("".join(part.get("Content-Location", "").split()).rpartition("/")[2], text_of(part)) for part in styles]
    return assemble(
        block
        for source in sources
        for block in blocks_of(source, [sheet for name, sheet in sheets if html.escape(name) in source])
    )
