"""Trace each figure in a formula to the sentence that it came from."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from citelight.generation.arithmetic import Formula
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import label_of
from citelight.text.dates import days_in
from citelight.text.numbers import Figure, figures, written
from citelight.verification.exact import Calculation

CONVERSIONS = set(map(Decimal, (2, 7, 12, 24, 52, 60, 100, 365, 1000)))
"""Numbers that a sum may use without a source: the sizes of units, and "both"."""


def spellings_of(figure: Figure) -> set[Decimal]:
    """Return the numbers that may stand for a figure in a formula: 4% may be 0.04 or 1.04."""
    share = figure.value / 100
    return {figure.value, figure.digits, *((share, 1 + share, abs(1 - share)) if figure.percent else ())}


def traced(formula: Formula, question: str, language: str, excerpts: Sequence[Excerpt]) -> Calculation | None:
    """Return the calculation with a citation for each figure, or None if any figure comes from nowhere.

    Of several sentences with a figure, the first is cited.
    """
    cited: list[Excerpt] = []
    for operand in formula.operands:
        holders = [e for e in (*cited, *excerpts) if _gives(e.text, e.hit.source.language, operand)]
        holders += [e for e in excerpts if isinstance(operand, date) and _gives(label_of(e.hit.source), "en", operand)]
        is_one_period = operand == 1 and isinstance(formula.result, date)  # "a month" has no figure
        if _gives(question, language, operand) or operand in CONVERSIONS or is_one_period:
            holders = [excerpt for excerpt in holders if excerpt in (*cited, excerpts[0])]
        elif not holders:
            return None
        cited += holders[:1]
    unsourced = [o for o in formula.operands if not any(_gives(e.text, e.hit.source.language, o) for e in cited)]
    is_mostly_sourced = 2 * len(CONVERSIONS.intersection(unsourced)) <= len(formula.operands)
    if not (cited and is_mostly_sourced) or _is_over_some_rows(cited):
        return None
    quotes = tuple(dict.fromkeys(excerpt.quote for excerpt in cited))
    return Calculation(_shown(formula, cited, language), str(formula), quotes, language)


def _gives(text: str, language: str, operand: Decimal | date) -> bool:
    if isinstance(operand, date):
        return any((operand.month, operand.day) in meanings for meanings in days_in(text))
    return any(operand in spellings_of(figure) for figure in figures(text, language))


def _is_over_some_rows(cited: Sequence[Excerpt]) -> bool:
    """Return whether several rows of a long sheet are cited.

    A search finds only a few of a sheet's rows, and a sum of those is no sum of the sheet.
    """
    sheets = [excerpt.hit.source for excerpt in set(cited) if excerpt.hit.passage.rows]
    return any(sheets.count(source) > 1 and source.passages > 1 for source in sheets)


def _shown(formula: Formula, cited: Sequence[Excerpt], language: str) -> str:
    """Write the result in the question's language, with a currency if money went in and was not divided by money."""
    if isinstance(formula.rounded, date):
        return formula.shown_result if language == "en" else formula.rounded.isoformat()
    used = (f for e in set(cited) for f in figures(e.text, e.hit.source.language) if f.value in formula.operands)
    amounts = {figure.value: figure.currency for figure in used if figure.currency}
    is_money = len(set(amounts.values())) == 1 and not ("/" in formula.text and len(amounts) > 1)
    sign = "-" if formula.rounded < 0 else ""
    return f"{sign}{next(iter(amounts.values())) if is_money else ''}{written(abs(formula.rounded), language)}"
