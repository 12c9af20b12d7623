"""Search by keyword, in a time that does not grow with the library."""

import itertools
from collections.abc import Mapping

from citelight.retrieval.sources import Sources
from citelight.retrieval.term_weights import weights_in
from citelight.storage.library import Library
from citelight.text.terms import content_terms

_MOST_SCORED = 10_000
"""Passages. Finding them is quick; working out BM25 for each is what takes the time."""


def by_keyword(library: Library, text: str, sources: Sources, limit: int) -> dict[int, float]:
    """Return the BM25 score of the best passages by their ids, best first.

    The text is stemmed for each language that the documents are in.
    """
    terms = list(dict.fromkeys(term for language in sources.languages for term in content_terms(text, language)))
    if sources.passages > _MOST_SCORED:
        weights = weights_in(library)
        shares = {term: weights.frequency(term) / weights.total for term in terms if weights.frequency(term)}
        queries = _likeliest(shares, _MOST_SCORED / sources.passages)
        found = (pair for needs in queries for pair in library.passages.matching(needs, sources.keys(), limit))
        scores = dict(sorted(found, key=lambda pair: pair[1]))  # a passage's best score is the one with all its terms
        if len(scores) >= limit or len(queries) == 1:
            return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))[:limit])
    return dict(library.passages.matching([terms], sources.keys(), limit))


def _likeliest(shares: Mapping[str, float], room: float) -> list[list[list[str]]]:
    """Return queries for the passages that hold a rare term, or the rarest of the common terms together."""
    terms = sorted(shares, key=shares.__getitem__)
    count = sum(total <= room for total in itertools.accumulate(shares[term] for term in terms))
    rare, common = terms[:count], terms[count:]
    if not common:
        return [[rare]]
    together, share = [], 1.0
    for term in common:
        if share > room / 4:  # words of one subject meet more often than by chance
            together.append([term])
            share *= shares[term]
    # A term counts towards the score only if the query asks for it, so each is asked with and without the others.
    return [[rare], [rare, common], together, [*together, common[len(together) :]]]
