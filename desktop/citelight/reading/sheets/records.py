"""Find the tables on a sheet, and make each row a block in which every value follows its column's name."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from citelight.reading import limits
from citelight.reading.blocks import CELL, Block, Document, Kind, Part, Row, Value, assemble, one_line

_FIGURE = re.compile(
    r"\W{0,3}(?:[A-Z]{3} ?)?\d[\d\W]*(?:[A-Z]{3}|[AP]M)?|\d{1,2}\W+\w{3,9}\W+\d{2,4}|\w{3,9} \d\d?, \d{4}"
)
_YEAR = re.compile(r"(19|20)\d\d")
_AHEAD = 12
_LONGEST_NAME = 80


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


def workbook(sheets: Iterable[Sheet], hidden: Sequence[str] = (), gaps: Iterable[str] = ()) -> Document:
    blocks = [block for sheet in sheets for block in _blocks(sheet)]
    note = f"Hidden sheets are left out: {', '.join(map(one_line, hidden))}. Unhide them to have them read."
    return assemble(blocks, gaps=[*gaps, *[note] * bool(hidden)])


def _blocks(sheet: Sheet) -> Iterator[Block]:
    name = one_line(sheet.name)
    part = Part("grid", name)
    if sheet.rows or sheet.remarks:
        yield Block(Kind.HEADING, name, level=1, part=part if sheet.rows else Part("text", name))
    _fill_down(sheet)
    numbers, rows = list(sheet.rows), list(sheet.rows.values())
    sheet.rows = {}
    width = max(map(len, rows[:100]), default=0)
    names: dict[int, str] = {}
    labels: dict[tuple[int, ...], tuple[tuple[int, ...], list[str], tuple[int, ...]]] = {}
    header_end, has_title = 0, False
    for i, (number, cells) in enumerate(zip(numbers, rows, strict=True)):
        follows_gap = i == 0 or number > numbers[i - 1] + 1 or (len(rows[i - 1]) == 1 and width > 1)
        if i >= header_end and (follows_gap or not names) and (count := _header_rows(rows, i, names, width)):
            names, labels, header_end = _names(rows[i : i + count], numbers[i], sheet.merges), {}, i + count
        if i < header_end:
            yield _block(Kind.NAMES, number, cells, part)
        elif len(cells) == 1 and width > 1 and _is_title(rows, numbers, i, names, width):
            is_heading = len(next(iter(cells.values())).text) <= 150 and (bool(names) or not has_title)
            has_title = True
            yield _block(Kind.HEADING if is_heading else Kind.PARAGRAPH, number, cells, part)
        else:
            if (columns := tuple(cells)) not in labels:
                prefixes = [f"{names[column]}: " if names.get(column) else "" for column in columns]
                labels[columns] = columns, prefixes, tuple(map(len, prefixes))
            columns, prefixes, lengths = labels[columns]
            texts, values = zip(*cells.values(), strict=True)
            text = CELL.join(map(str.__add__, prefixes, texts))
            yield Block(Kind.RECORD, text, row=Row(number, columns, lengths, values), part=part)
            if names and 0 in lengths and (more := _beside(rows, i, names)):
                names, labels = names | more, {}
    yield from (Block(Kind.PARAGRAPH, one_line(remark), part=Part("text", name)) for remark in sheet.remarks)


def _block(kind: Kind, number: int, cells: Cells, part: Part) -> Block:
    texts, values = zip(*cells.values(), strict=True)
    row = Row(number, tuple(cells), (0,) * len(cells), values)
    return Block(kind, CELL.join(texts), level=2 * (kind is Kind.HEADING), row=row, part=part)


def _fill_down(sheet: Sheet) -> None:
    """A cell that is merged downwards belongs to each of its rows."""
    for rows, columns in sheet.merges:
        if cell := sheet.rows.get(rows.start, {}).get(columns.start):
            for number in filter(sheet.rows.__contains__, rows[1:10_000]):
                sheet.rows[number] = dict(sorted(({columns.start: cell} | sheet.rows[number]).items()))


def _is_figure(cell: Cell) -> bool:
    return cell.value is not None or bool(_FIGURE.fullmatch(cell.text))


def _could_name(cells: Cells) -> bool:
    """Words, perhaps with years or dates that count along."""
    figures = [cell for cell in cells.values() if _is_figure(cell)]
    are_periods = len(figures) > 1 and all(isinstance(c.value, str) or _YEAR.fullmatch(c.text) for c in figures)
    in_order = [cell.value or cell.text for cell in figures]
    if are_periods and len({type(key) for key in in_order}) == 1:
        keys = list(map(str, in_order))
        is_across = all(map(_is_figure, list(cells.values())[-len(figures) :]))
        return (
            is_across
            and sorted(set(keys)) in (keys, keys[::-1])
            and (len(figures) > 2 or not isinstance(figures[0].value, str))
        )
    return not figures and not next(iter(cells.values())).text.endswith(":")


def _header_rows(rows: list[Cells], i: int, names: dict[int, str], width: int) -> int:
    """How many rows from this one name the columns of a new table."""
    cells, below = rows[i], rows[i + 1 : i + 1 + _AHEAD]
    if (len(cells) == 1 and width > 1) or not below or not _could_name(cells) or (not names and i > 50):
        return 0
    has_figures = any(_is_figure(cell) for row in below for cell in row.values())
    # Names that span several columns stand above those of the columns themselves.
    is_upper = len(cells) < len(below[0]) or any(below[0].get(column) == cell for column, cell in cells.items())
    spans = max(cells) >= len(cells) and min(cells) <= max(below[0])
    if is_upper and spans and below[1:] and has_figures and _could_name(below[0]) and len(below[0]) > 1:
        return 2 * _fits(below[0] | cells, below[1:4])
    if not _fits(cells, below[:3]) or (len(cells) < len(below[0]) and _could_name(below[0])):
        return 0
    over_figures = any(_is_figure(below[0][column]) for column in cells if column in below[0])
    if not names:
        return int(i == 0 or over_figures or len(rows[i - 1]) < len(cells))
    if [cell.text for cell in cells.values()] == list(names.values()):
        return 1
    # A row of words goes on with its table, unless it stands elsewhere, or over figures.
    is_narrower = set(cells) != set(names) and all(set(row) <= set(cells) for row in below[:3]) and len(below) > 1
    return int(over_figures or not set(cells) <= set(names) or (is_narrower and len(rows[i - 1]) != len(cells)))


def _fits(header: Cells, below: list[Cells]) -> bool:
    """Most of what follows stands under a name, but for the rows' own labels."""
    columns = [column for row in below for column in list(row)[min(row) == min(header) - 1 :]]
    # An empty column parts one table from the next.
    end = next(column for column in itertools.count(max(header) + 1) if column not in columns)
    columns = [column for column in columns if column < end]
    return sum(column in header for column in columns) >= 0.75 * len(columns)


