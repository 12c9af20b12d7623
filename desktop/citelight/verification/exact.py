"""Compare a claim's figures, units, dates and codes with its sources, exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import regex

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import date_of
from citelight.system.translation import tr
from citelight.text.dates import date_in_words, days_in, without_days
from citelight.text.numbers import SPELLED_LANGUAGES, TABLE_SCALES, Figure, figures, scales_in
from citelight.text.terms import content_terms, squeezed, terms
from citelight.verification.claims import Claim

_CODE = regex.compile(r"\b(?=[A-Z-]{0,9}\d)[A-Z]+[\dA-Z]*(?:-[A-Z\d]+)+\b")
_LOSS = regex.compile(r"(?i)[-−(]\W?\d|\b(loss\w*|lost|negative|minus|declin\w+|decreas\w+|fell|down|deficit|below)\b")


@dataclass(frozen=True)
class Calculation:
    """A figure or a date that code worked out, and that a sentence may therefore state."""

    result: str
    working: str
    citations: tuple[Quote, ...]
    language: str = "en"
    """The language in which the result's figures are written."""


@dataclass(frozen=True)
class _Premise:
    """A source sentence, with what it takes for granted."""

    text: str
    cells: tuple[tuple[str, str], ...]
    """The name and the value of each column, if it is a row of a table."""
    setting: str
    """Its document's folder, name and date, its headings and its table's header."""
    nearby: str
    """Its whole passage."""
    before: str
    language: str


def doubt(claim: Claim, evidence: Sequence[Excerpt]) -> str:
    """Return what the claim states that the evidence does not give, in words, or else nothing."""
    premises = [_premise(excerpt, claim.language) for excerpt in evidence if not _is_another_row(claim, excerpt)]
    if missing := _missing_figures(claim, premises):
        return tr("The source does not give the figure {figure} for this.", figure=missing[0].text)
    if _has_wrong_day(claim.text, premises, claim.question):
        return tr("The source does not give this date.")
    around = squeezed(" ".join(f"{premise.setting} {premise.nearby}" for premise in premises))
    if code := next((code for code in _CODE.findall(claim.text) if squeezed(code) not in around), None):
        return tr("The source does not mention “{code}”.", code=code)
    return ""


def with_source_figures(claim: Claim, evidence: Sequence[Excerpt]) -> Claim:
    """Write each figure as the evidence does, since a model may not see that 2,500 ml is 2.5 litres."""
    premises = [_premise(excerpt, claim.language) for excerpt in evidence]
    theirs = [(f, scales_in(f"{g.setting} {g.nearby}")) for g in premises for f in figures(g.text, g.language)]
    text = claim.text
    for figure in figures(without_days(text), claim.language):
        same = [other for other, powers in theirs if figure.states(other, powers)]
        if same and not figure.spelled and all(other.digits != figure.digits for other in same):
            is_converted = figure.unit and same[0].unit
            written = rf"(?i)(?<![\d.,]){regex.escape(figure.text)}(?![\d])" + (
                rf"[ -]?{figure.unit}s?" if is_converted else ""
            )
            text = regex.sub(written, f"{same[0].text} {same[0].unit}" if is_converted else same[0].text, text, count=1)
    return replace(claim, text=text)


def calculation_for(claim: Claim, calculations: Sequence[Calculation]) -> Calculation | None:
    """Return the calculation whose result the claim states, with no figure beside those that went in."""
    stated = [figure for figure in figures(without_days(claim.text), claim.language) if not figure.spelled]
    for calculation in calculations:
        results = figures(without_days(calculation.result), calculation.language)
        days = days_in(calculation.result)
        if not (any(day in days for day in days_in(claim.text)) if days else _any_states(stated, results)):
            continue
        sources = " ; ".join([claim.question, *(quote.text for quote in calculation.citations)])
        known = [*results, *figures(calculation.working, "en"), *figures(sources, claim.language)]
        if all(_any_states([figure], known) for figure in stated):
            return calculation
    return None


def _any_states(stated: Sequence[Figure], known: Sequence[Figure]) -> bool:
    return any(figure.states(other) for figure in stated for other in known)


def _is_another_row(claim: Claim, excerpt: Excerpt) -> bool:
    """Return whether the claim names none of this row's label, and all of another's."""
    said = set(terms(claim.text, claim.language))

    def label(row: Excerpt) -> set[str]:
        return set(content_terms(row.text.partition(CELL)[0].partition("(")[0], claim.language))

    if CELL not in excerpt.text or said & label(excerpt):
        return False
    others = (Excerpt(excerpt.hit, number) for number in range(len(excerpt.hit.passage.sentences)))
    return any(label(row) and label(row) <= said for row in others if CELL in row.text and not row.is_label)


