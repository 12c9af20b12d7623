"""Work out every difference between two versions of a text, over their aligned sentences."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from citelight.domain.blocks import Span

_NUMBERING = regex.compile(r"^(?:\d{1,3}(?:\.\d{1,3})*[.)] |\d{1,3}(?:\.\d{1,3})+ (?=\p{Lu})|\(\w{1,4}\) )")
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|\p{Sc}?\d+(?:[.,:/]\d+)*%?|\w+(?:['’]\w+)?|[\p{Sm}\p{Sc}%]|-(?=\d)"
)
_SAME_SENTENCE, _SAME_PLACE = 0.5, 0.25
"""The share of their words that two versions of a sentence have in common: anywhere, and in the same place."""
_NEAR = 200
"""Changed sentences on either side, among which a sentence's other version is looked for."""
_VERSIONS = 0.3
_WORDS_OF_A_TITLE = 3
NO_WORDS: Span = (0, 0)
"""The other side of an edit that only puts words in, or only takes them out."""


@dataclass(frozen=True)
class Change:
    """A sentence that differs, by its place in each version.

    A sentence that was added has no old place, and one that was removed no new one.
    """

    old: int | None
    new: int | None
    edits: tuple[tuple[Span, Span], ...] = ()
    """The words that differ, in the old sentence and in the new. Either may be empty."""


def _words(text: str) -> list["regex.Match[str]"]:
    """Return the words of a sentence.

    A clause's number is no part of what it says. Nor are its spacing, its punctuation and its letter case.
    """
    numbering = _NUMBERING.match(text)
    return list(_WORD.finditer(text, pos=numbering.end() if numbering else 0))


def _key(text: str) -> tuple[str, ...]:
    return tuple(word[0].casefold().replace("’", "'") for word in _words(text))


def is_numbered_title(text: str) -> bool:
    """Return whether the text is a title such as "8. Non-compete.", which stands before a clause's own words."""
    return bool(_NUMBERING.match(text)) and len(_words(text)) <= _WORDS_OF_A_TITLE


def are_versions(old: Sequence[str], new: Sequence[str]) -> bool:
    """Return whether much of the shorter text's wording is in the other."""
    ours, theirs = ({key[i : i + 3] for key in map(_key, texts) for i in range(len(key))} for texts in (old, new))
    return len(ours & theirs) > _VERSIONS * min(len(ours), len(theirs))


def changes(old: Sequence[str], new: Sequence[str]) -> list[Change]:
    """Return the changes in the order of the new version. A sentence that only moved is no change."""
    ours, theirs = list(map(_key, old)), list(map(_key, new))
    removed: dict[int, int] = {}  # each with the place in the new version at which its run of differences ends
    added: dict[int, int] = {}
    for _, a, a_end, b, b_end in difflib.SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        # A page that ends elsewhere cuts the same words into other sentences.
        if [word for key in ours[a:a_end] for word in key] != [word for key in theirs[b:b_end] for word in key]:
            removed |= {i: b_end for i in range(a, a_end) if ours[i]}
            added |= {j: b_end for j in range(b, b_end) if theirs[j]}
    found = []
    for i, j in _pairs(ours, theirs, dict(removed), dict(added)):
        del removed[i], added[j]
        if ours[i] != theirs[j]:
            found.append(Change(i, j, tuple(_edits(old[i], new[j]))))
    found += [*(Change(i, None) for i in removed), *(Change(None, j) for j in added)]
    return sorted(found, key=lambda c: (removed[c.old or 0], 0) if c.new is None else (c.new, 1))


def _pairs(
    ours: Sequence[tuple[str, ...]], theirs: Sequence[tuple[str, ...]], removed: dict[int, int], added: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """Pair the sentences that are most alike first."""
    places, words = list(added), {j: set(theirs[j]) for j in added}
    candidates = []
    for number, (i, run) in enumerate(removed.items()):
        middle, own = number * len(places) // len(removed), set(ours[i])
        for j in places[max(middle - _NEAR, 0) : middle + _NEAR]:
            share = 2 * len(own & words[j]) / (len(own) + len(words[j]))
            if share >= (_SAME_PLACE if added[j] == run else _SAME_SENTENCE):
                candidates.append((ours[i] != theirs[j], -share, abs(j - run), i, j))
    for *_, i, j in sorted(candidates):
        if i in removed and j in added:
            del removed[i], added[j]
            yield i, j


def _edits(old: str, new: str) -> Iterator[tuple[Span, Span]]:
    def span(words: Sequence["regex.Match[str]"]) -> Span:
        return (words[0].start(), words[-1].end()) if words else NO_WORDS

    ours, theirs = _words(old), _words(new)
    for kind, a, a_end, b, b_end in difflib.SequenceMatcher(None, _key(old), _key(new), autojunk=False).get_opcodes():
        if kind != "equal":
            yield span(ours[a:a_end]), span(theirs[b:b_end])
