"""What a child process does with the pages of a PDF or a picture, which may lie inside another file.

The app imports this to name its functions, so PDFium, Pillow and NumPy are imported only inside them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from citelight.domain.blocks import Box, Picture
from citelight.readers import formats
from citelight.readers.file_types import is_picture
from citelight.readers.members import member_at
from citelight.readers.original import Address, Original
from citelight.readers.scans.scan import Scan

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 24_000_000
_SCAN_PIXELS = 6_000_000
"""This is the size of an A4 page at 250 dots an inch."""


class _Drawing(Protocol):
    def page_sizes(self, original: Original) -> list[tuple[float, float]]: ...
    def render(self, original: Original, number: int, pixels: int) -> "Image": ...


@contextmanager
def _opened(address: Address) -> Iterator[tuple[Original, _Drawing]]:
    from citelight.readers.pdf import drawing
    from citelight.readers.scans import picture

    with formats.opened(address.path, address.passwords) as file, formats.explained():
        original, _ = formats.identified(member_at(file, address.member))
        yield original, picture if is_picture(original.name) else drawing


def page_sizes(address: Address) -> list[tuple[float, float]]:
    with _opened(address) as (original, kind):
        return kind.page_sizes(original)


def boxes_of(address: Address, number: int, groups: list[list[range]]) -> list[list[Box]]:
    from citelight.readers.pdf import drawing

    with _opened(address) as (original, _):
        return drawing.boxes_of(original, number, groups)


def render(address: Address, number: int, size: tuple[int, int], quarters: int) -> Picture:
    """Draw a page, turned anticlockwise by some quarters, and then of this size unless that is vast."""
    with _opened(address) as (original, kind):
        image = kind.render(original, number, min(size[0] * size[1], _MOST_PIXELS)).rotate(90 * quarters, expand=True)
    if size[0] * size[1] <= _MOST_PIXELS:
        is_rounded_up = all(0 <= have - wanted <= 2 for have, wanted in zip(image.size, size, strict=True))
        image = image.crop((0, 0, *size)) if is_rounded_up else image.resize(size)  # which would blur print
    return Picture(image.width, image.height, image.convert("RGBA").tobytes("raw", "BGRA"))


def scan(address: Address, number: int) -> Scan:
    from citelight.readers.pdf import drawing
    from citelight.readers.scans.recognition import recognise

    with _opened(address) as (original, kind):
        illustrations = drawing.render_illustrations(original, number, _SCAN_PIXELS) if kind is drawing else None
        image = illustrations or kind.render(original, number, _SCAN_PIXELS)
    found = recognise(image)
    return replace(found, quarters=0) if illustrations else found  # a sideways picture does not turn its page
