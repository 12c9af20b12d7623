"""Find the days of the year that a text names, and write dates in words. Babel supplies the names."""

import functools
from contextlib import suppress
from datetime import date

import regex
from babel.dates import format_date, format_skeleton, get_day_names, get_month_names

from citelight.domain.blocks import Span
from citelight.system.translation import tr

MonthAndDay = tuple[int, int]

_ENGLISH = ("en", "en_GB")
_IN_FULL = (*_ENGLISH, "de", "es", "fr", "it", "nl", "pt")
"""The locales whose month names are read."""
_ABBREVIATED = (*_ENGLISH, "de")
"""The other locales shorten some months to everyday English words, such as "ago", "set" and "out"."""
_OTHER_SPELLINGS = {"oktubre": 10, "oktobre": 10}
_DAY = r"(?<![\d.,])(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)"
_IN_FIGURES = regex.compile(
    r"\b\d{4}-(?P<month>\d\d)-(?P<day>\d\d)\b|\b(?P<day>\d\d?)(?P<mark>[./])(?P<month>\d\d?)[./]\d{2,4}\b"
)


def _names_in(in_full: tuple[str, ...], abbreviated: tuple[str, ...]) -> dict[str, int]:
    calendars = [get_month_names("wide", locale=locale) for locale in in_full]
    calendars += [get_month_names("abbreviated", locale=locale) for locale in abbreviated]
    return {name.casefold().rstrip("."): number for months in calendars for number, name in months.items()}


@functools.cache
def _months() -> dict[str, int]:
    """Return the number of each month by its names. They are loaded at first use, to keep start-up quick."""
    return _names_in(_IN_FULL, _ABBREVIATED) | _OTHER_SPELLINGS


@functools.cache
def _in_words() -> regex.Pattern[str]:
    month = rf"(?P<month>{'|'.join(_months())})\b"
    return regex.compile(rf"(?i){_DAY}\.? (?:(?:day )?of |de )?{month}|\b{month}\.? {_DAY}")


def english_month_names() -> list[str]:
    """Return the English names of the months, in full and abbreviated, in lower case."""
    return list(_names_in(_ENGLISH, _ENGLISH))


def month_number(word: str) -> int | None:
    return _months().get(word.casefold())


def days_in(text: str) -> list[set[MonthAndDay]]:
    """Return the days that each date in the text can mean: two for 01/03/2024, and otherwise one."""
    return [meanings for _, meanings in days_with_spans(text)]


def days_with_spans(text: str) -> list[tuple[Span, set[MonthAndDay]]]:
    days = [(m.span(), {(month_number(m["month"]) or 0, int(m["day"]))}) for m in _in_words().finditer(text)]
    for match in _IN_FIGURES.finditer(text):
        month, day = int(match["month"]), int(match["day"])
        days.append((match.span(), {(month, day), (day, month)} if match["mark"] == "/" else {(month, day)}))
    return days


def without_days(text: str) -> str:
    """Remove the day and the month of each date, and leave its year."""
    return _IN_FIGURES.sub(lambda match: " ".join(regex.findall(r"\d{4}", match[0])), _in_words().sub(" ", text))


def date_in_words(parts: tuple[int, ...]) -> str:
    """Write a year, month and day, as far as they are given, in English. This is the form that a model reads."""
    year, month, day = (*parts, 0, 0, 0)[:3]
    name = get_month_names("wide", locale="en")[month] if month else ""
    return " ".join(str(part) for part in (day, name, year) if part)


def shown_date(parts: tuple[int, ...]) -> str:
    """Write a year, month and day, as far as they are given, in the app's language."""
    year, month, day = (*parts, 0, 0, 0)[:3]
    with suppress(ValueError):  # a year may stand alone, and a file's name may give a day that its month lacks
        if day:
            return format_date(date(year, month, day), "long", _shown_locale())
        return format_skeleton("yMMMM", date(year, month, 1), locale=_shown_locale())
    return date_in_words(parts)


def shown_month(number: int) -> str:
    return str(get_month_names("wide", "stand-alone", _shown_locale())[number])


def shown_weekday(number: int) -> str:
    """Return the name of a weekday in the app's language. Monday is 1."""
    return str(get_day_names("wide", "stand-alone", _shown_locale())[number - 1])


def _shown_locale() -> str:
    """Return the locale that the translation names, so that a date is in the language of the words around it."""
    # Translators: this is the code of the locale in which dates are written, such as de_DE.
    return tr("en_GB")
