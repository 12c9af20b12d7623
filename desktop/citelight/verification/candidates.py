"""Choose the few source sentences that a claim is judged against. Shared words only find them, and prove nothing."""

import functools
import math
from collections import Counter
from collections.abc import Sequence

from citelight.models.search_models import SearchModels, Vectors
from citelight.retrieval.excerpts import Excerpt
from citelight.text.numbers import figures
from citelight.text.terms import content_terms, terms
from citelight.verification.claims import Claim

_MOST = 3
_QUESTION, _QUOTED, _LABEL = 0.3, 0.3, -0.3
"""What a sentence gains from holding the question's words, from having been quoted, and from being a heading."""
_RIVAL = 0.88
"""A sentence that scores this share of the best is read too, since it may say the opposite."""


class Similarity:
    """Compares claims with source sentences by meaning. It embeds each text once, however many claims there are."""

    def __init__(self, models: SearchModels) -> None:
        self._models = models
        self._vectors: dict[str, Vectors] = {}

    def between(self, claim: str, sentences: Sequence[str]) -> list[float]:
        """Return the likeness of each sentence to the claim."""
        if new := [text for text in dict.fromkeys([claim, *sentences]) if text not in self._vectors]:
            self._vectors.update(zip(new, self._models.embed(new), strict=True))
        return [self._models.likeness(float(self._vectors[text] @ self._vectors[claim])) for text in sentences]


class Candidates:
    """The sentences of some sources, ranked for one claim."""

    def __init__(
        self, claim: Claim, excerpts: Sequence[Excerpt], quoted: Sequence[Excerpt], similarity: Similarity
    ) -> None:
        self._claim, self._quoted, self._similarity = claim, quoted, similarity
        self._terms = {
            excerpt: set(terms(excerpt.readable, claim.language)) | _spelled(excerpt) for excerpt in excerpts
        }
        self._counts = Counter(term for held in self._terms.values() for term in held)
        self._asked = set(content_terms(claim.question, claim.language))
        self._wanted = set(content_terms(claim.text, claim.language)) or self._asked

    @property
    def restates_question(self) -> bool:
        """Whether the claim is a Yes or No that goes on in the question's own words."""
        return self._claim.opening is not None and len(self._wanted - self._asked) <= 1

    @functools.cached_property
    def scores(self) -> dict[Excerpt, float]:
        """The score of each sentence, the best first."""
        claim = self._claim.text or self._claim.question
        likenesses = self._similarity.between(claim, [excerpt.readable for excerpt in self._terms])
        scores = {}
        for (excerpt, held), likeness in zip(self._terms.items(), likenesses, strict=True):
            words = self._share(self._wanted & held) + _QUESTION * self._share((self._asked - self._wanted) & held)
            bonus = (_QUOTED if excerpt in self._quoted else 0) + (_LABEL if excerpt.is_label else 0)
            scores[excerpt] = words + likeness + bonus
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def covering(self, best: Excerpt) -> list[Excerpt]:
        """Return the best sentence, followed by those that hold what it lacks of the claim."""
        chosen, missing = [best], self._wanted - self._terms[best]
        while len(chosen) <= _MOST:
            if len(chosen) == _MOST:  # one more, but only for a figure
                missing = {term for term in missing if term[0].isdigit()}
            useful = [e for e in self.scores if e not in chosen and self._adds(e, missing & self._terms[e], chosen)]
            if not useful:
                break
            chosen.append(max(useful, key=lambda e: self._share(missing & self._terms[e]) + 0.15 * self.scores[e]))
            missing -= self._terms[chosen[-1]]
        return chosen

    def _adds(self, excerpt: Excerpt, added: set[str], chosen: Sequence[Excerpt]) -> bool:
        """Return whether a sentence is worth reading beside the chosen ones.

        One stray word from elsewhere adds nothing, unless it is a name or a figure.
        """
        if all(excerpt.hit.source != e.hit.source for e in chosen) and excerpt not in self._quoted:
            added = {term for term in added if term not in self._asked}  # which the claim merely repeats
        marked = " ".join(word for word in self._claim.text.split()[1:] if not word.islower())
        is_near = excerpt in self._quoted or any(excerpt.before == e or e.before == excerpt for e in chosen)
        if len(added) > 1 or (added and is_near) or added.intersection(terms(marked, self._claim.language)):
            return True
        return len(chosen) == 1 and self.scores[excerpt] > _RIVAL * self.scores[chosen[0]]

    def _share(self, shared: set[str]) -> float:
        return self._weight(shared) / (self._weight(self._wanted) or 1)

    def _weight(self, words: set[str]) -> float:
        """Return how much these words count together.

        Rare words count most. Figures count half, or a wrong one would lead to the sentence that it came from.
        """
        rarities = {word: math.log(1 + len(self._terms) / max(self._counts[word], 1)) for word in words}
        return sum(rarity / 2 if word[0].isdigit() else rarity for word, rarity in rarities.items())


def _spelled(excerpt: Excerpt) -> set[str]:
    """Return, in digits, the numbers that the sentence has in words."""
    return {f"{figure.value:f}" for figure in figures(excerpt.text, excerpt.hit.source.language) if figure.spelled}
