"""Tell a file's format from its content, since exports and downloads often have another format's extension."""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

from citelight.readers.file_types import READERS, reader_of
from citelight.readers.original import Original, decoded
from citelight.system.errors import UnreadableError

_MARKUP_SHEET = "sheets.markup"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_HEAD_BYTES = 8192
_SIGNATURES = {
    ".pdf": rb"\s*%PDF-\d",
    ".rtf": rb"(\xef\xbb\xbf)?\s*\{\\rtf",
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\x00|MM\x00\*",
    ".webp": rb"RIFF....WEBP",
}
_STREAMS = {
    "WordDocument": ".doc",
    "PowerPoint Document": ".ppt",
    "Workbook": ".xls",
    "Book": ".xls",
    "__properties_version1.0": ".msg",
}
_MAIN_PARTS = {"word/document.xml": ".docx", "ppt/presentation.xml": ".pptx", "xl/workbook.xml": ".xlsx"}
_MEDIA_TYPES = {
    b"application/epub+zip": ".epub",
    b"application/vnd.oasis.opendocument.text": ".odt",
    b"application/vnd.oasis.opendocument.spreadsheet": ".ods",
    b"application/vnd.oasis.opendocument.presentation": ".odp",
}
_FIRST_TAG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(!doctype html|(?:[\w.-]+:)?[\w.-]+)", re.IGNORECASE | re.DOTALL
)
_PAGE_OPENINGS = ("!doctype html", "html")
_HTML = re.compile(r"<(html|head|meta|style|body|table|tr|div|p|h[1-6]|br|span|font|ul|ol|script)[\s/>]", re.IGNORECASE)
_HEADERS = re.compile(r"\s*(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*+){2,}+\r?\n")
_MAILBOX = re.compile(r"\s*From \S+ .*\d\d:\d\d")
_SHEETS = (".xls", ".xlsx", ".ods", ".csv", ".tsv")
_AS_TYPED = ("plain", "markdown", "json_data", "code", "web.page")
"""These formats may begin with anything, so that a few tags or header lines say nothing about them."""


def detected(original: Original) -> tuple[Original, str]:
    """Return a file under the extension that its content has, and the name of its reader's module.

    Content that says nothing definite is taken at its name.
    """
    if original.suffix == ".p7m":
        from citelight.readers.mail.signed import unwrapped

        return detected(unwrapped(original))
    reader, head = reader_of(original.name), original.data(_HEAD_BYTES)
    if suffix := _binary_format(original, head):
        return _renamed(original, suffix)
    if reader in _AS_TYPED and original.suffix not in (".txt", ".xml", ".htm", ".html"):
        return original, reader
    try:
        text = decoded(head)
    except UnreadableError:
        return original, reader
    return _text_format(original, reader, text.lstrip("\ufeff"))


def _binary_format(original: Original, head: bytes) -> str | None:
    try:
        if head.startswith(b"PK\x03\x04"):
            return _zip_format(original)
        if head.startswith(_COMPOUND_FILE):
            from olefile import OleFileIO

            file = OleFileIO(original.stream)
            return next((suffix for stream, suffix in _STREAMS.items() if file.exists(stream)), original.suffix)
    except (OSError, zipfile.BadZipFile):  # the reader may get past the damage, or else says what is wrong
        return original.suffix
    return next((suffix for suffix, signature in _SIGNATURES.items() if re.match(signature, head, re.DOTALL)), None)


def _zip_format(original: Original) -> str:
    with zipfile.ZipFile(original.stream) as packed:
        names = set(packed.namelist())
        media_type = packed.open("mimetype").read(100).strip() if "mimetype" in names else b""
    if media_type in _MEDIA_TYPES:
        return _MEDIA_TYPES[media_type]
    if "META-INF/container.xml" in names and any(name.endswith(".opf") for name in names):
        return ".epub"
    if "[Content_Types].xml" in names:
        return next((suffix for part, suffix in _MAIN_PARTS.items() if part in names), original.suffix)
    # The parts of a damaged or unknown package are not documents, and its own reader says what is wrong.
    is_package = bool(media_type) or any(name.endswith((".xml", ".rels", ".opf", ".iwa")) for name in names)
    return original.suffix if is_package else ".zip"


def _text_format(original: Original, reader: str, head: str) -> tuple[Original, str]:
    first = _FIRST_TAG.match(head)
    tag = first[1].lower().rpartition(":")[2] if first else ""
    if tag == "workbook" and "urn:schemas-microsoft-com:office:spreadsheet" in head:
        return original, _MARKUP_SHEET
    if tag in ("worddocument", "package", "document"):
        from citelight.readers.flat_xml import packaged

        if package := packaged(original, head):
            return detected(replace(original, stream=io.BytesIO(package), size=len(package)))
    is_mime = bool(_HEADERS.match(head))
    is_web_archive = is_mime and bool(re.search(r"^content-type: *multipart/related", head, re.I | re.M))
    if reader in _AS_TYPED:
        if reader == "web.page" and is_web_archive:
            return _renamed(original, ".mhtml")
        return _renamed(original, ".html") if tag in _PAGE_OPENINGS else (original, reader)
    has_table = not is_mime and re.search(r"<table[\s>].*<t[dh][\s>]", head, re.IGNORECASE | re.DOTALL)
    is_page = (
        tag in _PAGE_OPENINGS or (tag and _HTML.search(head)) or (has_table and original.suffix in (".doc", ".xls"))
    )
    if original.suffix in _SHEETS and (is_page or is_web_archive):
        return _renamed(original, ".html" if is_page else ".mhtml")[0], _MARKUP_SHEET
    if is_page:
        return _renamed(original, ".html")
    if reader in ("mail.reader", "mbox") and is_mime:
        is_mailbox = _MAILBOX.match(head) and (reader == "mbox" or _holds_several_messages(original))
        return _renamed(original, ".mbox" if is_mailbox else ".eml")
    if is_mime and original.suffix in (".doc", ".docx", ".rtf", ".ppt"):
        return _renamed(original, ".mhtml") if "mime-version:" in head.lower() else _renamed(original, ".txt")
    return _as_plain_text(original, reader, head, is_markup=bool(tag))


def _as_plain_text(original: Original, reader: str, head: str, *, is_markup: bool) -> tuple[Original, str]:
    """Take text for text where Word or Excel would open it as such."""
    if original.suffix in (".doc", ".dot", ".rtf", ".xls") and is_markup:
        return _renamed(original, ".xml")
    if original.suffix in (".doc", ".dot", ".rtf"):
        return _renamed(original, ".txt")
    is_table = len(head.splitlines()) > 1 and any(separator in head for separator in "\t,;")
    if original.suffix == ".xls" or (original.suffix in (".xlsx", ".ods") and is_table):
        has_tabs = 2 * sum("\t" in line for line in head.splitlines()) >= len(head.splitlines())
        return _renamed(original, ".tsv" if has_tabs else ".csv")
    return original, reader


def _holds_several_messages(original: Original) -> bool:
    from citelight.readers import mbox

    return len(mbox.members(original)) > 1


def _renamed(original: Original, suffix: str) -> tuple[Original, str]:
    reader = READERS[suffix]
    if reader == READERS.get(original.suffix) and reader not in ("mail.reader", "old_office"):
        return original, reader
    return replace(original, name=f"{PurePosixPath(original.name).stem}{suffix}"), reader
