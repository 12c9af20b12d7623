"""Pictures of pages, and places on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from citelight.reading.blocks import Block


class Box(NamedTuple):
    """Fractions of the page as it is shown, from its top left corner, so good at any zoom."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Picture:
    """Four bytes a pixel: blue, green, red and one unused."""

    width: int
    height: int
    pixels: bytes


def characters_of(blocks: Iterable[Block], start: int, end: int) -> list[range]:
    """The page's character numbers for a span of the document's text."""
    found = []
    for block in blocks:
        for offset, character, length in block.anchors:
            origin = block.start + offset
            low, high = max(start, origin), min(end, origin + length)
            if low < high:
                found.append(range(character + low - origin, character + high - origin))
    return found
