"""Notice when a question names a document, by words or a year from its file name."""

import functools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import regex

from citelight.language.terms import ENGLISH_FUNCTION_WORDS, squeezed, terms
from citelight.library.documents import Source

_PART = regex.compile(r"(?V1)\p{Lu}?[\p{L}--\p{Lu}]+|\p{Lu}+(?!\p{Ll})|\d+")
_YEAR = regex.compile(r"(19|20)\d\d")
_EARLIER_YEAR = 0.5
"""A report covers the years before its own, so of several years the last counts most."""


@dataclass(frozen=True)
class Named:
    strength: Mapping[int, float]
    """By document, up to 1 for those named best."""
    rest: str
    """The question without the names. Inside the named document they tell no passage from another."""


def named_in(question: str, sources: Mapping[int, Source]) -> Named:
    parts = list(_PART.finditer(question))
    last_year = max((part[0] for part in parts if _YEAR.fullmatch(part[0])), default="")
    names = {document: _name_keys(source.title) for document, source in sources.items()}
    counts = Counter(key for keys in names.values() for key in keys)
    places: dict[str, list[tuple[int, int]]] = {}
    for i, first in enumerate(parts):
        # File names run words together: "Best Buy" is BESTBUY, and "10-K" is 10K.
        for last in parts[i : i + 3]:
            phrase = question[first.start() : last.end()]
            for key in {squeezed(phrase), *(terms(phrase, "en") if last is first else ())}:
                matches = [key] if key in counts else _starting_with(phrase, counts)
                for match in matches:
                    places.setdefault(match, []).append((first.start(), last.end()))

    def weight(key: str) -> float:
        rarity = math.log((len(sources) + 1) / (counts[key] + 1))
        if _YEAR.fullmatch(key):
            return min(rarity, 1.0) * (1 if key == last_year else _EARLIER_YEAR)
        return min(rarity, 1.0) * (2 if key.isalpha() else 0.5 if len(key) < 4 else 2)

    scores = {document: sum(map(weight, keys & places.keys())) for document, keys in names.items()}
    best = max(scores.values(), default=0)
    if best < 0.5:
        return Named({}, question)
    rest = list(question)
    for document in (document for document, score in scores.items() if score == best):
        for start, end in (place for key in names[document] & places.keys() for place in places[key]):
            rest[start:end] = " " * (end - start)
    strength = {document: score / max(best, 2) for document, score in scores.items() if score}
    return Named(strength, " ".join("".join(rest).split()))


def _starting_with(phrase: str, keys: Mapping[str, int]) -> list[str]:
    """A capitalised short form, such as MGM for MGMRESORTS."""
    if len(phrase) < 3 or not phrase.isalpha() or not phrase[0].isupper():
        return []
    short = phrase.casefold()
    return [] if short in ENGLISH_FUNCTION_WORDS else [k for k in keys if k.startswith(short) and len(k) > len(short) + 1]


@functools.lru_cache(maxsize=50_000)
def _name_keys(title: str) -> frozenset[str]:
    parts = [part.casefold() for part in _PART.findall(title)]
    words = [part for part in parts if len(part) > 2 and part not in ENGLISH_FUNCTION_WORDS]
    codes = regex.findall(r"(?<![a-z])[a-z]\d(?!\d)|(?<!\d)\d{1,2}[a-z](?![a-z\d])", title.casefold())  # Q2, 10K
    return frozenset([*(term for word in words for term in terms(word, "en")[:1]), *codes])
