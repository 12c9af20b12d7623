"""Prefer the newer of two versions of a document, and keep the older beside it."""

import calendar
import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import regex

from citelight.language.dates import month_number
from citelight.language.terms import content_terms, squeezed, terms
from citelight.library.documents import Source
from citelight.search.hit import Hit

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
_NO_WORSE = 4
_SAME_PLACE = 0.5
"""The share of the shorter passage's words that two versions of it have in common."""


@dataclass(frozen=True)
class _Name:
    family: str
    date: tuple[int, ...]
    number: tuple[int, ...]
    is_early: bool


@functools.lru_cache(maxsize=1000)
def _parsed(title: str) -> _Name:
    title = title.casefold()
    date: tuple[int, ...] = ()
    if dated := _DATE.search(title):
        month = month_number(dated["name"]) if dated["name"] else dated["month"]
        date = tuple(int(part) for part in (dated["year"], month, month and dated["day"]) if part)
    number = tuple(map(int, numbered[1].split("."))) if (numbered := _NUMBER.search(title)) else ()
    family = squeezed(_STAGE.sub("", _NUMBER.sub("", _DATE.sub("", title))))
    return _Name(family, date, number, any(stage["early"] for stage in _STAGE.finditer(title)))


def _date(source: Source) -> tuple[int, ...]:
    """The date in the file's name, or else the day it was last changed."""
    return _parsed(source.title).date or source.stamp.day.timetuple()[:3]


def dated(source: Source) -> str:
    year, month, day = (*_date(source), 0, 0)[:3]
    return " ".join(str(part) for part in (day, calendar.month_name[month], year) if part)


def _is_older(source: Source, other: Source) -> bool:
    a, b = _parsed(source.title), _parsed(other.title)
    if not a.family or a.family != b.family or source.document == other.document:
        return False
    if a.is_early != b.is_early:
        return a.is_early
    if a.date and b.date and a.date != b.date:
        return a.date < b.date
    if a.number != b.number and ((a.number and b.number) or not (a.date or b.date)):
        return a.number < b.number
    # Files that differ only by their folder are as likely two clients' contracts as two versions.
    return source.title != other.title and _date(source) < _date(other)


def newest_first(hits: list[Hit], question: str, named: Mapping[int, float]) -> list[Hit]:
    """An older version's hit hands its place to the newer one, unless the question is about the older."""

    @functools.cache  # most searches meet no versions, and need none of these
    def words(i: int) -> set[str]:
        return set(content_terms(hits[i].passage.text, hits[i].source.language))

    # A name or a number singles a document out for certain. Other words may differ by how a version was rewritten.
    exact = " ".join(regex.findall(r"(?<!^)\b\p{Lu}\w+|\w*\d\w*", question))

    def held(asked: str, hit: Hit) -> set[str]:
        text = hit.labelled(f"{hit.source.opening}\n{hit.passage.in_context}")
        return set(content_terms(asked, hit.source.language)) & set(terms(text, hit.source.language))

    def replaces(new: int, old: int) -> bool:
        newer, older = hits[new], hits[old]
        return (
            _is_older(older.source, newer.source)
            and len(words(old) & words(new)) >= _SAME_PLACE * min(len(words(old)), len(words(new)))
            and named.get(older.source.document, 0) <= named.get(newer.source.document, 0)
            and held(exact, older) <= held(exact, newer)
            # Last month's invoice for something else is no version of this month's.
            and older.score - newer.score < (_NO_WORSE if held(question, older) <= held(question, newer) else 1)
        )

    older: dict[int, list[Hit]] = {}
    for old, hit in enumerate(hits):
        newer = [new for new in range(len(hits)) if replaces(new, old)]
        newest = [new for new in newer if not any(_is_older(hits[new].source, hits[other].source) for other in newer)]
        heir = max(newest, key=lambda new: len(words(old) & words(new)), default=old)
        older.setdefault(heir, []).extend([hit] if heir != old else [])
    return [
        replace(hits[i], older=tuple(olds), score=max(h.score for h in (hits[i], *olds))) for i, olds in older.items()
    ]