def _beside(rows: list[Cells], i: int, names: dict[int, str]) -> dict[int, str]:
    """The names of a table that begins in this row, to the side of the one under way."""
    cells = {column: cell for column, cell in rows[i].items() if column not in names}
    below = rows[i + 1] if rows[i + 1 : i + 2] and len(cells) > 1 else {}
    is_header = any(_is_figure(below[column]) for column in cells if column in below) and _could_name(cells)
    return _names([cells], 0, []) if is_header else {}


def _names(header: list[Cells], number: int, merges: list[Merge]) -> dict[int, str]:
    names = {column: cell.text for column, cell in header[-1].items()}
    if header[1:]:
        ends = {merge.columns.start: merge.columns.stop for merge in merges if merge.rows.start == number}
        for start, following in itertools.pairwise([*header[0], max(names) + 1]):
            for column in range(start, max(min(ends.get(start, following), following), start + 1)):
                names[column] = " ".join(dict.fromkeys(filter(None, (header[0][start].text, names.get(column)))))
    return {column: names[column][:_LONGEST_NAME].rstrip(" :") for column in sorted(names)}


def _is_title(rows: list[Cells], numbers: list[int], i: int, names: dict[int, str], width: int) -> bool:
    """A lone cell above the first table, or one that stands apart above another."""
    if not names:
        return True
    return numbers[i] > numbers[i - 1] + 1 and i + 1 < len(rows) and bool(_header_rows(rows, i + 1, names, width))
