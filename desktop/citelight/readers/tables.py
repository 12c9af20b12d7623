"""Lay out the tables in running text, with their merged cells and the row that names the columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citelight.domain.blocks import CELL, ROWS, Block, Kind, one_line

_WIDEST = 64


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def cell_text(blocks: Iterable[Block]) -> str:
    """Join a cell's paragraphs, and the rows of a table inside it, into one line."""
    texts = (f"{', '.join(filter(None, b.text.split(CELL)))};" if b.kind in ROWS else b.text for b in blocks)
    return one_line(" ".join(texts)).removesuffix(";")


def table_blocks(rows: Sequence[Sequence[Cell]], *, has_header: bool) -> Iterator[Block]:
    """Yield a block for each row. A cell that is merged downwards is repeated, so that every row stands alone."""
    hanging: dict[int, tuple[Cell, int]] = {}
    is_named = not has_header or len(rows) < 2
    for number, row in enumerate(rows):
        texts: list[str] = []
        own = iter(row)
        while True:
            cell, end = hanging.get(len(texts), (None, 0))
            if end <= number and (cell := next(own, None)):
                hanging[len(texts)] = cell, number + cell.rows
            if cell is None and not any(
                column > len(texts) and until > number for column, (_, until) in hanging.items()
            ):
                break
            texts += [one_line(cell.text), *[""] * (min(cell.columns, _WIDEST) - 1)] if cell else [""]
        is_title = len(row) == 1 and len(texts) > 1
        is_header = not (is_named or is_title) and any(texts)
        # Under names that span columns stand those of the columns themselves.
        is_named = is_named or (is_header and not (number == 0 and _has_two_headers(rows)))
        yield Block(Kind.HEADER_ROW if is_header else Kind.ROW, CELL.join(texts))


def _has_two_headers(rows: Sequence[Sequence[Cell]]) -> bool:
    has_figures = any(cell.text[:1].isdigit() and len(cell.text) != 4 for cell in rows[1])
    return len(rows) > 2 and any(cell.columns > 1 and cell.text for cell in rows[0]) and not has_figures


def names_columns(first_row: Sequence[Cell], *, is_marked: bool) -> bool:
    """Say whether the first row is a header. Two plain cells are more often a label and its value."""
    return is_marked or sum(cell.columns for cell in first_row) > 2
