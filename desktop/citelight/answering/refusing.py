"""Decide that the documents hold no answer, and say so usefully."""

from collections.abc import Sequence
from enum import Enum, auto

import regex

from citelight.answering.choosing import Excerpt
from citelight.language.terms import content_terms, terms
from citelight.search.finder import Results
from citelight.search.hit import Hit
from citelight.search.question import Question

# Weights of a logistic fit on English questions with and without an answer (docs/quality.md).
_PASSAGE, _SENTENCE, _COVERAGE, _MISSING_NAME = 0.14, 0.26, 1.84, -0.2
_MOST_MISSING = 10
"""About two rare names. The fit saw few with more, and a long question has many that one passage need not hold."""
# The evidence below which to refuse, and below which an answer is only a draft until it proves itself.
_LOOKUP = (0.8, 1.8)
_OTHERWISE = (-2.5, 0.0)
_AMONG_MANY = (-1.5, 0.5)
_LEAST_COVERAGE = 0.3
_LEAST_LIKENESS = 0.35

_ASKS_FOR_A_FACT = regex.compile(r"\b(what|which|who|whom|whose|when|where|why|how)\b", regex.IGNORECASE)
_PERSONAL = regex.compile(r"(?<!\w \p{Lu}\w+ )\bI\b|\b([Mm]y|me|[Ww]e|[Oo]ur|[Yy]ou)\b")
_NAME = regex.compile(r"(?<!^|[?!] +|\w{3}\. +)\b\p{Lu}\w+|\d+")


class Strength(Enum):
    NONE = auto()
    DOUBTFUL = auto()
    GOOD = auto()


def strength(question: Question, results: Results, excerpts: Sequence[Excerpt], *, is_strict: bool = False) -> Strength:
    """How sure it is that the sentences found answer the question. Strictly, for one of many documents."""
    if not excerpts:
        return Strength.NONE
    if excerpts[0].relevance is None:
        # The reranker knows English only, so its verdict on other languages would turn them all away.
        is_covered = _coverage(results) >= _LEAST_COVERAGE
        is_near = results.is_multilingual and max(hit.likeness for hit in results.hits) >= _LEAST_LIKENESS
        return Strength.GOOD if is_covered or is_near else Strength.NONE
    least, good = _AMONG_MANY if is_strict else _LOOKUP if _is_lookup(question, results) else _OTHERWISE
    score = evidence(results, excerpts)
    return Strength.NONE if score < least else Strength.DOUBTFUL if score < good else Strength.GOOD


def evidence(results: Results, excerpts: Sequence[Excerpt]) -> float:
    return (
        _PASSAGE * max(hit.relevance for hit in results.hits if hit.relevance is not None)
        + _SENTENCE * max(excerpt.relevance for excerpt in excerpts if excerpt.relevance is not None)
        + _COVERAGE * _coverage(results)
        + _MISSING_NAME * min(_missing_names(results, excerpts[0].hit), _MOST_MISSING)
    )


def _missing_names(results: Results, best: Hit) -> float:
    """The weight of the question's names and numbers that the passage lacks. "2023" will do for "FY2023"."""
    held = set(terms(best.labelled(best.passage.in_context), "en"))
    missing: set[str] = set()
    for name in _NAME.findall(results.asked):
        if held.isdisjoint(found := content_terms(name, "en")):
            missing.update(found[-1:])
    return results.weights.of(missing)


def _is_lookup(question: Question, results: Results) -> bool:
    """The reranker learnt from short, impersonal questions that stand alone, and scores all others low."""
    text = question.text
    stands_alone = not (results.thread.reliance or question.scope.documents)
    is_one_sentence = not regex.search(r"\w\w[.?!] +\p{Lu}", text)
    return stands_alone and is_one_sentence and bool(_ASKS_FOR_A_FACT.search(text)) and not _PERSONAL.search(text)


def _coverage(results: Results) -> float:
    return max(
        results.weights.coverage(results.asked, hit.labelled(hit.passage.in_context), hit.source.language)
        for hit in results.hits
    )


def refusal(results: Results, scope: str, unread: int) -> str:
    """Says what was searched, and what could not be."""
    count = f"{results.documents:,} document{'' if results.documents == 1 else 's'}"
    within = "" if scope == "All documents" else f" ({scope})"
    text = f"I found no answer in your documents. I searched {count}{within} for “{' '.join(results.asked.split())}”."
    if not results.documents:
        text = f"There are no documents to search{within} yet."
    if unread:
        text += f" {unread:,} {'file has' if unread == 1 else 'files have'} not been read, and may hold the answer."
    return text
