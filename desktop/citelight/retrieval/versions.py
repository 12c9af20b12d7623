"""Prefer the newer of two versions of a document, and keep the older beside it."""

import email.utils
import functools
from collections.abc import Iterable, Mapping
from dataclasses import replace

import regex

from citelight.domain.documents import Source
from citelight.readers.file_types import reader_of
from citelight.retrieval.file_names import parsed
from citelight.retrieval.hit import Hit
from citelight.text.dates import date_in_words, shown_date
from citelight.text.terms import content_terms, terms

_REPLY_PREFIX = regex.compile(r"^(?:\p{L}{1,4} ?[:：] ?)+")
_NO_WORSE = 4
_SAME_PLACE = 0.5
"""The share of the shorter passage's words that two versions of it have in common."""


def is_mail(source: Source) -> bool:
    return reader_of(source.name).startswith("mail.")


def date_of(source: Source) -> tuple[int, ...]:
    """Return when a mail was sent, or else the date in the file's name."""
    if is_mail(source):
        for line in source.opening.splitlines():
            name, _, value = line.partition(": ")
            if name == "Date" and (sent := email.utils.parsedate(value.partition(", ")[2].replace(",", ""))):
                return sent[:5]
    return parsed(source.title).date


def last_reply(mail: Source, sources: Iterable[Source]) -> Source | None:
    """Return the latest mail whose subject is this one's after a prefix such as "Re:"."""
    if not is_mail(mail):
        return None
    subject = _REPLY_PREFIX.sub("", mail.opening.partition("\n")[0])
    firsts = ((source, source.opening.partition("\n")[0]) for source in sources if subject in source.opening)
    replies = [source for source, first in firsts if subject == _REPLY_PREFIX.sub("", first) != first]
    latest = max(filter(is_mail, replies), key=date_of, default=None)
    return latest if latest and date_of(latest) > date_of(mail) else None


def _date(source: Source) -> tuple[int, ...]:
    """Return the document's own date, or else the day on which it was last changed."""
    return date_of(source) or source.stamp.day.timetuple()[:3]


def dated(source: Source) -> str:
    """Return the document's date as it is shown to the user."""
    return shown_date(_date(source))


def is_older(source: Source, other: Source) -> bool:
    a, b = parsed(source.title), parsed(other.title)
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
    """Give the place of each older version's hit to the newer one, unless the question is about the older."""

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
            is_older(older.source, newer.source)
            and len(words(old) & words(new)) >= _SAME_PLACE * min(len(words(old)), len(words(new)))
            and named.get(older.source.document, 0) <= named.get(newer.source.document, 0)
            and held(exact, older) <= held(exact, newer)
            # Last month's invoice for something else is no version of this month's.
            and older.score - newer.score < (_NO_WORSE if held(question, older) <= held(question, newer) else 1)
        )

    older: dict[int, list[Hit]] = {}
    for old, hit in enumerate(hits):
        newer = [new for new in range(len(hits)) if replaces(new, old)]
        newest = [new for new in newer if not any(is_older(hits[new].source, hits[other].source) for other in newer)]
        heir = max(newest, key=lambda new: len(words(old) & words(new)), default=old)
        older.setdefault(heir, []).extend([hit] if heir != old else [])
    return [
        replace(hits[i], older=tuple(olds), score=max(h.score for h in (hits[i], *olds))) for i, olds in older.items()
    ]


def label_of(source: Source) -> str:
    """Return the line that tells a model which file a text is from, and of which date."""
    path = " ".join("/".join([*source.folders, source.name]).split())
    date = date_of(source)
    has_month = len(date) > 1
    return f"File: {path} (dated {date_in_words(date)})" if has_month else f"File: {path}"
