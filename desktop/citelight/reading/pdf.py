"""PDF: text and geometry from PDFium, headings from the outline through pypdf."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from citelight.errors import SkippedError, UnreadableError
from citelight.language.terms import squeezed
from citelight.reading.blocks import Block, Document, Kind, assemble
from citelight.reading.pdf_layout import blocks_of
from citelight.reading.pdf_lines import page_lines


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        try:
            with pdfium.PdfDocument(file) as pdf:
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("It is protected by a password. Save a copy without one.") from error
            raise UnreadableError("It is damaged, or not really a PDF.") from error


def read(path: Path) -> Document:
    with opened(path) as pdf:
        pages = []
        for page in pdf:
            pages.append(page_lines(page))
            page.close()
        has_outline = bool(pdfium.raw.FPDFBookmark_GetFirstChild(pdf, None))
    if not any(pages):
        raise SkippedError("Its pages are pictures, with no text to read. Run text recognition (OCR) on it.")
    outline = _outline(path) if has_outline else {}
    return assemble((_outlined(block, outline) for block in blocks_of(pages)), len(pages))


def _outline(path: Path) -> dict[tuple[int | None, str], int]:
    """(page, title) -> depth."""
    import pypdf

    depths: dict[tuple[int | None, str], int] = {}

    def walk(reader: pypdf.PdfReader, entries: Any, depth: int) -> None:
        for entry in entries:
            if isinstance(entry, list):
                walk(reader, entry, depth + 1)
            elif (index := reader.get_destination_page_number(entry)) is not None:
                depths[index + 1, _title(str(entry.title))] = depth

    with path.open("rb") as file:
        try:
            reader = pypdf.PdfReader(file)
            walk(reader, reader.outline, 1)
        except Exception:  # pypdf fails in many ways on a damaged outline, and the text is whole without it
            return {}
    return depths


def _title(text: str) -> str:
    return squeezed(text).lstrip("0123456789")


def _outlined(block: Block, outline: dict[tuple[int | None, str], int]) -> Block:
    if not outline or block.kind is Kind.MARGIN or len(block.text) > 150:
        return block
    if (title := _title(block.text)) and (depth := outline.get((block.page, title))):
        return replace(block, kind=Kind.HEADING, level=depth, text=block.text.replace("\t", " "))
    # What only looks like a heading ranks below those that the author listed.
    return replace(block, level=block.level + 4) if block.kind is Kind.HEADING else block
