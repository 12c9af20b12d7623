"""Check a sentence's figures, dates, names and denials against its sources."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from citelight.language.figures import Figure, figures, scales_in
from citelight.language.negation import Denial, denials, implies_denial
from citelight.language.terms import ENGLISH_FUNCTION_WORDS, content_terms, terms

_MONTHS = "january february march april may june july august september october november december"
_GERMAN_MONTHS = "januar februar märz april mai juni juli august september oktober november dezember"
_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]*")
_OPENERS = frozenset(
    """according additionally although among another based because besides despite either even every finally first
    furthermore hence however instead like meanwhile moreover neither next nothing now one overall people rather second
    several since specifically still therefore third though throughout thus today together two three typically
    unless unlike upon within without yes yet source sources answer note""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Ground:
    """A source sentence, with what it takes for granted."""

    text: str
    cells: tuple[tuple[str, str], ...]
    """(column, value), if it is a row of a table."""
    setting: str
    """Its document's name, its headings and its table's header."""
    nearby: str
    """Its whole passage."""
    before: str
    language: str


def missing_figures(claim: str, language: str, grounds: Sequence[Ground], question: str) -> list[Figure]:
    asked = figures(question, language)
    stated = figures(claim, language)
    years = [figure.text for figure in stated if figure.is_year]
    missing = []
    for figure in stated:
        # "One of" and "the first" are figures of speech as often as figures.
        if figure.spelled and not _is_counted(figure, claim):
            continue
        is_echo = any(figure.states(other) for other in asked)
        if not any(_has(figure, ground, is_echo, years) for ground in grounds):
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


def _is_counted(figure: Figure, claim: str) -> bool:
    if figure.text == "1":
        return (
            bool(regex.search(r"(?i)\bone[ -](day|week|month|year|hour|minute|time|percent)", claim))
            or "first" in claim
        )
    return not (figure.text == "2" and regex.search(r"(?i)\bboth\b", claim))


def _has(figure: Figure, ground: Ground, is_echo: bool, years: list[str]) -> bool:
    dated = [value for column, value in ground.cells if any(year in column for year in years)]
    own = figures(" ; ".join([ground.text.partition("\t")[0], *dated]) if dated else ground.text, ground.language)
    stated = own + figures(ground.setting, ground.language)
    if is_echo or (figure.is_year and not any(other.is_year for other in own)):
        stated += figures(ground.nearby if is_echo else ground.before, ground.language)
    if (
        figure.value == 1
        and figure.spelled
        and regex.search(r"(?i)\b(an?|single|per|each) (day|week|month|year|hour)", ground.text)
    ):
        return True
    powers = scales_in(f"{ground.setting} {ground.nearby}") if figure.power or figure.value > 9999 else frozenset()
    return any(figure.states(other, powers) for other in stated)


def missing_names(claim: str, language: str, grounds: Sequence[Ground], question: str, context: str) -> list[str]:
    """Names, months and weekdays: whatever is capitalised other than for starting a sentence."""

    def stems(text: str) -> set[str]:
        initials = (
            "".join(w[0] for w in run.split() if w[0].isupper())
            for run in regex.findall(r"\p{Lu}\w+(?: (?:of |and |on )?\p{Lu}\w+)+", text)
        )
        dotted = regex.sub(r"\b(\p{Lu})\.(?=\p{Lu}\b)", r"\1", text)
        return {*terms(f"{dotted} {' '.join(initials)}", language), *_months_in(text)}

    cited = stems(" ".join(f"{ground.text} {ground.setting}" for ground in grounds))
    nearby = stems(" ".join(ground.nearby for ground in grounds))
    before = stems(" ".join(ground.before for ground in grounds))
    asked = stems(question)
    known = cited | (asked & (nearby | stems(context)))
    # A source that says "he" or "the company" leaves its subject to the sentences before it.
    written = set(terms(claim, language))
    has_other_name = any(
        not written.intersection(terms(name, language)) for g in grounds for name in _names(g.text, language, context)
    )
    known |= before if has_other_name else nearby
    # A surname in the source may be written out in full, as it is elsewhere in what the model read.
    around = " ".join([context, *(ground.nearby for ground in grounds)])
    for full in regex.findall(r"\p{Lu}\w+(?: \p{Lu}\w+)+", claim):
        if full in around and (parts := set(terms(full, language))) & cited:
            known |= parts
    missing = []
    for name in _names(claim, language, f"{context} {question}"):
        stem = "".join(content_terms(name, language)[:1])
        if stem and stem not in known and not any(_is_form_of(stem, other) for other in known):
            missing.append(name)
    return missing


