"""Notice when a question names a document, by words or a date from the name of its file or folder."""

import functools
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import regex

from citelight.domain.blocks import Span
from citelight.retrieval.sources import NAME_PART, Sources, day_key
from citelight.text.dates import days_with_spans
from citelight.text.terms import ENGLISH_FUNCTION_WORDS, squeezed, terms

_YEAR = regex.compile(r"(19|20)\d\d")
_SURE = 3.0
"""A name with a year, or two words of a name. One word alone may be there by chance."""
_FALL_OFF = 4
"""Last year's report of the right company is still the wrong document."""
_MOST_SIDES = 4
_EARLIER_YEAR = 0.5
"""A report covers the years before its own, so of several years the last counts most."""


@dataclass(frozen=True)
class Named:
    strength: Mapping[int, float]
    """How surely each document is named, up to 1."""
    rest: str
    """The question without the names. Inside the named document they tell no passage from another."""
    sides: tuple[frozenset[int], ...] = ()
    """Where several things are named, as in a comparison: the documents of each."""

    @functools.cached_property
    def best(self) -> frozenset[int]:
        top = max(self.strength.values(), default=0)
        return frozenset(document for document, strength in self.strength.items() if strength == top)


def named_in(question: str, sources: Sources) -> Named:
    places = _mentions(question, sources.by_name)
    last_year = max((part for part in NAME_PART.findall(question) if _YEAR.fullmatch(part)), default="")

    def weight(key: str) -> float:
        rarity = min(math.log((len(sources) + 1) / (len(sources.by_name[key]) + 1)) * 2, 1.0)
        if _YEAR.fullmatch(key):
            return rarity * (1 if key == last_year else _EARLIER_YEAR)
        return rarity * (2 if key.isalpha() or len(key) > 3 else 0.5)

    weights = {key: weight(key) for key in sorted(places)}
    matched: dict[int, tuple[str, ...]] = {}
    for key in weights:
        for document in sources.by_name[key]:
            matched[document] = (*matched.get(document, ()), key)
    scores = {document: sum(map(weights.__getitem__, keys)) for document, keys in matched.items()}
    best = max(scores.values(), default=0)
    if best < 0.5:
        return Named({}, question)
    proper = {key for key, spans in places.items() if any(at and question[at].isupper() for at, _ in spans)}
    sides = _sides(proper, matched)
    rest = list(question)
    chosen = {document for document, score in scores.items() if score == best}.union(*sides)
    for key in {key for document in chosen for key in matched[document]}:
        for start, end in places[key]:
            rest[start:end] = " " * (end - start)
    sureness = min(best / _SURE, 1) ** 2
    strength = {document: sureness * (score / best) ** _FALL_OFF for document, score in scores.items() if score}
    return Named(strength, " ".join(regex.sub(r"(?<=\s)['’]s\b", "", "".join(rest)).split()), sides)


def _mentions(question: str, keys: Mapping[str, object]) -> dict[str, list[Span]]:
    """Return the spans of the question that spell each key of a file's or folder's name."""
    parts = list(NAME_PART.finditer(question))
    places: dict[str, list[Span]] = {}
    for i, first in enumerate(parts):
        # File names run words together: "Best Buy" is BESTBUY, and "10-K" is 10K.
        for last in parts[i : i + 3]:
            phrase = question[first.start() : last.end()]
            spellings = {*terms(squeezed(phrase), "en")[-1:], squeezed(phrase)} & keys.keys()
            # A question's first word has its capital anyway.
            for key in spellings or (_starting_with(phrase, keys) if i or phrase.isupper() else ()):
                places.setdefault(key, []).append((first.start(), last.end()))
    for span, meanings in days_with_spans(question):
        for key in {day_key(*day) for day in meanings} & keys.keys():
            places.setdefault(key, []).append(span)
    return places


def _sides(proper: set[str], matched: Mapping[int, tuple[str, ...]]) -> tuple[frozenset[int], ...]:
    """Group the documents by the proper names that name them, but not those that only share a part of a name."""
    groups: dict[frozenset[str], set[int]] = {}
    for document, keys in sorted(matched.items()):
        if proper.intersection(keys):
            groups.setdefault(frozenset(keys), set()).add(document)
    fullest = [keys for keys in groups if not any(keys < other for other in groups)]
    if not 1 < len({keys & proper for keys in fullest}) == len(fullest) <= _MOST_SIDES:
        return ()
    return tuple(frozenset(groups[keys]) for keys in fullest)


def _starting_with(phrase: str, keys: Collection[str]) -> list[str]:
    """Return the keys of which the phrase is a capitalised short form, as MGM is of MGMRESORTS."""
    if len(phrase) < 3 or not phrase.isalpha() or not phrase[0].isupper():
        return []
    short = phrase.casefold()
    return (
        [] if short in ENGLISH_FUNCTION_WORDS else [k for k in keys if k.startswith(short) and len(k) > len(short) + 1]
    )