def _premise(excerpt: Excerpt, language: str) -> _Premise:
    passage, source = excerpt.hit.passage, excerpt.hit.source
    before = excerpt.before.text if excerpt.before else ""
    setting = f"{source.title_in_folder} ; {date_in_words(date_of(source))} ; {passage.heading} ; {passage.columns}"
    cells = tuple(zip(reversed(excerpt.column_names), reversed(excerpt.text.split(CELL)[1:]), strict=False))
    nearby = f"{source.opening} ; {passage.text}"
    return _Premise(excerpt.text, cells, setting, nearby, before, excerpt.language(language))


def _missing_figures(claim: Claim, premises: Sequence[_Premise]) -> list[Figure]:
    """Return the claim's figures that no source gives.

    What may be the same figure, in words that code cannot read, is left to the models.
    """
    asked = figures(claim.question, claim.language)
    theirs = [figure for premise in premises for figure in figures(premise.text, premise.language)]
    is_translated = any(premise.language != claim.language for premise in premises)
    may_be_spelled = not theirs and any(premise.language not in SPELLED_LANGUAGES for premise in premises)
    missing = []
    for figure in () if may_be_spelled else figures(without_days(claim.text), claim.language):
        # "One of" and "both" are figures of speech as often as figures.
        is_idiom = figure.value <= 2 and not figure.unit
        is_open = (figure.spelled and (is_idiom or not theirs)) or (figure.unit and is_translated)
        is_echo = _any_states([figure], asked)
        # "No, not at 5 pm" repeats the question's figure, and the check of its No settles that.
        is_open = is_open or (is_echo and claim.opening is not None)
        if not is_open and not any(_has(figure, claim.text, premise, is_echo) for premise in premises):
            missing.append(figure)
    return missing


def _has(figure: Figure, claim: str, premise: _Premise, is_echo: bool) -> bool:
    """Return whether the source gives this figure. `is_echo` says that the question has it too."""
    text = regex.sub(r"(?i)\b(an?|single|per|each)(?= (day|week|month|year|hour))", "1", _relevant_text(claim, premise))
    own = [other for other in figures(text, premise.language) if not other.negative or _LOSS.search(claim)]
    stated = own + figures(premise.setting, premise.language)
    stated += [Figure("", Decimal(int(hour) - 12)) for hour in regex.findall(r"\b(1[3-9]|2[0-3]):\d\d", text)]
    if is_echo or (figure.is_year and not any(other.is_year for other in own)):
        stated += figures(premise.nearby if is_echo else premise.before, premise.language)
    powers = scales_in(f"{premise.setting} {premise.nearby}") if figure.power or figure.value > 9999 else frozenset()
    return any(figure.states(other, powers) for other in stated)


def _relevant_text(claim: str, premise: _Premise) -> str:
    """Return the part of a source that the claim's figures may come from.

    A sentence that names a column must give that column's figure before it may give any other of the row.
    """
    language = premise.language
    said = set(terms(claim, language))

    def is_named(column: str) -> bool:
        words = content_terms(column, language)
        years = [word for word in words if len(word) == 4 and word.isdigit()]
        return bool(words) and said.issuperset(years or words)

    named = " ; ".join(value for column, value in premise.cells if is_named(column))
    theirs = figures(named, language)
    if not theirs or any(f.states(other, TABLE_SCALES) for f in figures(claim, language) for other in theirs):
        return premise.text
    return premise.text.partition("\t")[0]


def _has_wrong_day(claim: str, premises: Sequence[_Premise], question: str) -> bool:
    stated = [day for premise in premises for day in days_in(f"{premise.text} ; {premise.setting}")]
    around = [day for premise in premises for day in days_in(premise.nearby)]
    for day in days_in(claim):
        known = stated + around if not stated or day in days_in(question) else stated
        # "3 and 4 May" names the third of May, although not in so many words.
        is_spread = any(
            regex.search(rf"\b{number}(st|nd|rd|th)? ?(and|to|[-–])|(and|to|[-–]) ?{number}\b", premise.text)
            for month, number in day
            for premise in premises
            if any(month == other for days in stated for other, _ in days)
        )
        # Months have names that code does not know, and then the day's number must do.
        is_unread = not stated and any(regex.search(rf"\b{n}\b", premise.text) for _, n in day for premise in premises)
        if not (is_spread or is_unread or any(day & other for other in known)):
            return True
    return False
