"""Open a PDF with PDFium."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pypdfium2 as pdfium

from citelight.readers.original import Original
from citelight.system.errors import LockedError, UnreadableError
from citelight.system.translation import tr


@contextmanager
def opened(original: Original) -> Iterator[Any]:
    try:
        with _unlocked(original) as pdf:
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise LockedError(tr("It needs its password to be read.")) from error
        if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
            raise UnreadableError(tr("It is locked to one program or account. Print it to a new PDF there.")) from error
        raise UnreadableError(tr("It is damaged, or not really a PDF. Get a new copy of it.")) from error


def _unlocked(original: Original) -> Any:
    """Open it with the first password that fits, or with none. A password may be meant for another attachment."""
    for password in original.passwords:
        with suppress(pdfium.PdfiumError):
            return pdfium.PdfDocument(original.stream, password)
    return pdfium.PdfDocument(original.stream)
