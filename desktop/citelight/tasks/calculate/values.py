"""Read a column's cells as numbers or days. Those given as text follow the conventions of their whole column."""

import functools
from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

import regex

from citelight.domain.blocks import Value
from citelight.text.dates import month_number

Cells = Sequence[tuple[str, Value]]

_SIGNS = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|CZK"
_QUANTITY = regex.compile(
    rf"(?P<open>\()?(?P<sign>[-−+])? ?(?P<before>(?:{_SIGNS}) ?)?(?P<open>\()?(?P<sign>[-−+])?"
    r"(?P<digits>\d(?:[\d.,'’]| (?=\d{3}))*|[.,]\d+)(?P<power>[eE][-+]?\d\d?)?\)?"
    rf"(?P<after> ?(?:{_SIGNS}|%|kg|km|g|h|m|l|kr|zł|kWh))?\)?(?P<sign>-)?"
)
_GROUPED = {
    mark: regex.compile(
        rf"\d*({regex.escape(mark)}\d*)?|[1-9]\d{{0,2}}({regex.escape(other)}\d\d\d?)*{regex.escape(other)}\d{{3}}({regex.escape(mark)}\d*)?"
    )
    for mark, other in (".,", ",.")
}
_DAY = regex.compile(
    r"(?:\p{L}+,? (?=.*\p{L}{3}))?(\d{1,4}|\p{L}{3,10})(?:st|nd|rd|th)?[-./ ]+(\d\d?|\p{L}{3,10})(?:st|nd|rd"
    r"|th)?[-./, ]+(\d{1,4})(?:[ T,]+\d\d?:.*)?"
)


class Quantities:
    def __init__(self, cells: Cells) -> None:
        parts = {text: _QUANTITY.fullmatch(text) for text in {text for text, _ in cells}}
        digits = {text: regex.sub(r"['’ ]", "", found["digits"]) for text, found in parts.items() if found}
        typed = {digits[text] for text, value in cells if value is None and text in digits}
        fits = {mark: sum(bool(shape.fullmatch(one)) for one in typed) for mark, shape in _GROUPED.items()}
        self._mark = "," if fits[","] > fits["."] else "."
        self.doubtful = min((one for one in typed if not one.isdecimal()), default="") if fits[","] == fits["."] else ""
        """A figure that would be another number with a decimal comma, if nothing in the column tells."""

        @functools.cache
        def number(text: str, value: Value) -> Decimal | None:
            if isinstance(value, float | int):
                return Decimal(f"{value:.15g}") * (100 if text.endswith("%") else 1)
            if value or not (found := parts[text]) or not _GROUPED[self._mark].fullmatch(digits[text]):
                return None
            plain = digits[text].replace("," if self._mark == "." else ".", "").replace(",", ".")
            return Decimal(plain + (found["power"] or "")) * (-1 if found["open"] or found["sign"] in ("-", "−") else 1)

        units = {
            text: (found["before"] or "", found["after"] or "") if found else ("", "") for text, found in parts.items()
        }
        usual = next((unit for unit, _ in Counter(units.values()).most_common() if any(unit)), ("", ""))
        spelt = {"".join(unit).strip(): unit for unit in units.values()} | {"": usual}
        self.numbers = [number(*cell) for cell in cells]
        self.units = [spelt["".join(units[text]).strip()] for text, _ in cells]
        """What stands before and after each figure. A bare figure has the column's usual unit."""
        self._texts = [text for text, _ in cells]
        self._places = min(max((len(one.partition(self._mark)[2]) for one in digits.values()), default=0), 6)

    @property
    def has_currency(self) -> bool:
        return any(is_currency("".join(unit).strip()) for unit in self.units[:1])

    @property
    def is_money(self) -> bool:
        return self.has_currency or (self._places == 2 and not any(self.units[0]))

    def written(self, number: Decimal, row: int) -> str:
        """Return the text of a cell with this number, best of all the one in this row, or else nothing."""
        if self.numbers[row] == number:
            return self._texts[row]
        return self._texts[self.numbers.index(number)] if number in self.numbers else ""

    def shown(self, number: Decimal | int, like: int, *, is_rounded: bool = False) -> str:
        """Write a number as the column does, with the unit of the cell in row `like`. A sum keeps all its decimals."""
        value = Decimal(number).quantize(Decimal(1).scaleb(-(max(self._places, 4) if is_rounded else 9)), ROUND_HALF_UP)
        places = max(self._places, -int(value.normalize().as_tuple().exponent), 0)
        before, after = self.units[like]
        places = min(places, 2) if is_rounded and abs(value) >= 1 else places
        digits = f"{abs(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}"
        digits = digits.translate(str.maketrans(".,", ",.")) if self._mark == "," else digits
        return f"{'-' if value < 0 else ''}{before}{digits}{after}"


def is_currency(text: str) -> bool:
    return bool(regex.fullmatch(_SIGNS, text.upper()))


class Days:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._typed = {
            text: found.groups() for text, value in set(cells) if value is None and (found := _DAY.fullmatch(text))
        }
        figures = [
            (text, a, b) for text, (a, b, _) in self._typed.items() if a.isdecimal() and b.isdecimal() and len(a) < 3
        ]
        self._is_month_first = any(int(b) > 12 for _, _, b in figures)
        is_settled = self._is_month_first or any(int(a) > 12 or "." in text for text, a, _ in figures)
        self.doubtful = "" if is_settled else min((text for text, a, b in figures if int(a) != int(b)), default="")
        """A date that could have its day or its month first, if nothing in the column tells."""

    @functools.cached_property
    def in_order(self) -> list[date]:
        """The days that could be read, from the earliest to the latest."""
        return sorted(filter(None, self.read()))

    def read(self, *, is_month_first: bool = False) -> list[date | None]:
        typed = {
            text: day_of(*parts, is_month_first=is_month_first or self._is_month_first)
            for text, parts in self._typed.items()
        }
        return [
            date.fromisoformat(value[:10]) if isinstance(value, str) else typed.get(text) for text, value in self._cells
        ]


def day_of(first: str, second: str, third: str, *, is_month_first: bool = False) -> date | None:
    if first.isdecimal() and len(first) == 4:
        year, month, day = first, second, third
    else:
        month, day = (first, second) if first.isalpha() or (is_month_first and second.isdecimal()) else (second, first)
        year = third
    try:
        century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
        return date(int(year) + century, int(month) if month.isdecimal() else month_number(month) or 0, int(day))
    except ValueError:
        return None
