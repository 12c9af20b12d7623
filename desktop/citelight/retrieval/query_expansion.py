"""Reword a question that found little, by correcting its spelling or by adding the documents' own words."""

import difflib
from collections import Counter
from collections.abc import Sequence

import regex

from citelight.retrieval.hit import Hit
from citelight.retrieval.term_weights import TermWeights
from citelight.storage.passages import Passages
from citelight.text.terms import content_terms, words

_FEEDBACK_WORDS = 5


def spell_corrected(question: str, language: str, passages: Passages, weights: TermWeights) -> str:
    """Replace each word that no document has by a known one that is a slip of the finger away."""

    def mend(match: regex.Match[str]) -> str:
        found = content_terms(match[0], language)
        if len(found) != 1 or weights.frequency(found[0]):
            return match[0]
        known = passages.terms_from(found[0][0])
        typed = match[0].casefold()
        # Terms are stems, and a misspelt word often escapes the stemmer.
        near = [t for t in known if 0 <= len(typed) - len(t) + 1 <= 6 and len(t) > 3 and _is_typo(typed, found[0], t)]
        for term in sorted(near, key=lambda term: (-len(term), -known[term]))[:1]:
            for passage in passages.holding(term):
                return next((w for w in words(passage.text) if content_terms(w, language) == [term]), match[0])
        return match[0]

    return regex.sub(r"\p{L}{5,}", mend, question)


def _is_typo(typed: str, stem: str, term: str) -> bool:
    if len(set(term) - set(typed)) > 1:
        return False
    forms = {stem, *(typed[: len(term) + extra] for extra in (-1, 0, 1) if len(term) > 5)}
    return any(
        len(form) >= len(typed) - 4
        and (sorted(form) == sorted(term) or difflib.SequenceMatcher(None, form, term).ratio() >= 0.86)
        for form in forms
    )


def feedback_words(question: str, nearest: Sequence[Hit], weights: TermWeights) -> str:
    """Return the rare words that the passages nearest in meaning share, which is how the documents put the matter."""
    shared: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for hit in nearest:
        language = hit.source.language
        found = {
            term: word
            for word in words(hit.passage.text)
            if word.isalpha()
            for term in content_terms(word, language)[:1]
        }
        spelling |= found
        shared.update(found.keys() - content_terms(question, language))
    ranked = sorted((t for t in shared if shared[t] > 1), key=lambda term: (-shared[term] * weights.of([term]), term))
    return " ".join(spelling[term] for term in ranked[:_FEEDBACK_WORDS])
