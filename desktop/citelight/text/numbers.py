"""Find the numbers in a text, however they are written, and say when two are the same."""

import functools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import MAX_PREC, Decimal, localcontext

import regex
from babel.numbers import format_decimal, get_decimal_symbol
from text_to_num import alpha2digit

from citelight.text.terms import normalised

SPELLED_LANGUAGES = frozenset({"en", "de", "es", "fr", "it", "nl", "pt"})

_SCALES = {
    3: r"thousands?|tausend|tsd|mil|mille|千",
    4: r"万|萬",
    6: r"millions?|millionen|mio|mn|mill[oó]n(?:es)?|milh[ãõ]\w+|milion[ei]|miljoen|млн|миллион\w*",
    8: r"亿|億",
    9: r"billions?|bn|milliard\w*|mrd|miliard[oi]|miljard|млрд|миллиард\w*",
    12: r"trillions?|tn",
}
TABLE_SCALES = frozenset({3, 6, 9})
"""The powers of ten that a table may state once for all its figures."""
_LETTER_SCALES = {"k": 3, "m": 6, "mm": 6, "b": 9}
"""These may also be units: 2m is two million or two metres."""
_WORDS = {"once": "1", "twice": "2", "double": "2", "doubled": "2", "triple": "3", "a dozen": "12", "both": "2"}

_UNITS = {
    "minute": (1, "clock"), "hour": (60, "clock"), "day": (1440, "clock"), "week": (10080, "clock"),
    "month": (1, "calendar"), "year": (12, "calendar"), "mile": (1, "mile"),
    "cm": (1, "length"), "metre": (100, "length"), "meter": (100, "length"), "km": (10**5, "length"),
    "mcg": (1, "mass"), "μg": (1, "mass"), "mg": (10**3, "mass"), "g": (10**6, "mass"), "gram": (10**6, "mass"),
    "kg": (10**9, "mass"), "ml": (1, "volume"), "l": (10**3, "volume"), "litre": (10**3, "volume"),
    "liter": (10**3, "volume"),
}  # fmt: skip
_UNIT = regex.compile(rf"(?i)\)?[ -]?(?:(?:working|business|calendar) )?({'|'.join(_UNITS)})s?\b(?!['’]\w)")
_CHINESE = regex.compile(r"[零一二两三四五六七八九十百千]+(?=[万亿]?[天个個年月日元人次周岁歲])")

_DIGITS = r"\d{1,3}(?:[ \u202f']\d{3})+(?![\d])(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
_FIGURE = regex.compile(
    rf"(?P<digits>{_DIGITS})"
    rf"(?: ?(?:(?P<scale>{'|'.join(_SCALES.values())})|(?P<letter>k|mm|m|b))(?![a-z]))?"
    r"(?P<percent> ?(?:%|per ?cent|prozent|por ciento))?",
    regex.IGNORECASE,
)
_SCALE_WORD = regex.compile(rf"(?<![a-z])({'|'.join(_SCALES.values())})(?![a-z])", regex.IGNORECASE)
_CURRENCIES = {"$": r"\$|\busd\b|dollars?\b", "€": r"€|\beur\b|euros?\b", "£": r"£|\bgbp\b|pounds?\b"}


@dataclass(frozen=True)
class Figure:
    text: str
    digits: Decimal
    """The number as it is written, before its scale."""
    power: int = 0
    """The power of ten that a word such as "million" adds."""
    may_be_unit: bool = False
    percent: bool = False
    currency: str = ""
    spelled: bool = False
    negative: bool = False
    unit: str = ""

    @property
    def value(self) -> Decimal:
        return self.digits.scaleb(self.power)

    @property
    def is_year(self) -> bool:
        return self.text.isdigit() and 1000 <= self.digits <= 2100

    @property
    def may_be_rounded(self) -> bool:
        """Whether the figure may be a rounded one.

        2.4 and 12 million may be; 1998 and a bare 2 million are too easily simply wrong.
        """
        return len(self.digits.as_tuple().digits) > 1 and bool(self.power or self.digits != self.digits.to_integral())

    def rounds(self, value: Decimal) -> bool:
        """Return whether this figure is the value, to as many places as it shows."""
        half_step = Decimal(5).scaleb(int(self.digits.as_tuple().exponent) + self.power - 1)
        return abs(self.value - value) <= half_step

    def states(self, source: "Figure", powers: frozenset[int] = frozenset()) -> bool:
        """Return whether this figure says the same as the source's, allowing for units, scales and rounding.

        `powers` are scales given once for a whole table, such as "in millions".
        """
        if self.currency and source.currency and self.currency != source.currency:
            return False
        if any(a.percent and (b.currency or b.power or b.unit) for a, b in ((self, source), (source, self))):
            return False
        if self.unit and source.unit and self.unit != source.unit:
            (ours, kind), (theirs, other_kind) = _UNITS[self.unit], _UNITS[source.unit]
            return kind == other_kind and self.value * ours == source.value * theirs
        as_unit = (self.may_be_unit and not source.power) or (source.may_be_unit and not self.power)
        if self.text == source.text or (as_unit and self.digits == source.digits):
            return True
        values = {source.value, *(source.value.scaleb(power) for power in powers if not source.power)}
        return self.value in values or (self.may_be_rounded and any(map(self.rounds, values)))


