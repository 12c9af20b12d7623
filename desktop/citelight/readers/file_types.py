"""The kinds of file that are read, and what to do about the others."""

from pathlib import Path

from citelight.system.errors import SkippedError
from citelight.system.translation import tr

PICTURE = "scans.picture"

_READ_BY = {
    "pdf.reader": "pdf",
    PICTURE: "png jpg jpeg jfif tif tiff webp",
    "word.reader": "docx docm dotx",
    "slides": "pptx pptm ppsx",
    "old_office": "doc dot ppt pps",
    "sheets.excel": "xlsx xlsm xltx",
    "sheets.old_excel": "xls",
    "sheets.opendocument": "ods",
    "sheets.delimited": "csv tsv",
    "web.page": "html htm xhtml",
    "web.epub": "epub",
    "web.mhtml": "mhtml mht",
    "opendocument": "odt",
    "opendocument_slides": "odp",
    "rich_text": "rtf",
    "markdown": "md markdown",
    "plain": "txt text log rst",
    "json_data": "json jsonl",
    "code": "py js jsx ts tsx java kt scala c h cc cpp hpp cs go rs swift rb php pl lua r sql sh ps1 bat css xml "
    "yaml yml toml ini tex",
    "mail.reader": "eml msg",
    "mail.signed": "p7m",
    "mbox": "mbox",
    "zip_file": "zip",
}
READERS = {f".{suffix}": module for module, suffixes in _READ_BY.items() for suffix in suffixes.split()}
"""This maps each extension to the module of this package whose `read(original)` handles it.

A module's name is part of its files' digests, by which chats and recognised pages find them. Do not rename one.
"""

VERSIONS = dict.fromkeys(_READ_BY, 1)
"""Raise a reader's version, as in `| {"slides": 2}`, when it gives other text or takes more files than before.

Each library then reads that reader's files again, along with the files that hold attachments or other members.
"""
USES_OTHER_READERS = ("mail.signed", "mbox", "zip_file", "old_office", "sheets.old_excel", "web.mhtml")
"""These formats hold other ones, or often are another under their name, so a change to any reader affects them."""

_ADVICE = {
    "xlsb": tr("Binary Excel format: save it as .xlsx."),
    "pages": tr("Pages document: export it as .docx or PDF."),
    "numbers": tr("Numbers spreadsheet: export it as .xlsx."),
    "key": tr("Keynote slides: export them as .pptx or PDF."),
    "gdoc gsheet gslides": tr("This only links to a Google document: download it as .docx, .xlsx or .pptx."),
    "heic heif avif gif bmp svg": tr("This kind of picture is not read: save it as JPEG or PNG."),
    "7z rar tar gz": tr("An archive other than ZIP: unpack it, and add the files."),
    "pst ost olm": tr("An Outlook mailbox: export it as .mbox, or save its messages as .eml or .msg files."),
    "pgp gpg": tr("It is encrypted: save a readable copy."),
    "mobi azw azw3": tr("Kindle book: add an EPUB or PDF copy."),
    "mp3 m4a wav flac ogg mp4 mov avi mkv": tr("Sound and video are not read: add a transcript."),
}


def reader_of(name: str) -> str:
    suffix = Path(name).suffix.lower()
    if suffix in READERS:
        return READERS[suffix]
    advice = (text for suffixes, text in _ADVICE.items() if suffix[1:] in suffixes.split())
    raise SkippedError(
        next(advice, tr("Citelight does not read this kind of file. If it is a document, save it as PDF."))
    )


def is_picture(name: str) -> bool:
    return READERS.get(f".{name.rpartition('.')[2].lower()}") == PICTURE


def is_safe_to_open(path: Path) -> bool:
    """Return whether the system may open a file. It would run a script, or a skipped file that is a program."""
    return READERS.get(path.suffix.lower(), "code") != "code"
