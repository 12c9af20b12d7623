"""Read the date and the version in a file's name."""

import functools
from dataclasses import dataclass

import regex

from citelight.text.dates import english_month_names, month_number
from citelight.text.terms import squeezed

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NUMBER = regex.compile(r"(?<![a-z])(?:v|ver|version|rev|revision)[ .-]?(\d+(?:\.\d+)*)")
_STAGE = regex.compile(
    r"\b(?:(?P<early>old|draft|previous|superseded|archived?)|final|new|updated|revised|current|copy)\b|\(\d\)"
)


@dataclass(frozen=True)
class FileName:
    family: str
    """The name without its date and version, which all versions of a document share."""
    date: tuple[int, ...]
    """Its year, month and day, as far as they are given."""
    number: tuple[int, ...]
    is_early: bool


@functools.cache
def _date_pattern() -> regex.Pattern[str]:
    """Return the pattern of a date. Its months are English only, since "Mars 2020" and "Mayo 2023" may be no dates."""
    month = rf"(?<![a-z])(?P<name>{'|'.join(english_month_names())})"
    return regex.compile(
        rf"(?<!\d)(?:{_YEAR}[ .-]?(?P<month>0[1-9]|1[0-2])(?:[ .-]?(?P<day>[0-3]\d))?"
        rf"|(?:(?P<day>[0-3]?\d)[ .-]?)?{month}[ .,-]*{_YEAR}"
        rf"|(?P<day>[0-3]?\d)\.(?P<month>0?[1-9]|1[0-2])\.{_YEAR}|(?:\d\d?[.-]){{0,2}}{_YEAR})(?!\d)"
    )


@functools.lru_cache(maxsize=50_000)
def parsed(title: str) -> FileName:
    title = title.casefold()
    date: tuple[int, ...] = ()
    if dated := _date_pattern().search(title):
        month = month_number(dated["name"]) if dated["name"] else dated["month"]
        date = tuple(int(part) for part in (dated["year"], month, month and dated["day"]) if part)
    numbered = _NUMBER.search(title)
    number = tuple(map(int, numbered[1].split("."))) if numbered else ()
    family = squeezed(_STAGE.sub("", _NUMBER.sub("", _date_pattern().sub("", title))))
    return FileName(family, date, number, any(stage["early"] for stage in _STAGE.finditer(title)))
