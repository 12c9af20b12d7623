"""Recognise a figure that was worked out from cited ones."""

import itertools
from collections.abc import Iterator, Sequence
from decimal import Decimal

import regex

from citelight.language.figures import Figure

_CUES = {
    "+": r"total\w*|sum|combined|together|altogether|in all|overall|insgesamt|zusammen|en total",
    "−": r"differ\w+|more|less|fewer|higher|lower|longer|shorter|older|later|earlier|increas\w+|decreas\w+|r[io]se|fell"
    r"|grew|growth|drop\w*|declin\w+|chang\w+|left|remain\w*|lasted|mehr|weniger|más|menos",
    "×": r"total\w*|per|each|a year|annual\w*|yearly|times|averag\w+",
    "%": r"margin|ratio|share|of|rate",
}
_MOST_FIGURES = 8


def calculation(figure: Figure, claim: str, sources: Sequence[Figure]) -> str:
    """How one step of arithmetic gives the figure, if the sentence speaks of such a step.

    Among a few small numbers nearly any other can be reached, so chance alone must not pass.
    """
    if figure.is_year:
        return ""
    steps = {step for step, cue in _CUES.items() if regex.search(rf"\b({cue})\b", claim, regex.IGNORECASE)}
    known = list({other.value: other for other in sources if other.value not in (0, 1)}.values())[:_MOST_FIGURES]
    may_round = figure.may_be_rounded or (figure.percent and figure.digits >= 10)
    for step, result, working in _workings(known, figure):
        if step in steps and (result in (figure.value, figure.digits) or (may_round and figure.rounds(result))):
            return f"{working} = {figure.text}"
    return ""


def _workings(known: Sequence[Figure], wanted: Figure) -> Iterator[tuple[str, Decimal, str]]:
    def is_like(figure: Figure) -> bool:
        return figure.percent == wanted.percent and figure.currency in ("", wanted.currency or figure.currency)

    for a, b in itertools.permutations(known, 2):
        if a.is_year == b.is_year and is_like(a) and is_like(b) and a.value > b.value:
            yield "−", a.value - b.value, f"{a.text} − {b.text}"
        if a.is_year or b.is_year or a.percent or b.percent:
            continue
        if wanted.percent:
            yield "−", abs(a.value - b.value) / b.value * 100, f"({a.text} − {b.text}) ÷ {b.text}"
            yield "%", a.value / b.value * 100, f"{a.text} ÷ {b.text}"
        elif not (a.currency and b.currency):
            yield "×", a.value * b.value, f"{a.text} × {b.text}"
            yield "×", a.value / b.value, f"{a.text} ÷ {b.text}"
    for size in range(2, 5):
        for group in itertools.combinations((f for f in known if is_like(f) and not f.is_year), size):
            yield "+", sum((figure.value for figure in group), Decimal()), " + ".join(figure.text for figure in group)
