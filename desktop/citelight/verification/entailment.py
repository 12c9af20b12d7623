"""Ask the entailment model, which is far quicker than a chat model and makes other mistakes."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import regex

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL
from citelight.models.search_models import SearchModels
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import date_of
from citelight.text.dates import date_in_words
from citelight.text.terms import content_terms
from citelight.verification import exact
from citelight.verification.claims import Claim, Odds
from citelight.verification.parties import owner_line

_LONG_SENTENCE = 240
_CLAUSE = regex.compile(r"[^;；\s][^;；]*")
_CONTENT = 3.0
"""With these log-odds, no more context is tried."""
_REFUTED = 0.95
_SUFFICES, _AS_GOOD = 1.2, 1.5
"""The log-odds that a part of the evidence needs to be cited alone, and how many it may lose against the whole."""


@dataclass(frozen=True)
class Support:
    evidence: list[Excerpt]
    """All the sentences that the claim is to be judged against."""
    cited: list[Excerpt]
    """The fewest of them that do about as well as all."""
    odds: Odds | None = None


class Entailment:
    def __init__(self, models: SearchModels) -> None:
        self._models = models

    def most_relevant(self, claim: Claim, scores: Mapping[Excerpt, float]) -> Excerpt:
        """Return the sentence that best bears the claim out or contradicts it, of those with these scores."""
        odds = self._of_groups(claim.text or claim.question, [[excerpt] for excerpt in scores])
        fits = {e: scores[e] + own.supported + own.contradicted / 2 for e, own in zip(scores, odds, strict=True)}
        return max(fits, key=fits.__getitem__)

    def support(self, claim: Claim, evidence: list[Excerpt], best: Excerpt, excerpts: Sequence[Excerpt]) -> Support:
        """Return the evidence for a claim, with the fewest of its sentences that need citing.

        The evidence and its parts are tried first. While that is not enough, the heading is added, and then a
        neighbour.
        """
        groups = [list(group) for size in range(len(evidence)) for group in itertools.combinations(evidence, size + 1)]
        groups = [group for group in groups if group == evidence or (best in group and not exact.doubt(claim, group))]
        odds = self._of_groups(claim.text, groups)
        top = max(odds, key=lambda own: own.log_odds)
        if top.log_odds < _CONTENT and odds[-1].contradicted > _REFUTED:  # a part may mislead where the whole does not
            return Support(evidence, evidence, odds[-1])
        if top.log_odds < _CONTENT:
            top = max(top, self._under_heading(claim, evidence), key=lambda own: own.log_odds)
        if top.unknown > 0.5:
            beside = (e for e in excerpts if e not in evidence and (e == best.before or e.before == best))
            for wider in (sorted([*evidence, excerpt], key=excerpts.index) for excerpt in beside):
                (own,) = self._of_groups(claim.text, [wider])
                if own.log_odds >= _CONTENT:
                    return Support(wider, wider, own)
        enough = max(top.log_odds - _AS_GOOD, _SUFFICES)
        cited = next((group for group, own in zip(groups, odds, strict=True) if own.log_odds >= enough), evidence)
        return Support(evidence, cited, top)

    def shortest_quote(self, claim: Claim, excerpt: Excerpt) -> Quote:
        """Of a long sentence, such as a contract's list of duties, return only the clauses that bear the claim out."""
        quote = excerpt.quote
        if len(quote.text) < _LONG_SENTENCE or CELL in quote.text:
            return quote
        clauses = list(_CLAUSE.finditer(quote.text))
        wanted = set(content_terms(claim.text, claim.language))
        held = [wanted.intersection(content_terms(clause[0], claim.language)) for clause in clauses]
        runs = [(first, last) for first in range(len(clauses)) for last in range(first, len(clauses))]
        whole = [(a, b) for a, b in runs if set[str]().union(*held[a : b + 1]) == set[str]().union(*held)]
        first, last = min(whole, key=lambda run: run[1] - run[0], default=(0, 0))
        if not any(held) or last - first + 1 == len(clauses):
            return quote
        start, end = clauses[first].start(), clauses[last].end()
        if self._odds(claim.text, [quote.text[start:end]])[0].log_odds < _SUFFICES:
            return quote
        return replace(quote, start=quote.start + start, text=quote.text[start:end])

    def _under_heading(self, claim: Claim, excerpts: Sequence[Excerpt]) -> Odds:
        """Return the odds with the evidence under its heading.

        A heading may say what its sentences are about, but it misleads the model as often as it helps.
        """
        source = excerpts[0].hit.source
        heading = owner_line(claim, source, excerpts) or excerpts[0].heading or source.title
        date = date_of(source)
        if len(date) > 1:  # it has at least a month
            heading = f"{heading}, {date_in_words(date)}"
        return self._odds(claim.text, [f"{heading}: {_joined(excerpts)}"])[0]

    def _of_groups(self, text: str, groups: Sequence[Sequence[Excerpt]]) -> list[Odds]:
        return self._odds(text, list(map(_joined, groups)))

    def _odds(self, text: str, premises: Sequence[str]) -> list[Odds]:
        return [Odds(*row) for row in self._models.entailment(premises, text).tolist()]


def _joined(excerpts: Sequence[Excerpt]) -> str:
    return " ".join(excerpt.readable for excerpt in excerpts)
