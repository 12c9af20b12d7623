"""List the files inside a PDF: those of a portfolio, those attached to the document, and those pinned to a page."""

import ctypes
import functools
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import one_line
from citelight.readers.members import Member
from citelight.readers.original import Original
from citelight.readers.pdf.file import opened
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_FOLDERS = re.compile(r"^<\d+>|.*[\\/]")
"""A portfolio writes the number of a file's folder before its name."""


def attachments_of(original: Original, pdf: Any, pages: Iterable[int]) -> list[Member]:
    """Return the document's own attachments, and then those that are pinned to the pages with these indexes."""
    places: list[tuple[int | None, int]] = [(None, index) for index in range(pdf.count_attachments())]
    for page_index in pages:
        with suppress(pypdfium2.PdfiumError), closing(pdf[page_index]) as page:
            places += [(page_index, index) for index in pins_on(page)]
    members = []
    for place in places:
        with _attachment(pdf, *place) as attachment:
            name = _FOLDERS.sub("", one_line(attachment.get_name())) if attachment else ""
        members.append(Member(name or "unnamed", functools.partial(_contents, original, *place)))
    return members


def pins_on(page: Any) -> list[int]:
    """Return the indexes of the annotations that pin a file to a page."""
    pins = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_FILEATTACHMENT:
            pins.append(index)
        pdfium.FPDFPage_CloseAnnot(annotation)
    return pins


@contextmanager
def _attachment(pdf: Any, page_index: int | None, index: int) -> Iterator[Any]:
    """Give an attachment of the document or of one page, or None if its entry is damaged."""
    if page_index is None:
        handle = pdfium.FPDFDoc_GetAttachment(pdf, index)
        yield pypdfium2.PdfAttachment(handle, pdf) if handle else None
        return
    with closing(pdf[page_index]) as page:
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            handle = pdfium.FPDFAnnot_GetFileAttachment(annotation)
            yield pypdfium2.PdfAttachment(handle, pdf) if handle else None
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _contents(original: Original, page_index: int | None, index: int) -> bytes:
    with opened(original) as pdf, _attachment(pdf, page_index, index) as attachment:
        size = ctypes.c_ulong()
        if not (attachment and pdfium.FPDFAttachment_GetFile(attachment, None, 0, size)):
            raise UnreadableError(tr("The PDF names this file but does not hold it. Add the file itself."))
        limits.FILE.check(size.value)
        return bytes(attachment.get_data()) if size.value else b""
