"""A sheet's filled cells, as its reader hands them over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from citelight.domain.blocks import Value, one_line
from citelight.system import limits


class Cell(NamedTuple):
    text: str
    value: Value = None


Cells = dict[int, Cell]
"""The filled cells of a row, by column from 0."""


class Merge(NamedTuple):
    rows: range
    columns: range


@dataclass
class Sheet:
    name: str
    rows: dict[int, Cells] = field(default_factory=dict)
    """By number from 1, in order."""
    merges: list[Merge] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Comments and text boxes."""


class Tally:
    """Counts a workbook's cells as they are read, so that one past the limit is refused early."""

    def __init__(self) -> None:
        self._cells = 0

    def add(self, sheet: Sheet, number: int, cells: Iterable[tuple[int, Cell]]) -> None:
        if filled := {column: Cell(text, cell.value) for column, cell in cells if (text := one_line(cell.text))}:
            limits.ROWS.check(number)
            self.count(len(filled))
            sheet.rows[number] = filled

    def count(self, cells: int) -> None:
        self._cells += cells
        limits.CELLS.check(self._cells)
