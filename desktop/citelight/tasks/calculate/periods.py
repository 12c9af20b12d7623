"""The days, months, quarters and years that a question names."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta

import regex

from citelight.language.dates import MONTH_NAMES, month_number
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.calculate.naming import Unclear
from citelight.tasks.calculate.values import day_of
from citelight.tasks.words import Match, Words, pattern

Span = tuple[date, date]

YEAR = r"(?:19|20)\d\d"
_MONTH, _TH = f"(?:{MONTH_NAMES})", r"(?:st|nd|rd|th)?"
_QUARTERS = ("first", "second", "third", "fourth")
PERIOD = pattern(
    rf"(?P<a>{YEAR})-(?P<b>\d\d)-(?P<c>\d\d)|(?P<a>\d\d?)(?P<mark>[./])(?P<b>\d\d?)[./](?P<c>{YEAR})"
    rf"|(?P<a>\d\d?){_TH} (?:of )?(?P<b>{_MONTH}),? (?P<c>{YEAR})|(?P<a>{_MONTH}) (?P<b>\d\d?){_TH},? (?P<c>{YEAR})"
    rf"|(?:q(?P<quarter>[1-4])|(?P<quarter>{'|'.join(_QUARTERS)}) quarter|(?P<half>first|second) half"
    rf"|(?!may (?:I|we|you|be)\b)(?P<month>{_MONTH}))(?:,? (?:of |in )?(?P<year>{YEAR}))?"
    rf"|(?P<year>{YEAR})(?:-(?P<month>\d\d))?(?![-.,]\d)|(?P<near>this|last) (?P<unit>year|month)"
)
_SIDE = regex.compile(
    r"(?i)\b(?P<side>on or before|on or after|before|prior to|after|since|until|till|through|up to|from|between)"
    r"( the)? $"
)


def take_periods(words: Words, grid: Grid) -> list[Match]:
    return words.take_all(PERIOD) if grid.dated else []


def spans_of(found: Sequence[Match], words: Words, known_years: Sequence[int]) -> list[list[Span]]:
    """A day must lie in some span of each list. A month without a year is that month of any."""
    stated = next((match["year"] for match in reversed(found) if match["year"]), None)
    years = [int(stated)] if stated else known_years
    sides = [_take_side(words, match.start()) for match in found]
    spans = [[_span(match, year) for year in years] for match in found]
    if len(found) == 2 and sides[0] in ("from", "between"):
        spans, sides = [[(first[0], last[1]) for first, last in zip(*spans, strict=True)]], [""]
    within = sorted({span for side, own in zip(sides, spans, strict=True) if side in ("", "from") for span in own})
    beyond = [[_beyond(side, own[-1])] for side, own in zip(sides, spans, strict=True) if side not in ("", "from")]
    return [group for group in (within, *beyond) if group]


def _take_side(words: Words, start: int) -> str:
    if side := _SIDE.search(words.left[:start]):
        words.blank(*side.span())
    return side["side"].lower() if side else ""


def _span(match: Match, year: int) -> Span:
    if match["a"]:
        readings = {
            day_of(match["a"], match["b"], match["c"], is_month_first=first) for first in (False, match["mark"] == "/")
        }
        if len(days := list(filter(None, readings))) != 1:
            raise Unclear(f"I cannot tell which day {match[0]} is. Write it with the month's name.")
        return days[0], days[0]
    year, first, last = int(match["year"] or year), 1, 12
    if match["near"]:
        back, today = match["near"].lower() == "last", date.today()
        if match["unit"].lower() == "year":
            year = today.year - back
        else:
            today = today.replace(day=1) - timedelta(back)
            year, first, last = today.year, today.month, today.month
    elif quarter := (match["quarter"] or "").lower():
        last = 3 * (int(quarter) if quarter.isdecimal() else _QUARTERS.index(quarter) + 1)
        first = last - 2
    elif half := match["half"]:
        first, last = (1, 6) if half.lower() == "first" else (7, 12)
    elif month := match["month"]:
        first = last = min(max(int(month), 1), 12) if month.isdecimal() else month_number(month) or 1
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])


def _beyond(side: str, span: Span) -> Span:
    first, last = span
    if side in ("after", "since", "on or after"):
        return last + timedelta(1) if side == "after" else first, date.max
    return date.min, first - timedelta(1) if side in ("before", "prior to") else last


def said(span: Span) -> str:
    first, last = span
    if first == date.min or last == date.max:
        return f"on or before {last}" if first == date.min else f"on or after {first}"
    return str(first) if first == last else f"from {first} to {last}"
