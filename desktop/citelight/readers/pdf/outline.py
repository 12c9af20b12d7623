"""Take headings from a PDF's outline."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from citelight.domain.blocks import Block, Kind
from citelight.text.terms import squeezed

if TYPE_CHECKING:
    from pypdf import PdfReader

Titles = dict[tuple[int | None, str], int]
"""The depth of each entry, by its page and title."""


def titles_of(reader: "PdfReader") -> Titles:
    depths: Titles = {}

    def walk(entries: Any, depth: int) -> None:
        for entry in entries:
            if isinstance(entry, list):
                walk(entry, depth + 1)
            elif (index := reader.get_destination_page_number(entry)) is not None:
                depths[index + 1, _title(str(entry.title))] = depth

    try:
        walk(reader.outline, 1)
    except Exception:  # pypdf fails in many ways on a damaged outline, and the text is whole without it
        return {}
    return depths


def _title(text: str) -> str:
    return squeezed(text).lstrip("0123456789")


def with_level(block: Block, titles: Titles) -> Block:
    if not titles or block.kind is Kind.MARGIN or len(block.text) > 150:
        return block
    if (title := _title(block.text)) and (depth := titles.get((block.page, title))):
        return replace(block, kind=Kind.HEADING, level=depth)
    # What only looks like a heading ranks below those that the author listed.
    return replace(block, level=block.level + 4) if block.kind is Kind.HEADING else block