def figures(text: str, language: str) -> list[Figure]:
    """Return the numbers that the text gives in digits, followed by those that it gives in words."""
    text = _CHINESE.sub(lambda match: str(_chinese_value(match[0])), normalised(text))
    in_digits = list(_in_digits(text, language))
    if language not in SPELLED_LANGUAGES:
        return in_digits
    rest = regex.sub(r"(?<!half )\ba (?=hundred|thousand|million|billion)", "one ", _FIGURE.sub(" ; ", text).lower())
    if language == "en":
        rest = rest.replace("-", " ")
        rest = regex.sub(rf"\b({'|'.join(_WORDS)})\b", lambda match: _WORDS[match[0]], rest)
    rest = regex.sub(r"\bin (thousands|millions|billions)\b", "", rest)
    spelled = _in_digits(alpha2digit(rest, language, 0), language)
    return in_digits + [replace(figure, spelled=True) for figure in spelled]


def written(number: Decimal, language: str) -> str:
    """Write a number with the language's separators, and with all of its decimal places."""
    places = max(-int(number.as_tuple().exponent), 0)
    pattern = f"#,##0.{'0' * places}" if places else "#,##0"
    with localcontext(prec=MAX_PREC):
        return format_decimal(number, pattern, language)


@functools.cache
def _thousands_mark(language: str) -> str:
    """Return whichever of the comma and the point is not the language's decimal mark. With no language, the point."""
    return "," if language and get_decimal_symbol(language) == "." else "."


def scales_in(text: str) -> frozenset[int]:
    """Return the powers of ten that the text names with words such as "million"."""
    return frozenset(_power(match[0]) for match in _SCALE_WORD.finditer(text))


def _in_digits(text: str, language: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(text):
        values = _values(match["digits"], language)
        if len(values) > 1:
            yield from (Figure(str(value), value) for value in values)
            continue
        before, after = (text[max(match.start("digits") - 5, 0) : match.start("digits")], text[match.end() :][:20])
        currency, unit = _currency(before, after), _UNIT.match(after)
        yield Figure(
            match[0],
            values[0],
            _power(match["scale"]) if match["scale"] else _LETTER_SCALES.get((match["letter"] or "").lower(), 0),
            may_be_unit=bool(match["letter"]) and not currency,
            percent=bool(match["percent"]),
            currency=currency,
            negative=bool(regex.search(r"(^|[a-z:] |\t)[-−][$€£]?$", before)),
            unit=unit[1].casefold() if unit else "",
        )


def _chinese_value(numeral: str) -> int:
    total = digit = 0
    for value in (2 if character == "两" else int(unicodedata.numeric(character)) for character in numeral):
        if value >= 10:
            total, digit = total + (digit or 1) * value, 0
        else:
            digit = digit * 10 + value
    return total + digit


def _currency(before: str, after: str) -> str:
    for side, shape in ((before, "({}) ?\\(?$"), (after, "^ ?({})(?! ?\\d)")):
        for sign, spellings in _CURRENCIES.items():
            if regex.search(shape.format(spellings), side, regex.IGNORECASE):
                return sign
    return ""


def _power(word: str) -> int:
    return next(power for power, pattern in _SCALES.items() if regex.fullmatch(pattern, word, regex.IGNORECASE))


def _values(digits: str, language: str) -> list[Decimal]:
    """Return the value of some digits and separators, or several values for a date such as 31.12.2024."""
    groups = regex.split(r"[.,]", regex.sub(r"[ \u202f']", "", digits[:60]).rstrip(".,"))
    marks = regex.findall(r"[.,]", digits[:60])[: len(groups) - 1]
    if len(marks) == 1:
        looks_grouped = len(groups[1]) == 3 and len(groups[0]) <= 3 and groups[0] != "0"
        is_whole = looks_grouped and marks[0] == _thousands_mark(language)
    elif len(set(marks)) == 1 and any(len(group) != 3 for group in groups[1:]) and len(groups[-1]) != 3:
        return [Decimal(group) for group in groups]
    else:
        is_whole = len(set(marks)) < 2
    return [Decimal("".join(groups)) if is_whole else Decimal(f"{''.join(groups[:-1])}.{groups[-1]}")]
