"""Find the tables on a sheet: which rows are titles, and which name the columns. In doubt, a row is data."""

import itertools
import re
from collections.abc import Iterator

from citelight.domain.blocks import Kind
from citelight.readers.sheets.cells import Cell, Cells, Sheet

_FIGURE = re.compile(
    r"\W{0,3}(?:[A-Z]{3} ?)?\d[\d\W]*(?:[A-Z]{3}|[AP]M)?|\d{1,2}\W+\w{3,9}\W+\d{2,4}|\w{3,9} \d\d?, \d{4}"
)
_YEAR = re.compile(r"(19|20)\d\d")
NO_VALUE = re.compile(r"n/?a|tb[acd]|none|unknown|pending|free|\W*", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?total|sum|summe|gesamt", re.IGNORECASE)
_AHEAD = 8
_FIRST_HEADER_WITHIN = 50
_LONGEST_NAME, _LONGEST_TITLE = 80, 150


class Headers:
    def __init__(self, sheet: Sheet) -> None:
        self.names: dict[int, str] = {}
        """These name the columns of the table under way. The dictionary is replaced, never changed."""
        self._numbers, self._rows, self._merges = list(sheet.rows), list(sheet.rows.values()), sheet.merges
        self._is_wide = any(len(cells) > 1 for cells in self._rows[:100])
        self._first = 0

    def rows(self) -> Iterator[tuple[int, Cells, Kind]]:
        has_title = False
        for i, (number, cells) in enumerate(zip(self._numbers, self._rows, strict=True)):
            if i >= self._first and (count := self._header_rows(i)):
                self.names, self._first = self._names(i, count), i + count
            if i < self._first:
                yield number, cells, Kind.NAMES
            elif self._is_title(i):
                is_short = all(len(cell.text) <= _LONGEST_TITLE for cell in cells.values())
                yield number, cells, Kind.HEADING if is_short and (self.names or not has_title) else Kind.PARAGRAPH
                has_title = True
            else:
                yield number, cells, Kind.RECORD
                if self.names and not cells.keys() <= self.names.keys() and (more := self._beside(i)):
                    self.names = self.names | more

    def _is_apart(self, i: int) -> bool:
        return i == 0 or self._numbers[i] > self._numbers[i - 1] + 1

    def _is_title(self, i: int) -> bool:
        """Say whether a row is a lone cell above the first table, or one that stands apart above another."""
        if len(self._rows[i]) > 1 or not self._is_wide:
            return False
        return not self.names or (self._is_apart(i) and i + 1 < len(self._rows) and bool(self._header_rows(i + 1)))

    def _header_rows(self, i: int) -> int:
        """Return how many rows from this one name the columns of a new table."""
        rows, cells = self._rows, self._rows[i]
        if self.names:
            follows_title = len(rows[i - 1]) == 1 and self._is_apart(i - 1)
            if not (self._is_apart(i) or follows_title or _TOTAL.match(next(iter(rows[i - 1].values())).text)):
                return 0
        elif i > _FIRST_HEADER_WITHIN:
            return 0
        below = rows[i + 1 : i + 1 + _AHEAD]
        if (len(cells) == 1 and self._is_wide) or not below or not _could_name(cells, is_first=not self.names):
            return 0
        count = 2 if self._is_upper(i, below) else 1
        named, below = cells | rows[i + count - 1], below[count - 1 :]
        if not _fits(named, below[:3]) or _has_wider_header(named, below):
            return 0
        over_figures = any(_is_figure(below[0][column]) for column in named if column in below[0])
        if self.names:
            is_header = self._starts_another(i, over_figures)
        else:
            is_header = self._is_apart(i) or over_figures or len(rows[i - 1]) < len(cells)
        return count if is_header else 0

    def _is_upper(self, i: int, below: list[Cells]) -> bool:
        """Say whether a row's names span columns, whose own names stand under them."""
        cells, lower = self._rows[i], below[0]
        is_merged = any(merge.rows.start == self._numbers[i] for merge in self._merges)
        spans = len(cells) < (len(lower) if is_merged else len(lower) - 1) and max(cells) >= len(cells)
        hangs = is_merged and any(lower.get(column) == cell for column, cell in cells.items())
        has_figures = any(_is_figure(cell) for row in below[1:] for cell in row.values())
        return (spans or hangs) and has_figures and len(lower) > 1 and _could_name(lower, is_first=False)

    def _starts_another(self, i: int, over_figures: bool) -> bool:
        """Say whether a row of words starts a table: it stands elsewhere, or over figures and is unlike the rest."""
        cells = self._rows[i]
        if [cell.text for cell in cells.values()] == list(self.names.values()) or not cells.keys() <= self.names.keys():
            return True
        earlier = self._rows[max(self._first, i - 200) : i]
        recurs = any(row.get(column) == cell for row in earlier for column, cell in cells.items())
        are_capitals = all(not name[:1].islower() for name in self.names.values())
        is_data = any(NO_VALUE.fullmatch(c.text) or (are_capitals and c.text[0].islower()) for c in cells.values())
        is_titled = len(self._rows[i - 1]) == 1 and cells.keys() != self.names.keys()
        return (over_figures or is_titled) and not (recurs or is_data)

    def _beside(self, i: int) -> dict[int, str]:
        """Return the column names of a table that begins in this row, to the side of the one under way."""
        cells = {column: cell for column, cell in self._rows[i].items() if column not in self.names}
        below = self._rows[i + 1] if i + 1 < len(self._rows) and len(cells) > 1 else {}
        over_figures = any(_is_figure(below[column]) for column in cells if column in below)
        is_header = over_figures and _could_name(cells, is_first=False)
        return {column: _name(cell.text) for column, cell in cells.items()} if is_header else {}

    def _names(self, i: int, count: int) -> dict[int, str]:
        upper = self._rows[i]
        names = {column: cell.text for column, cell in self._rows[i + count - 1].items()}
        ends = {m.columns.start: m.columns.stop for m in self._merges if m.rows.start == self._numbers[i]}
        for start, following in itertools.pairwise([*upper, max(names) + 1] if count > 1 else ()):
            for column in range(start, max(min(ends.get(start, following), following), start + 1)):
                names[column] = " ".join(dict.fromkeys(filter(None, (upper[start].text, names.get(column)))))
        return {column: _name(names[column]) for column in sorted(names)}


def _name(text: str) -> str:
    return text[:_LONGEST_NAME].rstrip(" :")


def _is_figure(cell: Cell) -> bool:
    return cell.value is not None or bool(_FIGURE.fullmatch(cell.text))


def _could_name(cells: Cells, *, is_first: bool) -> bool:
    """Say whether cells could name columns: they are words, perhaps with a run of years or dates that count along."""
    texts = [cell.text for cell in cells.values()]
    if texts[0].endswith(":") and not all(text.endswith(":") for text in texts):  # a label and its value
        return False
    places = [i for i, cell in enumerate(cells.values()) if _is_figure(cell)]
    figures = [cell for cell in cells.values() if _is_figure(cell)]
    are_years = all(_YEAR.fullmatch(cell.text) for cell in figures)
    if len(figures) < 2:
        return are_years and (not figures or (is_first and len(cells) > 2 and places[0] > 0))
    keys = [str(cell.value or cell.text) for cell in figures]
    are_periods = are_years or (len(figures) > 2 and all(isinstance(cell.value, str) for cell in figures))
    return are_periods and places[-1] - places[0] < len(places) and sorted(set(keys)) in (keys, keys[::-1])


def _fits(header: Cells, below: list[Cells]) -> bool:
    """Say whether most of what follows, row labels aside, stands under a name, and no year stands over years."""
    if any(_YEAR.fullmatch(c.text) and _YEAR.fullmatch(below[0].get(i, Cell("")).text) for i, c in header.items()):
        return False
    columns: list[int] = []
    for row in below:
        has_label = min(row) == min(header) - 1
        columns += list(row)[1:] if has_label else row
    # An empty column parts one table from the next.
    end = next(column for column in itertools.count(max(header) + 1) if column not in columns)
    columns = [column for column in columns if column < end]
    is_scattered = max(header) - min(header) > 2 * len(header)  # as the captions of a form are
    return sum(column in header for column in columns) >= (1 if is_scattered else 0.65) * len(columns)


def _has_wider_header(cells: Cells, below: list[Cells]) -> bool:
    """Say whether a wider header follows, as it does under the labels and values that exports put above a table."""
    for row, following in itertools.pairwise(below):
        if len(row) > len(cells):
            is_wider = max(row) > max(cells) and len(following) > len(cells)
            return is_wider and _could_name(row, is_first=False) and any(map(_is_figure, following.values()))
    return False
