"""Find the words that are stamped across a PDF page or up its margin, which are no part of its sentences."""

import itertools
import math

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Anchor, Block, Kind, one_line
from citelight.readers.pdf.batch import Indexes, Mask, Numbers
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import LEFT, RIGHT, heights, intersection, overlapping, union, widths
from citelight.readers.pdf.objects import PageObjects

_TALL = 20
"""The least height of a watermark on the page, in points."""
_PALE = 0.55
"""The most that a pale colour darkens white paper, in red, green or blue."""


def watermarks_of(characters: Characters, hidden: set[int]) -> list[Block]:
    """Return them as blocks of their own. A pale one is background, and a solid stamp such as "PAID" is searched."""
    objects = characters.objects
    areas = objects.text_areas
    tall = objects.texts[heights(areas) > _TALL]
    if len(tall) in (0, len(areas)):
        return []
    is_outline = objects.render_modes(tall) == pdfium.FPDF_TEXTRENDERMODE_STROKE
    colours = np.where(is_outline[:, None], objects.stroke_colours(tall), objects.fill_colours(tall))
    darkness = (255 - colours[:, :3].min(axis=1)) * colours[:, 3] / 255**2
    is_pale = (darkness < _PALE) & (darkness > 0.02)
    angles = np.array([_angle(objects.matrix_of(index)) for index in tall.tolist()])
    is_slanted, is_sideways = np.abs(angles % 90 - 45) < 35, np.abs(angles % 180 - 90) <= 10
    sizes, is_long = objects.font_sizes(tall), heights(objects.areas[tall]) > 5 * _TALL
    is_watermark = np.where(
        is_slanted, is_pale | (sizes > _TALL) | is_long, is_pale & _cross_smaller_text(objects, tall, sizes)
    )
    body = union(areas[heights(areas) <= _TALL])
    is_in_margin = (objects.areas[tall, RIGHT] < body[LEFT]) | (objects.areas[tall, LEFT] > body[RIGHT])
    is_watermark |= is_sideways & is_long & is_in_margin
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


def _angle(matrix: Numbers) -> float:
    return math.degrees(math.atan2(matrix[1], matrix[0]))


def _cross_smaller_text(objects: PageObjects, marks: Indexes, sizes: Numbers) -> Mask:
    mark, text = overlapping(objects.areas[marks], objects.text_areas)
    crossed = objects.text_areas[text]
    common = intersection(objects.areas[marks[mark]], crossed)
    is_covered = (heights(common) > np.maximum(0.8 * heights(crossed), 3)) & (widths(common) > 2)
    return np.isin(np.arange(len(marks)), mark[is_covered & (heights(crossed) < 0.6 * sizes[mark])])


def _block(kind: Kind, indexes: list[int], units: str) -> Block:
    text, anchors = "", []
    for _, group in itertools.groupby(enumerate(indexes), lambda pair: pair[1] - pair[0]):
        word = [index for _, index in group]
        text += " " if text else ""
        anchors.append(Anchor(len(text), word[0], len(word)))
        text += "".join(one_line(units[index]) or " " for index in word)
    return Block(kind, text, anchors=tuple(anchors))
