"""Trace each figure in a calculation to the sentence that it came from."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from citelight.answering.choosing import Excerpt
from citelight.generation.arithmetic import Step
from citelight.generation.reading import Reading
from citelight.language.dates import days_in
from citelight.language.figures import figures
from citelight.language.terms import content_terms
from citelight.verification.exact import Calculation

_CONVERSIONS = frozenset(map(Decimal, (0, 1, 7, 12, 24, 52, 60, 100, 365, 1000)))
"""Numbers that a sum may use without a source: the sizes of units."""


def calculations_of(steps: Sequence[Step], reading: Reading) -> list[Calculation]:
    """Return what a sentence may state as calculated, the last result first, each with all the working up to it.

    There is nothing if any figure comes from nowhere.
    """
    found: list[Calculation] = []
    worked = [step for step in steps if step.is_worked_out]
    cited: list[Excerpt] = []
    for number, step in enumerate(worked):
        results = {value for earlier in worked[:number] for value in (earlier.result, earlier.rounded)}
        for operand in (operand for operand in step.operands if operand not in results):
            is_asked = _gives(reading.question, "en", operand)
            holders = [e for e in reading.excerpts if _gives(e.text, e.hit.source.language, operand)]
            if is_asked or operand in _CONVERSIONS:
                holders = [excerpt for excerpt in holders if excerpt in reading.quoted]
            elif not holders:
                return []
            cited += sorted(holders, key=lambda e: _fit(e, step, reading, cited), reverse=True)[:1]
        quotes = tuple(dict.fromkeys(excerpt.quote for excerpt in cited or reading.quoted))
        found.append(Calculation(step.shown_result, "; ".join(map(str, worked[: number + 1])), quotes))
    return found[::-1]


def _gives(text: str, language: str, operand: Decimal | date) -> bool:
    if isinstance(operand, date):
        return any((operand.month, operand.day) in meanings for meanings in days_in(text))
    for figure in figures(text, language):
        share = figure.value / 100
        if operand in (figure.value, figure.digits) or (figure.percent and operand in (share, 1 + share, 1 - share)):
            return True
    return False


def _fit(excerpt: Excerpt, step: Step, reading: Reading, cited: Sequence[Excerpt]) -> tuple[bool, int]:
    language = excerpt.hit.source.language
    shared = set(content_terms(f"{step.label} {reading.question}", language)) & set(
        content_terms(excerpt.text, language)
    )
    return excerpt in (*reading.quoted, *cited), len(shared)
