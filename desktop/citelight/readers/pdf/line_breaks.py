"""Mend PDFium's line breaks. It adds some around raised text, and misses some where each letter is placed alone."""

import itertools
from collections.abc import Sequence

import numpy as np

from citelight.readers.pdf.characters import Characters


def false_breaks(characters: Characters) -> dict[int, str]:
    """Return what to write for each line break that stands between two neighbours on one line."""
    printed = characters.printed
    breaks = np.unique(np.searchsorted(printed, np.flatnonzero(characters.codes == ord("\n"))))
    breaks = breaks[(breaks > 0) & (breaks < len(printed))]
    befores, afters = printed[breaks - 1], printed[breaks]
    advances, drops = (characters.origins(afters) - characters.origins(befores)).T
    is_near = (advances > 0) & (advances < 40) & (np.abs(drops) < 20)
    found: dict[int, str] = {}
    for before, after, drop in zip(befores[is_near].tolist(), afters[is_near].tolist(), drops[is_near], strict=True):
        smaller, size = sorted(map(characters.upright_size, (before, after)))
        if smaller > 0.35 * size and abs(drop) < 0.75 * size and -0.3 < characters.gap(before, after) / size < 0.6:
            found |= characters.joint(before, after)
    return found


def printed_lines(units: str, numbers: Sequence[int], characters: Characters, size: float) -> list[tuple[int, int]]:
    """Return the start and end of each printed line in what PDFium takes for one."""
    offsets = [offset for offset, unit in enumerate(units) if unit != " "]
    baselines = characters.origins(np.array([numbers[offset] for offset in offsets]))[:, 1]
    starts = (np.flatnonzero(np.abs(np.diff(baselines)) > 0.95 * size) + 1).tolist()
    return [(offsets[first], offsets[end - 1] + 1) for first, end in itertools.pairwise([0, *starts, len(offsets)])]
