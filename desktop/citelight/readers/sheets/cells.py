"""Hold a sheet's filled cells, as its reader hands them over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from citelight.domain.blocks import Value, one_line
from citelight.system import limits


class Cell(NamedTuple):
    text: str
    value: Value = None


Cells = dict[int, Cell]
"""These are the filled cells of a row, by column from 0."""


class Area(NamedTuple):
    rows: range
    columns: range


@dataclass
class Sheet:
    name: str
    rows: dict[int, Cells] = field(default_factory=dict)
    """The rows are in order, by their numbers from 1."""
    merges: list[Area] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """These are the texts of its comments and text boxes."""


class CellCounter:
    """Counts a workbook's cells as they are read, so that one past the limit is refused early."""

    def __init__(self) -> None:
        self._cells = 0

    def add(self, sheet: Sheet, number: int, cells: Iterable[tuple[int, Cell]]) -> None:
        filled = {}
        for column, cell in cells:
            if text := one_line(cell.text):
                filled[column] = Cell(text, cell.value)
        if filled:
            limits.ROWS.check(number)
            self.count(len(filled))
            sheet.rows[number] = filled

    def count(self, cells: int) -> None:
        self._cells += cells
        limits.CELLS.check(self._cells)
