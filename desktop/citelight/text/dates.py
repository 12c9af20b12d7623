"""Find the days of the year that a text names."""

import regex

_MONTHS = [
    "jan(?:uary|uar)?|enero|janvier",
    "feb(?:ruary|ruar|rero)?|février",
    "mar(?:ch|zo|s)?|märz",
    "apr(?:il)?|abril|avril",
    "may|mai|mayo",
    "jun[ei]?|junio|juin",
    "jul[yi]?|julio|juillet",
    "aug(?:ust)?|agosto|août",
    "sep(?:t|tember|tiembre|tembre)?",
    "o[ck]t(?:ober|ubre|obre)?",
    "nov(?:ember|iembre|embre)?",
    "de[cz](?:ember)?|diciembre|décembre",
]
MONTH_NAMES = "|".join(_MONTHS)
_MONTH = rf"(?P<month>{MONTH_NAMES})\b"
_DAY = r"(?<![\d.,])(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)"
_IN_WORDS = regex.compile(rf"(?i){_DAY}\.? (?:(?:day )?of |de )?{_MONTH}|\b{_MONTH}\.? {_DAY}")
_IN_FIGURES = regex.compile(
    r"\b\d{4}-(?P<month>\d\d)-(?P<day>\d\d)\b|\b(?P<day>\d\d?)(?P<mark>[./])(?P<month>\d\d?)[./]\d{2,4}\b"
)


def month_number(word: str) -> int | None:
    return next((number for number, name in enumerate(_MONTHS, 1) if regex.fullmatch(name, word, regex.I)), None)


def days_in(text: str) -> list[set[tuple[int, int]]]:
    """For each date, what (month, day) it can mean: two things for 01/03/2024, and otherwise one."""
    return [meanings for _, meanings in days_with_spans(text)]


def days_with_spans(text: str) -> list[tuple[tuple[int, int], set[tuple[int, int]]]]:
    days = [(m.span(), {(month_number(m["month"]) or 0, int(m["day"]))}) for m in _IN_WORDS.finditer(text)]
    for match in _IN_FIGURES.finditer(text):
        day = int(match["month"]), int(match["day"])
        days.append((match.span(), {day, day[::-1]} if match["mark"] == "/" else {day}))
    return days


def without_days(text: str) -> str:
    """Leaves the years."""
    return _IN_FIGURES.sub(lambda match: " ".join(regex.findall(r"\d{4}", match[0])), _IN_WORDS.sub(" ", text))
