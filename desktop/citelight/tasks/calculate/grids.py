"""Load a stored document's tables by column, whether they are a spreadsheet's or stand in running text."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL, ROWS, Block, Kind, Value
from citelight.domain.documents import Source
from citelight.domain.query import TableId
from citelight.readers.sheets.headers import NO_VALUE
from citelight.storage.library import Library
from citelight.system.paths import printable
from citelight.system.translation import tr, trn
from citelight.tasks.calculate.values import Days, Quantities

ColumnKind = Literal["number", "day", "text"]

_SAMPLE = 200
_MOST_DIGITS = 15
"""A whole number with more is a code, such as that of a card."""


@dataclass(eq=False)
class Column:
    name: str
    cells: list[tuple[str, Value]]

    @functools.cached_property
    def kind(self) -> ColumnKind:
        filled = [cell for cell in self.cells if not NO_VALUE.fullmatch(cell[0])]
        sample = filled[:: len(filled) // _SAMPLE + 1]
        if sum(day is not None for day in Days(sample).read()) > 0.6 * len(sample):
            return "day"
        if any(text.isdecimal() and len(text) > _MOST_DIGITS for text, _ in sample):
            return "text"
        return "number" if sum(n is not None for n in Quantities(sample).numbers) > 0.6 * len(sample) else "text"

    @functools.cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.cells)

    @functools.cached_property
    def days(self) -> Days:
        return Days(self.cells)

    @functools.cached_property
    def spellings(self) -> dict[str, str]:
        """The first spelling of each value, by its text without letter case."""
        return {text.casefold(): text for text, _ in reversed(self.cells) if text}

    @functools.cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.spellings[text.casefold()] for text, _ in self.cells if text)


@dataclass(eq=False)
class Grid:
    source: Source
    part: str
    """What tells it from its document's other tables."""
    header: Block
    rows: list[Block] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    totals: int = 0
    """How many rows were left out, since they add up others."""

    @property
    def name(self) -> str:
        return f"{self.source.name}, {self.part}" if self.part else self.source.name

    @property
    def id(self) -> TableId:
        return TableId(printable(self.source.path), self.name)

    @property
    def is_sheet(self) -> bool:
        return self.header.kind is Kind.NAMES

    @property
    def unaligned(self) -> int:
        """How many rows have more or fewer cells than there are columns, and so could not be read."""
        return sum(not _is_aligned(row, self.header) for row in self.rows)

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def only(self, rows: Sequence[int]) -> "Grid":
        columns = [Column(column.name, [column.cells[row] for row in rows]) for column in self.columns]
        return replace(self, rows=[self.rows[row] for row in rows], columns=columns)

    def quote(self, rows: Sequence[int]) -> Quote:
        """Cite the first of these rows, or else the header, and highlight them all."""
        blocks = [self.rows[row] for row in sorted(rows)]
        first = blocks[0] if blocks else self.header
        numbers = [block.row.number for block in blocks if block.row]
        runs: list[tuple[int, int]] = []
        for number in numbers:
            goes_on = runs and runs[-1][1] == number - 1
            start = runs.pop()[0] if goes_on else number
            runs.append((start, number))
        if len(blocks) > 1:
            which = trn("{n:,} row", "{n:,} rows", len(blocks))
        else:
            which = tr("row {number}", number=numbers[0]) if numbers else ""
        place = ", ".join(filter(None, (self.part if self.is_sheet else first.place, which)))
        others = tuple((block.start - first.start, block.end - first.start) for block in blocks[1:] if not block.row)
        path, digest = printable(self.source.path), self.source.digest
        return Quote(path, digest, first.page, "", first.start, first.text, place, tuple(runs), others)


@functools.lru_cache(maxsize=8)
def grids_of(library: Library, source: Source) -> list[Grid]:
    """Return the document's tables with all their rows, totals included."""
    grids: list[Grid] = []
    for stretch in library.layout.stretches(source.document):
        blocks = library.layout.blocks(source.document, stretch.start, stretch.end)
        tables = _in_sheet(blocks) if stretch.part.look == "grid" else _in_text(blocks)
        grids += (_grid(source, stretch.part.name, header, rows) for header, rows in tables if rows)
    alike = Counter(grid.part for grid in grids)
    for number, grid in enumerate(grids, 1):
        if alike[grid.part] > 1:
            grid.part = ", ".join(filter(None, (grid.part, tr("table {number}", number=number))))
    return grids


def _in_sheet(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Yield the header and the rows of each table in a sheet.

    A header that is repeated further down, as on each printed page, starts no new table.
    """
    tables: dict[str, tuple[Block, list[Block]]] = {}
    rows: list[Block] = []
    for block in blocks:
        if block.kind is Kind.NAMES:
            rows = tables.setdefault(block.text, (block, []))[1]
        elif block.kind is Kind.RECORD:
            rows.append(block)
    yield from tables.values()


def _in_text(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Yield the header and the rows of each table in running text.

    A table goes on past a line of text, and on a later page under the same header or under none.
    """
    tables: list[tuple[Block, list[Block]]] = []
    was_row = False
    for block in blocks:
        cells = block.text.count(CELL) + 1 if block.kind in ROWS else 1
        has_figures = any(map(str.isdigit, block.text))
        if cells > 1 and (block.kind is Kind.HEADER_ROW or not (was_row or has_figures)):
            same = [table for table in tables if table[0].text == block.text and table[0].page != block.page][-1:]
            tables = [*(table for table in tables if table not in same), *(same or [(block, [])])]
        elif cells > 1 and tables:
            header, rows = tables[-1]
            if cells == header.text.count(CELL) + 1 or (has_figures and rows and (was_row or cells > 2)):
                rows.append(block)
        was_row = cells > 1
    yield from sorted(tables, key=lambda table: table[0].start)


def _grid(source: Source, part: str, header: Block, rows: list[Block]) -> Grid:
    found: dict[tuple[int, str], list[tuple[str, Value]]] = {}
    for i, row in enumerate(rows):
        for number, name, text, value in _cells(row, header):
            if (number, name) not in found:
                found[number, name] = [("", None)] * len(rows)
            found[number, name][i] = text, value
    columns: dict[str, Column] = {}
    for number, name in sorted(found):
        own = name or tr("Column {number}", number=number + 1)
        own = f"{own} ({number + 1})" if own in columns else own
        columns[own] = Column(own, found[number, name])
    return Grid(source, part, header, rows, list(columns.values()))


def _is_aligned(row: Block, header: Block) -> bool:
    return bool(row.row) or row.text.count(CELL) == header.text.count(CELL)


def _cells(row: Block, header: Block) -> list[tuple[int, str, str, Value]]:
    if row.row:
        return row.cells()
    cells = zip(header.text.split(CELL), row.text.split(CELL), strict=True) if _is_aligned(row, header) else ()
    return [(number, name.strip(), text.strip(), None) for number, (name, text) in enumerate(cells)]
