"""Find where text lies on a page, and name pages in words."""

import itertools
from collections.abc import Iterable

from citelight.domain.blocks import Block, Box
from citelight.system.translation import trn


def characters_of(blocks: Iterable[Block], start: int, end: int) -> list[range]:
    """Return the page's character numbers for a span of the document's text."""
    found = []
    for block in blocks:
        for offset, character, length in block.anchors:
            origin = block.start + offset
            low, high = max(start, origin), min(end, origin + length)
            if low < high:
                found.append(range(character + low - origin, character + high - origin))
    return found


def patches_of(blocks: Iterable[Block], start: int, end: int) -> list[Box]:
    return [
        p.box for block in blocks for p in block.patches if p.start < end - block.start and p.end > start - block.start
    ]


def around(*boxes: Box) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def turned(box: Box, quarters: int) -> Box:
    """Return where a box lies once the page is turned anticlockwise by some quarters."""
    for _ in range(quarters % 4):
        box = Box(box.top, 1 - box.right, box.bottom, 1 - box.left)
    return box


def named(pages: Iterable[int], *, are_slides: bool = False) -> str:
    """Name pages or slides in words, such as "Pages 2, 5–7"."""
    numbers = sorted(pages)
    runs = [[n for _, n in run] for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = (f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    if are_slides:
        return trn("Slide {numbers}", "Slides {numbers}", len(numbers), numbers=", ".join(spans))
    return trn("Page {numbers}", "Pages {numbers}", len(numbers), numbers=", ".join(spans))
