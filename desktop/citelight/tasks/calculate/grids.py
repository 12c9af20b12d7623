"""The tables of a stored spreadsheet, by column."""

import functools
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

import regex

from citelight.answering.answer import Quote
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.library.store import Library
from citelight.reading.blocks import Block, Kind, Value
from citelight.reading.sheets.headers import NO_VALUE
from citelight.tasks.calculate.values import Days, Quantities
from citelight.tasks.words import pattern, stems, vocabulary

_TOTAL_ROW = pattern(
    r"^((grand|sub|overall)[ -]?)?(totals?|sum|summe|gesamt\w*|zwischensumme|average)(?!.{25})|.{1,30} (sub)?total$"
)
_IDENTIFIES = vocabulary("id no nr code zip postcode phone sku index year")
_PEOPLE = vocabulary("name employee customer client person rep salesperson owner agent manager author member")
_SAMPLE = 200


@dataclass(eq=False)
class Column:
    name: str
    cells: list[tuple[str, Value]]

    @functools.cached_property
    def stems(self) -> tuple[str, ...]:
        """Without a unit in brackets."""
        return stems(regex.sub(r"(?<=\S) *[(\[].*[)\]]$", "", self.name))

    @functools.cached_property
    def kind(self) -> Literal["number", "day", "text"]:
        filled = [cell for cell in self.cells if not NO_VALUE.fullmatch(cell[0])]
        sample = filled[:: len(filled) // _SAMPLE + 1]
        if sum(day is not None for day in Days(sample).read()) > 0.6 * len(sample):
            return "day"
        return "number" if sum(n is not None for n in Quantities(sample).numbers) > 0.6 * len(sample) else "text"

    @property
    def is_measure(self) -> bool:
        """Whether it makes sense to add it up."""
        is_label = (
            not self.stems or self.stems[-1] in _IDENTIFIES or (self.stems[-1] == "number" and len(self.stems) > 1)
        )
        return self.kind == "number" and not is_label

    @property
    def is_of_people(self) -> bool:
        return self.kind == "text" and not _PEOPLE.isdisjoint(self.stems)

    @functools.cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.cells)

    @functools.cached_property
    def days(self) -> Days:
        return Days(self.cells)

    @functools.cached_property
    def texts(self) -> dict[str, list[int]]:
        """Each value, whatever its letter case, with its rows."""
        rows: defaultdict[str, list[int]] = defaultdict(list)
        spelt: dict[str, str] = {}
        for i, (text, _) in enumerate(self.cells):
            rows[spelt.setdefault(text.casefold(), text)].append(i)
        return dict(rows)


@dataclass(eq=False)
class Grid:
    source: Source
    sheet: str
    header: Block
    rows: list[Block] = field(default_factory=list)
    totals: int = 0
    """Rows that were left out, since they add up others."""

    @property
    def name(self) -> str:
        return f"{self.source.name}, {self.sheet}" if self.sheet else self.source.name

    @functools.cached_property
    def columns(self) -> list[Column]:
        found: dict[tuple[int, str], Column] = {}
        for i, row in enumerate(self.rows):
            for number, name, text, value in row.cells():
                if (number, name) not in found:
                    found[number, name] = Column(name or f"Column {number + 1}", [("", None)] * len(self.rows))
                found[number, name].cells[i] = text, value
        return [found[key] for key in sorted(found)]

    @property
    def dated(self) -> list[Column]:
        return [column for column in self.columns if column.kind == "day"]

    def quote(self, rows: list[int]) -> Quote:
        """It cites the first of these rows, or else the header, and highlights them all."""
        numbers = sorted(row.number for i in rows if (row := self.rows[i].row))
        runs: list[tuple[int, int]] = []
        for number in numbers:
            runs.append((runs.pop()[0] if runs and runs[-1][1] == number - 1 else number, number))
        which = f"{len(numbers):,} rows" if len(numbers) > 1 else f"row {numbers[0]}" if numbers else ""
        block, place = self.rows[rows[0]] if rows else self.header, ", ".join(filter(None, (self.sheet, which)))
        return Quote(
            printable(self.source.path), self.source.digest, None, "", block.start, block.text, place, tuple(runs)
        )


@functools.lru_cache(maxsize=4)
def grids_of(library: Library, source: Source) -> list[Grid]:
    """A header that is repeated further down, as on each printed page, starts no new table."""
    grids: list[Grid] = []
    for stretch in (s for s in library.layout.stretches(source.document) if s.part.look == "grid"):
        own: list[Grid] = []
        for block in library.layout.blocks(source.document, stretch.start, stretch.end):
            if block.kind is Kind.NAMES:
                same = next((grid for grid in own if grid.header.text == block.text), None)
                own = [*(grid for grid in own if grid is not same), same or Grid(source, stretch.part.name, block)]
            elif block.kind is Kind.RECORD and own:
                own[-1].rows.append(block)
        grids += filter(None, map(_without_totals, own))
    return grids


def _without_totals(grid: Grid) -> Grid | None:
    """A row that is named Total, unless it is as full as any other and not the last: there is a firm of that name."""
    widest = max((len(row.row.columns) for row in grid.rows if row.row), default=0)

    def is_total(row: Block) -> bool:
        if not (row.row and regex.search(r"(?i)total|sum|gesamt|average", row.text)):
            return False
        cells = [text for _, _, text, _ in row.cells()]
        words = [text for text in cells if sum(map(str.isalpha, text)) > 3]
        return len(words) == 1 and bool(_TOTAL_ROW.match(words[0])) and (len(cells) < widest or row in grid.rows[-3:])

    kept = [row for row in grid.rows if not is_total(row)]
    grid.rows, grid.totals = kept, len(grid.rows) - len(kept)
    return grid if kept else None
