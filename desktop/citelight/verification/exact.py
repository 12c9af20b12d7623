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
    """Which says how the result's figures are written."""


@dataclass(frozen=True)
class _Ground:
    """A source sentence, with what it takes for granted."""

    text: str
    cells: tuple[tuple[str, str], ...]
    """(column, value), if it is a row of a table."""
    setting: str
    """Its document's folder, name and date, its headings and its table's header."""
    nearby: str
    """Its whole passage."""
    before: str
    language: str


def doubt(claim: Claim, evidence: Sequence[Excerpt]) -> str:
    """Return what the claim states that the evidence does not give, in words, or else nothing."""
    grounds = [_ground(excerpt, claim.language) for excerpt in evidence if not _is_another_row(claim, excerpt)]
    if missing := _missing_figures(claim, grounds):
        return tr("The source does not give the figure {figure} for this.", figure=missing[0].text)
    if _has_wrong_day(claim.text, grounds, claim.question):
        return tr("The source does not give this date.")
    around = squeezed(" ".join(f"{ground.setting} {ground.nearby}" for ground in grounds))
    if code := next((code for code in _CODE.findall(claim.text) if squeezed(code) not in around), None):
        return tr("The source does not mention “{code}”.", code=code)
    return ""


def respelled(claim: Claim, evidence: Sequence[Excerpt]) -> Claim:
    """Write each figure as the evidence does, since a model may not see that 2,500 ml is 2.5 litres."""
    grounds = [_ground(excerpt, claim.language) for excerpt in evidence]
    theirs = [(f, scales_in(f"{g.setting} {g.nearby}")) for g in grounds for f in figures(g.text, g.language)]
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


def _ground(excerpt: Excerpt, language: str) -> _Ground:
    passage, source = excerpt.hit.passage, excerpt.hit.source
    before = excerpt.before.text if excerpt.before else ""
    setting = f"{source.title_in_folder} ; {date_in_words(date_of(source))} ; {passage.heading} ; {passage.columns}"
    cells = tuple(zip(reversed(excerpt.column_names), reversed(excerpt.text.split(CELL)[1:]), strict=False))
    nearby = f"{source.opening} ; {passage.text}"
    return _Ground(excerpt.text, cells, setting, nearby, before, excerpt.language(language))


def _missing_figures(claim: Claim, grounds: Sequence[_Ground]) -> list[Figure]:
    """Leave to the models what may be the same figure in words that code cannot read."""
    asked = figures(claim.question, claim.language)
    theirs = [figure for ground in grounds for figure in figures(ground.text, ground.language)]
    is_translated = any(ground.language != claim.language for ground in grounds)
    may_be_spelled = not theirs and any(ground.language not in SPELLED_LANGUAGES for ground in grounds)
    missing = []
    for figure in () if may_be_spelled else figures(without_days(claim.text), claim.language):
        # "One of" and "both" are figures of speech as often as figures.
        is_idiom = figure.value <= 2 and not figure.unit
        is_open = (figure.spelled and (is_idiom or not theirs)) or (figure.unit and is_translated)
        is_echo = _any_states([figure], asked)
        # "No, not at 5 pm" repeats the question's figure, and the check of its No settles that.
        is_open = is_open or (is_echo and claim.opening is not None)
        if not is_open and not any(_has(figure, claim.text, ground, is_echo) for ground in grounds):
            missing.append(figure)
    return missing


def _has(figure: Figure, claim: str, ground: _Ground, is_echo: bool) -> bool:
    text = regex.sub(r"(?i)\b(an?|single|per|each)(?= (day|week|month|year|hour))", "1", _spoken_of(claim, ground))
    own = [other for other in figures(text, ground.language) if not other.negative or _LOSS.search(claim)]
    stated = own + figures(ground.setting, ground.language)
    stated += [Figure("", Decimal(int(hour) - 12)) for hour in regex.findall(r"\b(1[3-9]|2[0-3]):\d\d", text)]
    if is_echo or (figure.is_year and not any(other.is_year for other in own)):
        stated += figures(ground.nearby if is_echo else ground.before, ground.language)
    powers = scales_in(f"{ground.setting} {ground.nearby}") if figure.power or figure.value > 9999 else frozenset()
    return any(figure.states(other, powers) for other in stated)


def _spoken_of(claim: str, ground: _Ground) -> str:
    """A sentence that names a column must give that column's figure before it may give any other of the row."""
    language = ground.language
    said = set(terms(claim, language))

    def is_named(column: str) -> bool:
        words = content_terms(column, language)
        years = [word for word in words if len(word) == 4 and word.isdigit()]
        return bool(words) and said.issuperset(years or words)

    named = " ; ".join(value for column, value in ground.cells if is_named(column))
    theirs = figures(named, language)
    if not theirs or any(f.states(other, TABLE_SCALES) for f in figures(claim, language) for other in theirs):
        return ground.text
    return ground.text.partition("\t")[0]


def _has_wrong_day(claim: str, grounds: Sequence[_Ground], question: str) -> bool:
    stated = [day for ground in grounds for day in days_in(f"{ground.text} ; {ground.setting}")]
    around = [day for ground in grounds for day in days_in(ground.nearby)]
    for day in days_in(claim):
        known = stated + around if not stated or day in days_in(question) else stated
        # "3 and 4 May" names the third of May, although not in so many words.
        is_spread = any(
            regex.search(rf"\b{number}(st|nd|rd|th)? ?(and|to|[-–])|(and|to|[-–]) ?{number}\b", ground.text)
            for month, number in day
            for ground in grounds
            if any(month == other for days in stated for other, _ in days)
        )
        # Months have names that code does not know, and then the day's number must do.
        is_unread = not stated and any(regex.search(rf"\b{n}\b", ground.text) for _, n in day for ground in grounds)
        if not (is_spread or is_unread or any(day & other for other in known)):
            return True
    return False
