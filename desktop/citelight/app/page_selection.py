"""Find the words between two points of a document's pages."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citelight.domain.blocks import Block, Box, Span
from citelight.readers.geometry import around

_WORD = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]+")


class Point(NamedTuple):
    """A point on a page, in fractions of its width and height."""

    page: int
    x: float
    y: float


class Word(NamedTuple):
    span: Span
    boxes: list[Box]


@dataclass(frozen=True)
class Selection:
    text: str
    boxes: Mapping[int, Sequence[Box]]
    """The boxes are listed by page."""


NOTHING = Selection("", {})


def spans_of_words(block: Block) -> list[Span]:
    return [(block.start + word.start(), block.start + word.end()) for word in _WORD.finditer(block.text)]


def between(
    first: Point, last: Point, words_on: Callable[[int], list[Word]], text_of: Callable[[int, int], str]
) -> Selection:
    first, last = sorted((first, last))
    pages = {page: words for page in range(first.page, last.page + 1) if (words := words_on(page))}
    if not pages:
        return NOTHING
    ends = (
        _nearest(pages[first.page], first) if first.page in pages else pages[min(pages)][0],
        _nearest(pages[last.page], last) if last.page in pages else pages[max(pages)][-1],
    )
    start, end = min(word.span[0] for word in ends), max(word.span[1] for word in ends)
    boxes = {
        page: _joined(box for word in words if start <= word.span[0] < end for box in word.boxes)
        for page, words in pages.items()
    }
    return Selection(text_of(start, end), boxes)


def _nearest(words: list[Word], point: Point) -> Word:
    """Return the word nearest to a point, where being on the same line counts for much more than being near."""

    def distance(box: Box) -> float:
        return max(box.left - point.x, point.x - box.right, 0) + 40 * max(box.top - point.y, point.y - box.bottom, 0)

    if point.y <= 0 or point.y >= 1:
        return words[0 if point.y <= 0 else -1]
    return min(words, key=lambda word: min(map(distance, word.boxes)))


def _joined(boxes: Iterable[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in boxes:
        is_beside = lines and lines[-1].top < (box.top + box.bottom) / 2 < lines[-1].bottom
        lines.append(around(lines.pop(), box) if is_beside else box)
    return lines
