"""Notice a name or figure that stands exactly where its source has another.

Such a word may well occur elsewhere in the source, so asking whether it occurs is not enough.
"""

from dataclasses import dataclass

import regex

from citelight.language.figures import TABLE_SCALES, Figure, figures
from citelight.language.terms import ENGLISH_FUNCTION_WORDS, terms

_WORD = regex.compile(r"\d+(?:[.,]\d+)*|\p{L}[\p{L}\p{M}]*")
_FOLLOWING = regex.compile(r"^[ -]?\p{L}+")
_ASIDE = regex.compile(r"\([^()]*\)|['’]s\b")
_REACH = 3
_LEAD = 2
_LEAD_OVER_ITS_OWN_PLACE = 2.6


@dataclass(frozen=True)
class _Word:
    text: str
    key: str
    kind: str
    """"name", "year", "figure", or empty."""
    figure: Figure | None = None

    def is_same(self, source: "_Word") -> bool:
        if self.figure and source.figure and self.figure.states(source.figure, TABLE_SCALES):
            return True
        return self.key == source.key


def _words(text: str, language: str) -> list[_Word]:
    found = [_Word("", "^", "")]
    for match in _WORD.finditer(text):
        word = match[0]
        # A number is read with what follows it, which may be its scale or its unit.
        stated = figures(word, language) and figures(word + "".join(_FOLLOWING.findall(text[match.end() :])), language)
        key, kind, figure = "".join(terms(word, language)[:1]), "", None
        if stated and (word[0].isdigit() or 0 < stated[0].value < 100):
            figure = stated[0]
            key, kind = f"{figure.digits.normalize():f}", "year" if figure.is_year else "figure"
        elif word[0].isupper() and len(word) > 1 and word.lower() not in ENGLISH_FUNCTION_WORDS:
            kind = "name"
        found.append(_Word(word, key, kind, figure))
    return [*found, _Word("", "$", "")]


def swapped(claim: str, sources: list[str], language: str) -> list[str]:
    """The words of the claim that have taken another's place."""
    # A time of day has too many spellings to be compared by its place.
    ours = _words(regex.sub(r"(?i)['’]s\b|\b[\d:.]+ ?[ap]\.?m\b", "", claim), language)
    # A sentence may leave out what its source has in brackets.
    versions = {version for text in sources for version in (regex.sub(r"['’]s\b", "", text), _ASIDE.sub("", text))}
    theirs = [_words(version, language) for version in sorted(versions)]
    found = []
    for i, word in enumerate(ours):
        places = [(source, j) for source in theirs for j, other in enumerate(source) if other.kind] if word.kind else []
        if word.kind == "name" and (i == 1 or language == "de"):
            # Any noun may have a capital here, so another for the same thing is fine where no name is expected.
            places = [(s, j) for s, j in places if word.is_same(s[j]) or not _is_noun(s, j, language)]
        own = [_fit(ours, i, source, j) for source, j in places if word.is_same(source[j])]
        needed = max(own) + _LEAD_OVER_ITS_OWN_PLACE if own else _LEAD
        for source, j in places:
            is_rival = source[j].kind == word.kind and not word.is_same(source[j])
            if is_rival and _fit(ours, i, source, j) >= needed and not _is_shortening(ours, i, source, j):
                found.append(word.text)
                break
    return found


def _is_noun(words: list[_Word], i: int, language: str) -> bool:
    if language == "de":
        return words[i - 1].text.lower() not in ("herr", "herrn", "frau", "von", "durch", "in")
    return i == 1 and (language != "en" or words[i].text.endswith("s"))


def _fit(ours: list[_Word], i: int, theirs: list[_Word], j: int) -> float:
    """How many neighbouring words agree. "The" and "was" stand beside anything, and count half."""
    count = 0.0
    for step in (-1, 1):
        for distance in range(step, step * (_REACH + 1), step):
            a, b = i + distance, j + distance
            if not (0 <= a < len(ours) and 0 <= b < len(theirs) and ours[a].key == theirs[b].key):
                break
            count += 0.5 if ours[a].text.lower() in ENGLISH_FUNCTION_WORDS or not ours[a].text else 1
    return count


def _is_shortening(ours: list[_Word], i: int, theirs: list[_Word], j: int) -> bool:
    """ "Kublai" for "Kublai Khan", "March 3" for "3 March", a list with an item left out, or initials spelt out."""
    if (
        theirs[j].text.isupper()
        and ours[i].text[0] in theirs[j].text
        and "name" in (ours[i - 1].kind, ours[i + 1].kind)
    ):
        return True
    beside = [theirs[k].key for k in (j - 2, j - 1, j + 1, j + 2) if 0 <= k < len(theirs)]
    once_more = sum(word.key == ours[i].key for word in ours) > sum(word.key == ours[i].key for word in theirs)
    return ours[i].key in beside and not once_more
