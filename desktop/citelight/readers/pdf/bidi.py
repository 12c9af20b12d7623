"""Put a line with right-to-left text in the order in which it is read.

PDFium reverses whole runs, which turns ligatures round, strands vowel marks, and misplaces numbers and spaces.
"""

import itertools
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

RIGHT_TO_LEFT = regex.compile(
    r"[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0710-\u08c9\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]"
)
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "CS": ".", "ES": ".", "ET": "%"}
_LEFT_RUN = regex.compile(r"(?:D+(?:\.D+)*\.?)?L(?:[^R]*[LD])?|%?D+(?:\.D+)*%?")
_RIGHT_RUN = regex.compile(r"R(?:[^L]*R)?")
_ALREADY_IN_ORDER = regex.compile("ل[اأإآ]|الله")
_MIRROR = str.maketrans("()[]", ")(][")


class Glyph(NamedTuple):
    text: str
    characters: tuple[int, ...]
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def is_mostly_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_logical_order(characters: Sequence[Glyph], size: float, *, is_right_to_left: bool) -> list[Glyph]:
    glyphs = _with_spaces(sorted(_with_marks(_ligatures(characters)), key=lambda glyph: glyph.middle), size)
    if is_right_to_left:
        return _with_brackets_paired(_with_runs_reversed(glyphs, _LEFT_RUN)[::-1])
    for run in _RIGHT_RUN.finditer(_bidi_classes(glyphs)):
        glyphs[slice(*run.span())] = _with_runs_reversed(glyphs[slice(*run.span())], _LEFT_RUN)[::-1]
    return glyphs


def _ligatures(characters: Sequence[Glyph]) -> list[Glyph]:
    glyphs = []
    for (left, right), group in itertools.groupby(characters, lambda glyph: (glyph.left, glyph.right)):
        pieces = list(group)
        text = "".join(piece.text for piece in pieces)
        if RIGHT_TO_LEFT.search(text) and not _ALREADY_IN_ORDER.fullmatch(text):
            text, pieces = text[::-1], pieces[::-1]
        glyphs.append(Glyph(text, tuple(index for piece in pieces for index in piece.characters), left, right))
    return glyphs


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Join each vowel mark to the letter that it stands over."""
    bases = [glyph for glyph in glyphs if not all(map(unicodedata.combining, glyph.text))]
    letters = [i for i, base in enumerate(bases) if not base.text.isspace()]
    marks = [glyph for glyph in glyphs if all(map(unicodedata.combining, glyph.text))]
    for mark in marks if letters else ():
        i = min(letters, key=lambda i: abs(bases[i].middle - mark.middle))
        bases[i] = bases[i]._replace(text=bases[i].text + mark.text, characters=bases[i].characters + mark.characters)
    return bases or glyphs


def _with_spaces(glyphs: list[Glyph], size: float) -> list[Glyph]:
    """Put a space wherever there is room for one, and between two scripts even where there is none."""
    spaced: list[Glyph] = []
    for previous, glyph in zip([None, *glyphs], glyphs, strict=False):
        if glyph.text.isspace():
            continue
        if spaced and previous:
            before = spaced[-1]
            least = 0.08 if previous.text.isspace() else 0.2
            if glyph.left - before.right > least * size or _bidi_classes([before, glyph]) in ("LR", "RL"):
                spaced.append(Glyph(" ", before.characters[:1], before.right, glyph.left))
        spaced.append(glyph)
    return spaced


def _bidi_classes(glyphs: Sequence[Glyph]) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(glyph.text[0]), " ") for glyph in glyphs)


def _with_runs_reversed(glyphs: list[Glyph], runs: "regex.Pattern[str]") -> list[Glyph]:
    turned = list(glyphs)
    for run in runs.finditer(_bidi_classes(glyphs)):
        turned[slice(*run.span())] = glyphs[slice(*run.span())][::-1]
    return turned


def _with_brackets_paired(glyphs: list[Glyph]) -> list[Glyph]:
    """Mirror the brackets if they face outwards. Some programs store a bracket as it looks, not as it is meant."""
    brackets = [glyph.text for glyph in glyphs if glyph.text in ("(", ")", "[", "]")]
    if brackets and brackets[0] in ")]" and brackets[-1] in "([":
        return [glyph._replace(text=glyph.text.translate(_MIRROR)) for glyph in glyphs]
    return glyphs
