"""A printed line, whether it is a PDF's own or was recognised in a picture."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from citelight.domain.blocks import CELL

EMPTY_CELL = "\x1f"
"""Among a line's units, a cell separator that is no character of the page."""
BROKEN_WORD = "\ufffe"
"""Among a line's units, the place where a word in a table's cell was hyphenated at the end of a line."""
OMITTED = "\ufdd2"
"""Stands for a hidden or struck-out character until its line has been measured."""


class Gap(NamedTuple):
    """A space that is wider than one between words."""

    offset: int
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Line:
    """A line of print, measured in points along its own direction, so that turned text reads like any other."""

    units: str
    """One for each of the page's characters, so an emoji may be two surrogates. Tabs stand between cells."""
    characters: Sequence[int]
    """The page's number for each unit."""
    left: float
    right: float
    baseline: float
    """Its distance down the page."""
    size: float
    bold: bool = False
    hyphenated: bool = False
    gaps: tuple[Gap, ...] = ()
    is_ruled_row: bool = False
    """Whether it is a whole row of a ruled table, with every cell already in its column."""

    def padded(self, before: int, after: int) -> "Line":
        """Return the row with empty cells before and after its own."""
        characters = [*[self.characters[0]] * before, *self.characters, *[self.characters[-1]] * after]
        units = EMPTY_CELL * before + self.units + EMPTY_CELL * after
        return replace(self, units=units, characters=characters, gaps=())

    def cells(self) -> list["Line"]:
        cuts = [gap for gap in self.gaps if self.units[gap.offset] == CELL]
        edges = [Gap(-1, 0, self.left), *cuts, Gap(len(self.units), self.right, 0)]
        return [
            replace(
                self,
                units=self.units[before.offset + 1 : after.offset],
                characters=self.characters[before.offset + 1 : after.offset],
                left=before.right,
                right=after.left,
                hyphenated=self.hyphenated and after is edges[-1],
                gaps=(),
            )
            for before, after in itertools.pairwise(edges)
        ]


def joined(pieces: Sequence[Line], separators: Sequence[str]) -> Line:
    """Join pieces that stand side by side into one line."""
    first = pieces[0]
    if len(pieces) == 1 and not first.gaps:
        return first
    units, characters, gaps = first.units, list(first.characters), []
    for (before, piece), separator in zip(itertools.pairwise(pieces), separators, strict=True):
        gaps.append(Gap(len(units), before.right, piece.left))
        units += separator + piece.units
        characters += [*characters[-1:] * len(separator), *piece.characters]
    last = pieces[-1]
    return replace(
        first, units=units, characters=characters, right=last.right, hyphenated=last.hyphenated, gaps=tuple(gaps)
    )


def without_omitted(line: Line) -> Line | None:
    """Remove a line's omitted characters. It keeps its extent, so that it still joins the rest of its paragraph."""
    cells = []
    for cell in line.cells():
        kept = [index for index, unit in enumerate(cell.units) if unit != OMITTED]
        units = "".join(cell.units[index] for index in kept)
        if words := re.search(r"\S(?:.*\S)?", units):
            characters = [cell.characters[index] for index in kept[words.start() : words.end()]]
            is_hyphenated = cell.hyphenated and cell.units[-1] != OMITTED
            cells.append(replace(cell, units=words[0], characters=characters, hyphenated=is_hyphenated))
    return joined(cells, [CELL] * (len(cells) - 1)) if cells else None
