"""Ask the entailment model, which is far quicker than a chat model and makes other mistakes."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from citelight.answering.answer import Quote
from citelight.answering.choosing import Excerpt
from citelight.language.terms import content_terms
from citelight.models.searchers import SearchModels
from citelight.reading.blocks import CELL
from citelight.verification.claims import Claim
from citelight.verification.judge import Odds
from citelight.verification.parties import owner_line

_LONG_SENTENCE = 240
_CLAUSE = regex.compile(r"[^;；\s][^;；]*")
_SURE = 0.9


class Entailment:
    def __init__(self, models: SearchModels) -> None:
        self._models = models

    def odds(self, text: str, premises: Sequence[Sequence[Excerpt]]) -> list[Odds]:
        """Return the odds of the text for each group of sentences."""
        return self._odds(text, [_joined(excerpts) for excerpts in premises])

    def odds_under_heading(self, claim: Claim, excerpts: Sequence[Excerpt]) -> Odds:
        """A heading may say what its sentences are about, but it misleads the model as often as it helps."""
        source = excerpts[0].hit.source
        heading = owner_line(claim, source, excerpts) or excerpts[0].heading or source.title
        return self._odds(claim.text, [f"{heading}: {_joined(excerpts)}"])[0]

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
        if self._odds(claim.text, [quote.text[start:end]])[0].supported < _SURE:
            return quote
        return replace(quote, start=quote.start + start, text=quote.text[start:end])

    def _odds(self, text: str, premises: Sequence[str]) -> list[Odds]:
        return [Odds(*row) for row in self._models.entailment(premises, text).tolist()]


def _joined(excerpts: Sequence[Excerpt]) -> str:
    return " ".join(excerpt.readable for excerpt in excerpts)
