"""Match a question's words to the columns and values of a sheet, or to the labels of a form."""

import functools
from collections.abc import Collection, Iterator
from typing import NamedTuple

import regex

from citelight.language.terms import ENGLISH_FUNCTION_WORDS, terms

Match = regex.Match[str]

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?|\d+(?:[.,]\d+)*")
_COURTESY = """please pls kindly thanks thank hi hello hey ok okay want need like wish know see let lets help give get
    got show display provide write make produce create prepare tell find look check go take put pull able possible
    quick quickly really exactly actually currently right whats im id ive youve theres dont one ones thing things"""
_COUNTS = "one two three four five six seven eight nine ten"


class Word(NamedTuple):
    text: str
    stem: str
    start: int
    end: int


@functools.lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = regex.sub(r"(?i)(?<=^(pdf|csv|cv|nda))s$", "", word)
    return " ".join(terms(regex.sub(r"['’](ve|d|m|re|ll)$", "", word), "en"))


def stems(text: str) -> tuple[str, ...]:
    """Names such as OrderDate and unit_price come apart too."""
    return tuple(map(stem, _WORD.findall(regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", text))))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(stems(text))


EMPTY = vocabulary(" ".join([*ENGLISH_FUNCTION_WORDS, _COURTESY]))
ANY_DOCUMENT = vocabulary("document doc file source text upload attachment")
USUAL_DOCUMENTS = vocabulary("invoice receipt bill contract agreement lease statement letter form order quote policy")


def number_of(word: str) -> int | None:
    """A small one, in figures or in words."""
    names = _COUNTS.split()
    return (
        int(word)
        if word.isdecimal() and len(word) < 4
        else names.index(word.lower()) + 1
        if word.lower() in names
        else None
    )


def pattern(source: str) -> "regex.Pattern[str]":
    """Of whole words, in any case."""
    return regex.compile(rf"(?<!\w)(?:{source})(?!\w)", regex.IGNORECASE)


class Words:
    def __init__(self, text: str) -> None:
        self.text = self.left = " ".join(text.split())

    def take(self, wanted: "regex.Pattern[str]") -> Match | None:
        if found := wanted.search(self.left):
            self.blank(*found.span())
        return found

    def take_all(self, wanted: "regex.Pattern[str]") -> list[Match]:
        return list(iter(lambda: self.take(wanted), None))

    def blank(self, start: int, end: int) -> None:
        self.left = self.left[:start] + " " * (end - start) + self.left[end:]

    def restore(self, start: int, end: int) -> None:
        self.left = self.left[:start] + self.text[start:end] + self.left[end:]

    def __iter__(self) -> Iterator[Word]:
        parted = regex.finditer(rf"\p{{Lu}}?\p{{Ll}}+(?=\p{{Lu}})|{_WORD.pattern}", self.left)
        return (Word(word[0], stem(word[0]), *word.span()) for word in parted)

    def rest(self, known: Collection[str] = ()) -> list[Word]:
        return [word for word in self if word.stem not in EMPTY and word.stem not in known]
