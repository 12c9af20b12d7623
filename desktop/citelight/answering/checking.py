"""Check a sentence's figures, dates, codes and names against its sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import regex

from citelight.language.dates import days_in, month_number, without_days
from citelight.language.figures import TABLE_SCALES, Figure, figures, scales_in
from citelight.language.terms import ENGLISH_FUNCTION_WORDS, content_terms, squeezed, terms

_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]*")
_FULL_NAME = regex.compile(r"\p{Lu}\w+(?: (?:of |and |on )?\p{Lu}\w+)+")
_CODE = regex.compile(r"\b(?=[A-Z-]{0,9}\d)[A-Z]+[\dA-Z]*(?:-[A-Z\d]+)+\b")
_OPENERS = frozenset(
    """according additionally although among another answer based because besides despite either even every finally
    first furthermore hence however instead like may meanwhile moreover neither next note nothing now one overall
    people rather second several since source sources specifically staff still therefore third though three
    throughout thus today together two typically unless unlike upon within without yes yet""".split()  # noqa: SIM905
)
_ORDINARY_ENDING = regex.compile(r"(ly|ing|ed|[^u]s|ion|ment|al)$")
_LOSS = regex.compile(r"(?i)[-−(]\W?\d|\b(loss\w*|lost|negative|minus|declin\w+|decreas\w+|fell|down|deficit|below)\b")


@dataclass(frozen=True)
class Ground:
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


def missing_figures(claim: str, language: str, grounds: Sequence[Ground], question: str) -> list[Figure]:
    asked = figures(question, language)
    missing = []
    for figure in figures(without_days(claim), language):
        # "One of", "both" and "the first" are figures of speech as often as figures.
        is_idiom = figure.value == 1 or (figure.value == 2 and "both" in claim.lower())
        if figure.spelled and is_idiom and not figure.unit:
            continue
        is_echo = any(figure.states(other) for other in asked)
        if not any(_has(figure, claim, ground, is_echo) for ground in grounds):
            missing.append(figure)
    return missing


def has_other_figures(claim: str, language: str, grounds: Sequence[Ground]) -> bool:
    """Whether the sources give figures that the sentence does not."""
    stated = figures(claim, language)
    return any(
        not any(figure.states(other) for figure in stated)
        for ground in grounds
        for other in figures(ground.text, ground.language)
        if not other.spelled or other.value > 1
    )


def _has(figure: Figure, claim: str, ground: Ground, is_echo: bool) -> bool:
    text = regex.sub(r"(?i)\b(an?|single|per|each)(?= (day|week|month|year|hour))", "1", _spoken_of(claim, ground))
    own = [other for other in figures(text, ground.language) if not other.negative or _LOSS.search(claim)]
    stated = own + figures(ground.setting, ground.language)
    stated += [Figure("", Decimal(int(hour) - 12)) for hour in regex.findall(r"\b(1[3-9]|2[0-3]):\d\d", text)]
    if is_echo or (figure.is_year and not any(other.is_year for other in own)):
        stated += figures(ground.nearby if is_echo else ground.before, ground.language)
    powers = scales_in(f"{ground.setting} {ground.nearby}") if figure.power or figure.value > 9999 else frozenset()
    return any(figure.states(other, powers) for other in stated)


def _spoken_of(claim: str, ground: Ground) -> str:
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


def has_wrong_day(claim: str, grounds: Sequence[Ground], question: str) -> bool:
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
        if not (is_spread or any(day & other for other in known)):
            return True
    return False


def missing_names(claim: str, language: str, grounds: Sequence[Ground], question: str, context: str) -> list[str]:
    """Codes, names, months and weekdays: whatever is capitalised other than for starting a sentence."""

    def stems(*texts: str) -> set[str]:
        text = regex.sub(r"\b(\p{Lu})\.(?=\p{Lu}\b)", r"\1", " ; ".join(texts))
        initials = ("".join(w[0] for w in run.split() if w[0].isupper()) for run in _FULL_NAME.findall(text))
        months = {f"month {month}" for days in days_in(text) for month, _ in days}
        return {*terms(f"{text} {' '.join(initials)}", language), *months}

    sources = " ; ".join(ground.text for ground in grounds)
    around = " ; ".join([context, *(ground.nearby for ground in grounds)])
    cited = stems(sources, *(ground.setting for ground in grounds))
    known = cited | (stems(question) & stems(around))
    written = set(terms(claim, language))
    left_out = [name for name in _names(sources, language, context) if not written & set(terms(name, language))]
    # A source that says "he" or "the company" leaves its subject to the sentences before it.
    known |= stems(*(ground.before if left_out else ground.nearby for ground in grounds))
    # A surname in the source may be written out in full, as it is elsewhere in what the model read.
    for full in _FULL_NAME.findall(claim):
        if full in around and (parts := set(terms(full, language))) & cited:
            known |= parts
    # Any word can open a sentence. It is taken for a name only if it may have pushed one out.
    rival = "" if not left_out else "agent" if any(f"by {name}" in sources for name in left_out) else "name"
    missing = [code for code in _CODE.findall(claim) if squeezed(code) not in squeezed(f"{around} {sources}")]
    for name in _names(claim, language, f"{context} {question}", rival):
        stem = "".join(content_terms(name, language)[:1])
        is_known = stem in known or f"month {month_number(name)}" in known or any(_is_form_of(stem, k) for k in known)
        if stem and not is_known:
            missing.append(name)
    return missing


def _is_form_of(a: str, b: str) -> bool:
    """Europe and European, or Sept and September."""
    short, long = sorted((a, b), key=len)
    return long.startswith(short) and (len(short) > 4 or month_number(short) is not None)


def _names(text: str, language: str, context: str, rival: str = "name") -> list[str]:
    names = []
    for match in _CAPITALISED.finditer(text):
        word, lower = match[0], match[0].lower()
        if len(word) < 2 or (lower in ENGLISH_FUNCTION_WORDS and word not in ("May", "US")):
            continue
        before, after = text[max(match.start() - 40, 0) : match.start()], text[match.end() :]
        opens = bool(regex.search(r"(^|[:;.!?\"“(])\W*$", before))
        in_run = bool(regex.match(r" \p{Lu}", after) or regex.search(r"\w \p{Lu}\w* $", before))
        if language == "de":  # where every noun has a capital
            is_name = word.isupper() or (in_run and not opens) or month_number(word) is not None
        elif opens and not word.isupper():
            is_common = language != "en" or lower in _OPENERS or regex.search(rf"\b{lower}\b", context)
            is_name = not is_common and (
                in_run or rival == "agent" or bool(rival and not _ORDINARY_ENDING.search(word))
            )
        else:
            is_name = True
        if is_name:
            names.append(word)
    return names
