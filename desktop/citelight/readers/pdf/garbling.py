"""Tell whether a PDF page's fonts give other letters than they draw, so that it has to be read as a picture."""

import re

import numpy as np

from citelight.readers.pdf import bidi
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import heights

_NO_CHARACTER = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LETTER = bidi.RIGHT_TO_LEFT.pattern
_BROKEN_WORD = re.compile(rf"(?<={_LETTER})[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd\xc0-\u02af\u0370-\u052f]")
_MISPLACED_FINAL = re.compile(r"(?<![\w\u0591-\u05c7\u064b-\u0652])[ךםןףץةى](?=[\u05d0-\u05ea\u0621-\u064a]{2})")
"""A letter that only ever ends a word, at the start of one. Such text is stored backwards."""
_LEGACY_WORD = re.compile(r"(?<![A-Za-z])[\xc0-\xff]{4,}(?![A-Za-z])")
"""Old Hebrew, Arabic, Greek and Cyrillic fonts put their letters in the places of accented Latin ones."""


def is_garbled(characters: Characters) -> bool:
    units = characters.units
    sample = np.arange(0, len(units), max(len(units) // 9, 1))
    if (
        np.count_nonzero(characters.are_unmapped(sample)) > len(sample) / 2
        and len(_NO_CHARACTER.findall(units)) > len(units) / 20
    ):
        return True
    if units.isascii():
        return False
    if np.count_nonzero((characters.codes >= 0xC0) & (characters.codes <= 0xFF)) > 0.4 * len(characters.printed):
        return sum(map(len, _LEGACY_WORD.findall(units))) > 0.3 * len(characters.printed)
    return characters.codes.max() >= 0x5D0 and _is_garbled_right_to_left(characters)


def _is_garbled_right_to_left(characters: Characters) -> bool:
    """Look for the ways in which joined letters and their order are lost."""
    units = characters.units
    letters = len(bidi.RIGHT_TO_LEFT.findall(units))
    if letters < max(0.25 * len(characters.printed), 1):
        return False
    spaces = np.flatnonzero(characters.codes == ord(" "))
    line_height = np.median(heights(characters.ink_areas(characters.printed)))
    # A shape that the font calls a space, and that has ink, is a letter that was lost.
    lost = np.count_nonzero(heights(characters.ink_areas(spaces)) > 0.5 * line_height)
    unknown = characters.are_unmapped(characters.printed).sum() + len(_BROKEN_WORD.findall(units))
    backwards = 3 * len(_MISPLACED_FINAL.findall(units))
    return bool(lost + unknown + backwards > max(0.02 * letters, 3))
