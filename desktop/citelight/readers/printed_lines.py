"""A printed line, whether it is a PDF's own or was recognised in a picture."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from citelight.domain.blocks import CELL

EMPTY_CELL = "\x1f"
"""Among a line's units, a cell separator that is no character of the page."""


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
    units, characters, gaps = first.units, list(first.characters), []
    for (before, piece), separator in zip(itertools.pairwise(pieces), separators, strict=True):
        gaps.append(Gap(len(units), before.right, piece.left))
        units += separator + piece.units
        characters += [*characters[-1:] * len(separator), *piece.characters]
    last = pieces[-1]
    return replace(
        first, units=units, characters=characters, right=last.right, hyphenated=last.hyphenated, gaps=tuple(gaps)
    )
