"""Weigh each word of a question by its inverse document frequency."""

import functools
import math
from collections.abc import Iterable

from citelight.storage.library import Library
from citelight.storage.passages import Passages
from citelight.text.terms import content_terms, terms


class TermWeights:
    """A rare word counts for more than a common one."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self.total = passages.count()
        self._known: dict[str, int] = {}

    def frequency(self, term: str) -> int:
        if term not in self._known:
            self._known[term] = self._passages.frequency(term)
        return self._known[term]

    def of(self, found: Iterable[str]) -> float:
        return sum(math.log((self.total + 2) / (self.frequency(term) + 1)) for term in found)

    def coverage(self, question: str, text: str, language: str) -> float:
        """Return the share of the question, by weight, that the text holds."""
        asked = set(content_terms(question, language))
        return self.of(asked.intersection(terms(text, language))) / (self.of(asked) or 1)


def weights_in(library: Library) -> TermWeights:
    """Return the library's term weights.

    They are kept until any file changes, since counting a common word in a large library takes milliseconds.
    """
    return _weights(library.passages, library.collections.revisions())


@functools.lru_cache(maxsize=1)
def _weights(passages: Passages, _revisions: object) -> TermWeights:
    return TermWeights(passages)