def _months_in(text: str) -> list[str]:
    """Those written as numbers: 2024-03-01, or either way round in 01/03/2024."""
    numbers = regex.findall(r"\d{4}-(\d\d)()-\d\d", text) + regex.findall(r"\b(\d\d?)[./](\d\d?)[./]\d{2,4}", text)
    months = terms(_MONTHS, "en")
    return [months[int(number) - 1] for pair in numbers for number in pair if number and 1 <= int(number) <= 12]


def _is_form_of(a: str, b: str) -> bool:
    """Europe and European, or Sept and September."""
    short, long = sorted((a, b), key=len)
    return long.startswith(short) and (len(short) > 4 or (len(short) > 2 and long in terms(_MONTHS, "en")))


def _names(text: str, language: str, context: str) -> list[str]:
    names = []
    for match in _CAPITALISED.finditer(text):
        word, lower = match[0], match[0].lower()
        if len(word) < 2 or (lower in ENGLISH_FUNCTION_WORDS and word not in ("May", "US")):
            continue
        opens = bool(regex.search(r"(^|[:.!?\"“(])\W*$", text[: match.start()]))
        in_run = bool(
            regex.match(r" \p{Lu}", text[match.end() :]) or regex.search(r"\w \p{Lu}\w* $", text[: match.start()])
        )
        if language == "de":  # where every noun has a capital
            is_name = word.isupper() or (in_run and not opens) or lower in _GERMAN_MONTHS.split()
        elif opens and not word.isupper():
            is_common = lower in _OPENERS or regex.search(rf"\b{lower}\b", context) or word == "May"
            is_name = (
                language == "en"
                and not is_common
                and (in_run or not regex.search(r"(ly|ing|ed|[^u]s|ion|ment|al)$", word))
            )
        else:
            is_name = True
        if is_name:
            names.append(word)
    return names


def contradicts(claim: str, language: str, grounds: Sequence[Ground]) -> bool:
    """Whether the sentence denies what its sources state, or states what they deny."""
    sources = [ground.text for ground in grounds if ground.language == language]
    if not sources:
        return False
    source = " ; ".join(sources)
    ours, theirs = denials(claim, language), denials(source, language)
    added = [denial for denial in ours if not any(_is_same(denial, other) for other in theirs)]
    dropped = [denial for denial in theirs if not any(_is_same(denial, other) for other in ours)]
    if added and not implies_denial(source) - implies_denial(claim):
        return True
    said = content_terms(claim, language)
    return any(_is_affirmed(denial, said) for denial in dropped) and not implies_denial(claim) - implies_denial(source)


def _is_same(a: Denial, b: Denial) -> bool:
    return bool(set(a.after) & set(b.after) or set(a.after) & set(b.before) or set(a.before) & set(b.after)) or a == b


def _is_affirmed(denial: Denial, said: list[str]) -> bool:
    """Whether the sentence repeats the words that the source denies."""
    repeated = [term for term in denial.after if term in said]
    if not denial.after:
        return bool(denial.before) and all(term in said for term in denial.before)
    return len(repeated) >= min(2, len(denial.after)) or (
        denial.after[0] in said and bool(set(denial.before) & set(said))
    )
