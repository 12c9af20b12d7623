"""Find passages by keyword and by vector, and put both on one scale. This is the first, quick stage of a search."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from citelight.models.search_models import SearchModels, Vectors
from citelight.retrieval import keywords
from citelight.retrieval.sources import Sources
from citelight.storage.library import Library
from citelight.storage.passages import document_of

_DEPTH = 60
_EXACT_UP_TO = 5000
"""Passages. Comparing so few directly is as quick as asking Chroma, whose filters are slow."""
_EXACT_AT_NEED = 30_000
"""Up to so many passages are compared directly where too few of Chroma's nearest are in the chosen documents."""


@dataclass(frozen=True)
class Match:
    keyword: float
    """BM25, as a share of the best passage's."""
    vector: float
    """Likeness to the question, from about 0 to 1."""


def matches(library: Library, models: SearchModels, text: str, sources: Sources, *, is_all: bool) -> dict[int, Match]:
    """Return how well each of the best passages matches, by its id. `is_all` says the sources are whole collections."""
    vector = models.embed([text])[0]
    by_keyword = keywords.by_keyword(library, text, sources, _DEPTH * 4)
    by_vector = dict(_nearest(library, models.encoder, vector, sources, is_all))
    ids = [*list(by_keyword)[:_DEPTH], *by_vector]
    others, vectors = library.vectors.of_passages(models.encoder, set(ids) - by_vector.keys())
    cosines = by_vector | dict(zip(others, (vectors @ vector).tolist() if others else [], strict=True))
    likeness = {id_: models.likeness(cosine) for id_, cosine in cosines.items()}
    # A passage whose vector is still to be made is given the benefit of the doubt.
    unknown = statistics.median(likeness.values()) if likeness else 0.0
    best = max(by_keyword.values(), default=0) or 1
    return {id_: Match(by_keyword.get(id_, 0) / best, likeness.get(id_, unknown)) for id_ in ids}


def _nearest(
    library: Library, encoder: str, vector: Vectors, sources: Sources, is_all: bool
) -> Sequence[tuple[int, float]]:
    if sources.passages > _EXACT_UP_TO or (is_all and not any(map(library.vectors.unindexed, sources.collections))):
        depth = _DEPTH * (1 if is_all else 10)
        found = (pair for id_ in sources.collections for pair in library.index.nearest(id_, vector, depth))
        within = [pair for pair in found if document_of(pair[0]) in sources]
        if is_all or len(within) >= _DEPTH or sources.passages > _EXACT_AT_NEED:
            return sorted(within, key=lambda pair: -pair[1])[:_DEPTH]
    ids, vectors = library.vectors.of_documents(encoder, sources.keys())
    return sorted(zip(ids, (vectors @ vector).tolist() if ids else [], strict=True), key=lambda pair: -pair[1])[:_DEPTH]
