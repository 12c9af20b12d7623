"""Find the words that are stamped across a PDF page, which are no part of the sentences that they cross."""

import itertools
import math

import numpy as np

from citelight.domain.blocks import Anchor, Block, Kind, one_line
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import heights, intersection, overlapping, widths

_TALL = 20
"""The least height of a watermark on the page, in points."""
_PALE = 0.55
"""The most that a pale colour darkens white paper, in red, green or blue."""


def watermarks_of(characters: Characters, hidden: set[int]) -> list[Block]:
    """Return them as blocks of their own. A pale one is background, and a solid stamp such as "PAID" is searched."""
    objects = characters.objects
    areas = objects.text_areas
    tall = objects.texts[heights(areas) > _TALL]
    if not len(tall):
        return []
    colours, sizes = objects.fill_colours(tall), objects.font_sizes(tall)
    darkness = (255 - colours[:, :3].min(axis=1)) * colours[:, 3] / 255**2
    is_pale = (darkness < _PALE) & (darkness > 0.02)
    is_slanted = np.array([_is_slanted(objects.matrix_of(index).tolist()) for index in tall.tolist()])
    mark, text = overlapping(objects.areas[tall], areas)
    common = intersection(objects.areas[tall[mark]], areas[text])
    is_crossed = (heights(areas[text]) < 0.6 * sizes[mark]) & (heights(common) > 0.8 * heights(areas[text]))
    crosses_text = np.isin(np.arange(len(tall)), mark[is_crossed & (widths(common) > 2) & (heights(common) > 3)])
    is_long = heights(objects.areas[tall]) > 5 * _TALL
    is_watermark = np.where(is_slanted, is_pale | (sizes > _TALL) | is_long, is_pale & crosses_text)
    if is_watermark.all() and len(tall) == len(objects.texts):
        return []
    blocks = []
    for kind, chosen in ((Kind.MARGIN, is_pale), (Kind.PARAGRAPH, ~is_pale)):
        indexes = [index for index in characters.drawn_by(tall[is_watermark & chosen]).tolist() if index not in hidden]
        if indexes:
            blocks.append(_block(kind, indexes, characters.units))
    return blocks


def closing_over(watermarks: list[Block], characters: Characters) -> dict[int, str]:
    """Return what to write in the place of the watermarks' characters, which may stand in the middle of a word."""
    stamped = [start + i for block in watermarks for _, start, length in block.anchors for i in range(length)]
    if not stamped:
        return {}
    replacements = dict.fromkeys(stamped, "\n")
    others = np.setdiff1d(characters.printed, stamped)
    for place in set(np.searchsorted(others, stamped).tolist()) - {0, len(others)}:
        before, after = neighbours = others[place - 1 : place + 1]
        advance, drop = np.diff(characters.origins(neighbours), axis=0)[0]
        if advance > 0 and abs(drop) < 1:
            replacements |= characters.joint(int(before), int(after))
    return replacements


def _is_slanted(matrix: list[float]) -> bool:
    return 10 < math.degrees(math.atan2(matrix[1], matrix[0])) % 90 < 80


def _block(kind: Kind, indexes: list[int], units: str) -> Block:
    text, anchors = "", []
    for _, group in itertools.groupby(enumerate(indexes), lambda pair: pair[1] - pair[0]):
        word = [index for _, index in group]
        text += " " if text else ""
        anchors.append(Anchor(len(text), word[0], len(word)))
        text += "".join(one_line(units[index]) or " " for index in word)
    return Block(kind, text, anchors=tuple(anchors))
