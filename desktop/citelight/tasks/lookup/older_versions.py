"""Find where an earlier version of a cited sentence says something else."""

from collections.abc import Sequence

from citelight.domain.answer import Older, Quote
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import dated
from citelight.text.terms import content_terms, squeezed

_SAME_SENTENCE = 0.25
"""The share of their words that two versions of one sentence have in common, at least."""


def older_versions(cited: Sequence[Quote], excerpts: Sequence[Excerpt]) -> list[Older]:
    found = []
    for excerpt in (excerpt for excerpt in excerpts if any(map(excerpt.quote.overlaps, cited))):
        for old in excerpt.hit.older:
            sentences = [Excerpt(old, i) for i in range(len(old.passage.sentences))]
            overlap, number = max((_overlap(excerpt, other), other.number) for other in sentences)
            if overlap >= _SAME_SENTENCE and all(squeezed(other.text) != squeezed(excerpt.text) for other in sentences):
                dates = dated(old.source), dated(excerpt.hit.source)
                found.append(Older(sentences[number].quote, *dates, excerpt.quote.document))
    return found


def _overlap(a: Excerpt, b: Excerpt) -> float:
    ours, theirs = (set(content_terms(excerpt.text, excerpt.hit.source.language)) for excerpt in (a, b))
    return len(ours & theirs) / max(len(ours | theirs), 1)
