"""Read an EPUB's chapters in reading order, each under its title."""

import posixpath
import re
import zipfile
from urllib.parse import unquote

from citelight.domain.blocks import Block, Document, Kind, assemble, one_line
from citelight.readers import archive
from citelight.readers.archive import parsed
from citelight.readers.original import Original, decoded
from citelight.readers.web.page import blocks_of, from_xhtml
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_SHEET = re.compile(r"<link\b[^<>]*href=[\"']([^\"']+\.css)[\"']")


def read(original: Original) -> Document:
    book = archive.opened(original)
    names = set(book.namelist())
    index = parsed(book.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    package = parsed(book.read(index))
    items = {item.get("id"): item for item in package.iter("{*}item")}
    spine = (items.get(reference.get("idref")) for reference in package.iter("{*}itemref"))
    chapters = [_beside(index, item.get("href")) for item in spine if item is not None]
    if "META-INF/encryption.xml" in names:
        locked = parsed(book.read("META-INF/encryption.xml")).iter("{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
            raise UnreadableError(tr("The book is copy-protected (DRM). Add a copy that is not."))
    contents = (
        i for i in items.values() if "nav" in i.get("properties", "").split() or "ncx" in i.get("media-type", "")
    )
    titles = {path: title for item in contents for path, title in _titles(book, _beside(index, item.get("href")))}
    facts = [one_line(element.text or "") for element in package.iter("{*}title", "{*}creator")]
    blocks = [Block(Kind.PARAGRAPH, fact) for fact in dict.fromkeys(facts)]
    for path in filter(names.__contains__, dict.fromkeys(chapters)):
        source = decoded(book.read(path))
        linked = (_beside(path, link) for link in _SHEET.findall(source))
        sheets = [decoded(book.read(name)) for name in linked if name in names]
        blocks += blocks_of(from_xhtml(source), sheets, titles.get(path, ""))
    missing = [posixpath.basename(path) for path in chapters if path not in names]
    return assemble(
        blocks, gaps=[tr("Chapters are missing from the file: {names}.", names=", ".join(missing))] if missing else []
    )


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.partition("#")[0])))


def _titles(book: zipfile.ZipFile, path: str) -> list[tuple[str, str]]:
    """Return each chapter's path and title from a table of contents, in reverse so that the first entry wins."""
    root = parsed(book.read(path)) if path in book.namelist() else parsed(b"<none/>")
    links = [(link.get("href"), link) for menu in root.findall(".//{*}nav")[:1] for link in menu.iter("{*}a")]
    links += [(point.find("{*}content").get("src"), point.find("{*}navLabel")) for point in root.iter("{*}navPoint")]
    return [(_beside(path, link), one_line("".join(label.itertext()))) for link, label in reversed(links) if link]
