"""Put the pieces of a page in reading order: columns of prose one after another, and the cells of a table in rows."""

import itertools
import statistics
from collections.abc import Iterator, Sequence

from citelight.domain.blocks import CELL
from citelight.readers.lines import LIST_MARKER, continues
from citelight.readers.printed_lines import Line, joined

_PROSE = 11
"""The least width of a column of prose, in font sizes."""
_FEWEST_LINES = 4


def is_out_of_order(lines: Sequence[Line]) -> bool:
    """Tell whether a page's lines run across its columns, or begin with the last column."""
    across = sum(map(_runs_on_beside, lines, lines[1:], lines[2:]))
    return across >= _FEWEST_LINES or any(_starts_earlier_column(lines, i) for i in range(1, len(lines)))


def _runs_on_beside(line: Line, following: Line, third: Line) -> bool:
    if CELL not in line.units:
        is_beside = following.left > line.right and abs(following.baseline - line.baseline) < line.size
        return is_beside and abs(third.left - line.left) < line.size and continues(line.units, third.units)
    above, below = line.units.split(CELL), following.units.split(CELL)
    return len(above) == len(below) and all(map(continues, above, below))


def _starts_earlier_column(lines: Sequence[Line], i: int) -> bool:
    if lines[i].baseline > lines[i - 1].baseline - _FEWEST_LINES * lines[i].size or lines[i].right > lines[i - 1].left:
        return False
    before, after = lines[max(i - 8, 0) : i], lines[i : i + 8]
    is_apart = max(line.right for line in after) < min(line.left for line in before)
    return is_apart and all(
        sum(continues(a.units, b.units) for a, b in itertools.pairwise(run)) >= 3 for run in (before, after)
    )


def in_reading_order(pieces: Sequence[Line]) -> Iterator[Line]:
    bands = _bands(pieces)
    start = 0
    while start < len(bands):
        end, gutter = _columns_from(bands, start)
        region = list(itertools.chain.from_iterable(bands[start:end]))
        if gutter is None:
            yield _row(region)
        else:
            yield from in_reading_order([piece for piece in region if piece.left < gutter])
            yield from in_reading_order([piece for piece in region if piece.left >= gutter])
        start = end


def _bands(pieces: Sequence[Line]) -> list[list[Line]]:
    """Group the pieces by baseline, from the top of the page."""
    bands: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        band = bands[-1] if bands else []
        is_level = band and piece.baseline - band[0].baseline < 0.6 * min(piece.size, band[0].size)
        if is_level and not any(min(p.right, piece.right) - max(p.left, piece.left) > 2 * piece.size for p in band):
            band.append(piece)
        else:
            bands.append([piece])
    return bands


def _columns_from(bands: list[list[Line]], start: int) -> tuple[int, float | None]:
    """Return where the region that starts with this band ends, and its first gutter if it has columns of prose."""
    edges = sorted({round(piece.left) for band in bands[start : start + 12] for piece in band})
    best: tuple[int, float | None] = start + 1, None
    for gutter in (edge - 1.0 for edge in edges[1:]):
        end = start
        while end < len(bands) and not any(p.left + p.size / 2 < gutter < p.right - p.size / 2 for p in bands[end]):
            end += 1
        if end > best[0]:
            region = list(itertools.chain.from_iterable(bands[start:end]))
            left, right = ([p for p in region if (p.right - p.size / 2 <= gutter) == side] for side in (True, False))
            if _are_columns(left, right):
                best = end, min(piece.left for piece in right)
    return best


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    if min(len(left), len(right)) < _FEWEST_LINES or max(p.left for p in left) >= min(p.left for p in right):
        return False
    if _is_prose(left) and _is_prose(right):
        return True
    # Beside a figure, prose has few lines that are level with any of the figure's labels.
    level = sum(any(abs(a.baseline - b.baseline) < 0.25 * a.size for b in left) for a in right)
    return (_is_prose(left) or _is_prose(right)) and min(len(left), len(right)) > 8 and level < 0.6 * len(right)


def _is_prose(side: list[Line]) -> bool:
    """Tell whether most of the ink is in lines of one good width, close under one another."""
    widths = [piece.right - piece.left for piece in side]
    usual = statistics.median_high(width for width in widths for _ in range(round(width / 20) + 1))
    full = [piece for piece, width in zip(side, widths, strict=True) if 0.8 * usual < width < 1.25 * usual]
    is_wide = usual > _PROSE * full[0].size and sum(p.right - p.left for p in full) > 0.55 * sum(widths)
    steps = sorted({round(piece.baseline) for piece in full})
    close = sum(b - a < 2.1 * full[0].size for a, b in itertools.pairwise(steps))
    return is_wide and close >= max(2, len(steps) / 2)


def _row(pieces: list[Line]) -> Line:
    pieces = sorted(pieces, key=lambda piece: piece.left)
    separators = [CELL if b.left - a.right > 0.7 * a.size else " " for a, b in itertools.pairwise(pieces)]
    if len(pieces) > 1 and LIST_MARKER.fullmatch(pieces[0].units):
        separators[0] = " "
    return joined(pieces, separators)
