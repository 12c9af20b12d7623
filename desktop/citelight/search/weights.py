"""How much each word of a question counts."""

import math
from collections.abc import Iterable

from citelight.language.terms import content_terms, terms
from citelight.library.passages import Passages


class TermWeights:
    """A rare word counts for more than a common one."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._total = passages.count()
        self._known: dict[str, int] = {}

    def frequency(self, term: str) -> int:
        if term not in self._known:
            self._known[term] = self._passages.frequency(term)
        return self._known[term]

    def of(self, found: Iterable[str]) -> float:
        return sum(math.log((self._total + 2) / (self.frequency(term) + 1)) for term in found)

    def coverage(self, question: str, text: str, language: str) -> float:
        """The share of the question, by weight, that the text holds."""
        asked = set(content_terms(question, language))
        return self.of(asked.intersection(terms(text, language))) / (self.of(asked) or 1)
