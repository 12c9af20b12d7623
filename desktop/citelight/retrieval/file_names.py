"""Read the date and the version in a file's name."""

import calendar
import functools
from dataclasses import dataclass

import regex

from citelight.text.dates import month_number
from citelight.text.terms import squeezed

_MONTH = (
    r"(?<![a-z])(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATE = regex.compile(
    rf"(?<!\d)(?:{_YEAR}[ .-]?(?P<month>0[1-9]|1[0-2])(?:[ .-]?(?P<day>[0-3]\d))?"
    rf"|(?:(?P<day>[0-3]?\d)[ .-]?)?{_MONTH}[ .,-]*{_YEAR}"
    rf"|(?P<day>[0-3]?\d)\.(?P<month>0?[1-9]|1[0-2])\.{_YEAR}|(?:\d\d?[.-]){{0,2}}{_YEAR})(?!\d)"
)
_NUMBER = regex.compile(r"(?<![a-z])(?:v|ver|version|rev|revision)[ .-]?(\d+(?:\.\d+)*)")
_STAGE = regex.compile(
    r"\b(?:(?P<early>old|draft|previous|superseded|archived?)|final|new|updated|revised|current|copy)\b|\(\d\)"
)


@dataclass(frozen=True)
class FileName:
    family: str
    date: tuple[int, ...]
    """Its year, month and day, as far as they are given."""
    number: tuple[int, ...]
    is_early: bool


@functools.lru_cache(maxsize=50_000)
def parsed(title: str) -> FileName:
    title = title.casefold()
    date: tuple[int, ...] = ()
    if dated := _DATE.search(title):
        month = month_number(dated["name"]) if dated["name"] else dated["month"]
        date = tuple(int(part) for part in (dated["year"], month, month and dated["day"]) if part)
    number = tuple(map(int, numbered[1].split("."))) if (numbered := _NUMBER.search(title)) else ()
    family = squeezed(_STAGE.sub("", _NUMBER.sub("", _DATE.sub("", title))))
    return FileName(family, date, number, any(stage["early"] for stage in _STAGE.finditer(title)))


def date_in_words(date: tuple[int, ...]) -> str:
    year, month, day = (*date, 0, 0, 0)[:3]
    return " ".join(str(part) for part in (day, calendar.month_name[month], year) if part)
