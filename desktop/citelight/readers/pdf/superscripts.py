"""Write a PDF page's raised digits and signs as superscript characters, so that 10⁶ is not read as 106."""

import numpy as np

from citelight.domain.blocks import SUPERSCRIPTS
from citelight.readers.pdf.characters import Characters

_IS_SIGN = np.zeros(0x2214, bool)
_IS_SIGN[list(map(ord, SUPERSCRIPTS))] = True
_LEVEL = 0.8
"""Baselines that are closer than this many points are the same."""


def superscripts_of(characters: Characters) -> dict[int, str]:
    """Return what to write for each raised character."""
    printed = characters.printed
    is_sign = _IS_SIGN.take(characters.codes[printed], mode="clip")
    pairs = np.flatnonzero(is_sign[:-1] | is_sign[1:])
    if not len(pairs):
        return {}
    is_measured = np.zeros(len(printed), bool)
    is_measured[pairs] = is_measured[pairs + 1] = True
    origins = np.full((len(printed), 2), np.nan)
    origins[is_measured] = characters.origins(printed[is_measured])
    advances, drops = (origins[pairs + 1] - origins[pairs]).T
    steps = pairs[(advances > 0) & (advances < 40) & (np.abs(drops) > _LEVEL) & (np.abs(drops) < 25)]
    baselines = origins[:, 1]
    found: dict[int, str] = {}
    for before in steps.tolist():
        is_rise = baselines[before + 1] < baselines[before]
        base, first, direction = (before, before + 1, 1) if is_rise else (before + 1, before, -1)
        end = first
        while 0 <= end < len(printed) and abs(baselines[end] - baselines[first]) < _LEVEL:
            end += direction
        run = printed[list(range(first, end, direction))].tolist()
        rise = baselines[base] - baselines[first]
        if is_sign[first] and _is_raised(characters, run[0], int(printed[base]), rise):
            found |= {index: SUPERSCRIPTS[characters.units[index]] for index in _signs(characters, run)}
    return found


def _is_raised(characters: Characters, mark: int, base: int, rise: float) -> bool:
    size, base_size = characters.upright_size(mark), characters.upright_size(base)
    if not (0.35 * base_size < size < 1.01 * base_size and 0.17 * base_size < rise < 0.75 * base_size):
        return False
    gap = characters.gap(*sorted((mark, base))) / base_size
    if size < 0.92 * base_size:
        return -0.3 < gap < 0.6
    return base < mark and -0.3 < gap < 0.15 and rise > 0.24 * base_size


def _signs(characters: Characters, run: list[int]) -> list[int]:
    """Return the digits and signs that a raised run begins with, unless they are only brackets or a dash."""
    units, signs = characters.units, []
    for previous, index in zip([run[0], *run], run, strict=False):
        is_apart = abs(index - previous) > 1 and units[min(index, previous)] != ","
        if is_apart or not (units[index] in SUPERSCRIPTS or units[index] == ","):
            break
        if units[index] != ",":
            signs.append(index)
    return signs if any(units[index] in "0123456789+−" for index in signs) else []
