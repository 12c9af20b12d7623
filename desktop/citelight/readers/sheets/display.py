"""Write a number as Excel displays it with a format code. Separators and month names are always the English ones."""

import calendar
import functools
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from citelight.domain.blocks import Value

EPOCH, MAC_EPOCH = datetime(1899, 12, 30), datetime(1904, 1, 1)
SHORT_DATE, SHORT_DATE_AND_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
"""These stand in for formats 14 and 22, which follow the reader's computer and so could be misread."""

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].?|\[[^\]]*\]?|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_TIME = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]|am/pm|a/p")
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class _Section:
    tokens: tuple[tuple[str, str], ...]
    """Each token is either a code in lower case with no text, or no code with a literal text."""
    applies: Callable[[float], bool] | None

    @functools.cached_property
    def codes(self) -> list[str]:
        return [code for code, _ in self.tokens]

    @functools.cached_property
    def is_time(self) -> bool:
        return any(map(_TIME.fullmatch, self.codes))


def displayed(number: float, code: str, epoch: datetime = EPOCH) -> tuple[str, Value]:
    """Return the text that Excel displays, and the value behind it."""
    sections = _sections(code)
    if not math.isfinite(number):
        return "#NUM!", None
    section, is_signed = _chosen(sections, number)
    if not section.is_time:
        text = _figure(section, abs(number))
        is_negative = is_signed and number < 0 and any(digit in text for digit in "123456789")
        return (f"-{text}" if is_negative else text), number
    if not 0 <= number < 2_950_000:
        return general(number), number
    # Excel counts a 29 February 1900.
    seconds = round(number * 86_400, min(section.codes.count("0"), 3))
    is_before_leap_day = epoch == EPOCH and 1 <= number < 60
    moment = epoch + timedelta(days=1 if is_before_leap_day else 0, seconds=seconds)
    is_date = any(code[:1] in ("y", "d") or code.startswith("mmm") for code in section.codes)
    return _time(section, moment, int(seconds)), moment.isoformat().removesuffix("T00:00:00") if is_date else number


def general(number: float) -> str:
    return (
        f"{number:.15g}".upper() if abs(number) >= 1e10 or number == int(number) else f"{Decimal(f'{number:.10g}'):f}"
    )


@functools.lru_cache(maxsize=1000)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:300] or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return [
        _Section(tuple(map(_meaning, group)), _condition(group)) for group in groups[:3] if "@" not in group
    ] or _sections("")


def _meaning(token: str) -> tuple[str, str]:
    lower = token.lower()
    if _TIME.fullmatch(lower) or lower in (*_DIGITS, ".", ",", "%", "/", "general", "e+", "e-"):
        return lower, ""
    if token[0] == "[":
        return "", token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if token[0] == '"':
        return "", token.strip('"')
    if token[0] in "_*":  # padding
        return "", ""
    return "", token.removeprefix("\\")


def _condition(tokens: list[str]) -> Callable[[float], bool] | None:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    return (lambda number: bool(_TESTS[found[1]](number, float(found[2])))) if found else None


def _chosen(sections: list[_Section], number: float) -> tuple[_Section, bool]:
    """Return the section that applies to a number, and whether a minus sign is still to be added."""
    if sections[0].applies:
        section = next((one for one in sections if not one.applies or one.applies(number)), sections[-1])
        return section, not any(text in ("-", "(") for _, text in section.tokens[:3])
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _figure(section: _Section, number: float) -> str:
    codes = section.codes
    places = [i for i, code in enumerate(codes) if code in _DIGITS]
    texts = [general(number) if code == "general" else text or code for code, text in section.tokens]
    if not places:
        return "".join(texts)
    first, last = places[0], places[-1]
    if re.search(r"[0#?]/[\d#?]", "".join(texts[first:])) and "/" in codes:
        return "".join(texts[:first]) + _fraction(number, "".join(texts[first:]))
    point = codes.index(".") if "." in codes else last + 1
    if exponent := next((i for i, code in enumerate(codes) if code in ("e+", "e-")), 0):
        decimals = sum(point < i < exponent for i in places)
        return "".join([*texts[:first], f"{number:.{decimals}E}", *texts[last + 1 :]])
    whole, fraction = [i for i in places if i < point], [i for i in places if i > point]
    commas = [i for i, code in enumerate(codes) if code == "," and i > first]
    thousands = sum(i > last or (bool(whole) and whole[-1] < i < point) for i in commas)
    value = Decimal(f"{number:.15g}").scaleb(2 * codes.count("%") - 3 * thousands)
    digits, _, decimals_text = f"{_EXACT.quantize(value, Decimal(1).scaleb(-len(fraction))):f}".partition(".")
    digits = digits.lstrip("0").rjust(sum(codes[i] == "0" for i in whole), "0")
    if len(commas) > thousands:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    for i in reversed(whole):
        texts[i], digits = (digits, "") if i == whole[0] else (digits[-1:], digits[:-1])
    decimals_text = decimals_text.rstrip("0")
    for position, i in enumerate(fraction):
        texts[i] = decimals_text[position : position + 1] or ("0" if codes[i] == "0" else "")
    if point < len(texts) and codes[point] == ".":
        texts[point] = digits + "."
    return "".join(text for i, text in enumerate(texts) if i not in commas)


def _fraction(number: float, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    whole = int(number) if " " in above.strip() else 0
    if fixed := re.match(r"[1-9]\d*", below):
        top, bottom = round((number - whole) * int(fixed[0])), int(fixed[0])
    else:
        most = 10 ** max(sum(map(below.count, _DIGITS)), 1) - 1
        top, bottom = Fraction(number - whole).limit_denominator(most).as_integer_ratio()
    if top in (0, bottom):
        return str(whole + 1 if top else whole)
    return f"{whole or ''} {top}/{bottom}".strip()


def _time(section: _Section, moment: datetime, seconds: int) -> str:
    codes = [code for code in section.codes if _TIME.fullmatch(code)]
    has_noon = "am/pm" in codes or "a/p" in codes
    decimals = iter(f"{moment.microsecond:06}")
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    numbers = {"d": moment.day, "h": (moment.hour - 1) % 12 + 1 if has_noon else moment.hour, "s": moment.second}
    texts, seen = [], 0
    for code, literal in section.tokens:
        if not _TIME.fullmatch(code):
            texts.append(next(decimals, "0") if code == "0" else literal or code)
            continue
        before, after, seen = "".join(codes[max(seen - 1, 0) : seen]), "".join(codes[seen + 1 : seen + 2]), seen + 1
        if code[0] == "[":
            texts.append(f"{elapsed[code[1]]:0{len(code) - 2}}")
        elif code[0] == "a":
            half = "PM" if moment.hour >= 12 else "AM"
            texts.append(half if code == "am/pm" else half[0])
        elif code[0] == "y":
            texts.append(str(moment.year)[0 if len(code) > 2 else 2 :])
        elif code[0] in "md" and len(code) > 2:
            name = calendar.month_name[moment.month] if code[0] == "m" else calendar.day_name[moment.weekday()]
            texts.append({"mmm": name[:3], "ddd": name[:3], "mmmmm": name[0]}.get(code, name))
        else:
            minute_or_month = moment.minute if "h" in before or "s" in after else moment.month
            texts.append(f"{numbers.get(code[0], minute_or_month):0{min(len(code), 2)}}")
    return "".join(texts)
