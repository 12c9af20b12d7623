"""Give a sentence its verdict and its citations. Code compares the figures, and two models judge the meaning."""

import itertools
import math
import statistics
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from citelight.answering.answer import Quote, Sentence, Verdict
from citelight.answering.choosing import Excerpt
from citelight.language.terms import squeezed
from citelight.models.chat import ChatModel
from citelight.models.searchers import SearchModels
from citelight.process import Stopped
from citelight.search.sources import Sources
from citelight.translation import tr
from citelight.verification import exact
from citelight.verification.candidates import Candidates
from citelight.verification.claims import Claim, claim_of
from citelight.verification.entailment import Entailment
from citelight.verification.exact import Calculation
from citelight.verification.judge import Judge, Odds
from citelight.verification.parties import about_its_parties

T = TypeVar("T")

# All of these are log-odds that a claim is borne out. docs/quality.md says how they were set.
_SUREST = 7.0
"""No model is believed further than this, so that one that always sounds sure cannot overrule the other."""
_BEYOND_DOUBT = 6.0
"""From the entailment model, this spares the chat model its turn."""
_CONTENT = 3.0
"""With this much from it, no more context is tried."""
_MERELY_UNSURE = -2.5
"""It never sees the question, so it finds many an answer open that the chat model sees borne out."""
_NEEDED = 0.7
_EACH_NEW_WORD, _FREE_NEW_WORDS = 0.4, 2
"""Both models overlook an invented detail in a long sentence, and such a detail brings words of its own."""
_AS_GOOD = 1.5
"""How much may be lost by citing fewer sentences."""

_OPENING_WRONG, _OPENING_UNSURE = 0.2, 0.4
_NO_CLAIM = 0.7
_WORDS_OF_A_HEADING = 8
_MOST_COMPARED = 40
"""Sentences in another language, each of which is put to the entailment model to find the one that matters."""


@dataclass(frozen=True)
class Basis:
    """What the sentences of one text are checked against."""

    excerpts: Sequence[Excerpt]
    question: str = ""
    quoted: Sequence[Excerpt] = ()
    """Those that the writer said it relied on."""
    calculations: Sequence[Calculation] = ()


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    citations: tuple[Quote, ...] = ()
    doubt: str = ""
    calculation: str = ""
    evidence: Sequence[Excerpt] = ()
    """All that the claim was judged against."""
    is_opening_wrong: bool = False

    def sentence(self, text: str, start: int) -> Sentence:
        return Sentence(text, start, self.verdict, self.citations, self.doubt, self.calculation)


class Checker:
    """Either model can judge alone. With neither, only a sentence that is copied whole is supported."""

    def __init__(self, models: SearchModels, chat: ChatModel | None, sources: Sources, stop: threading.Event) -> None:
        self._models, self._sources = models, sources
        self._entailment = Entailment(models) if models.has_checker else None
        self._judge = Judge(chat, stop) if chat else None

    @property
    def has_a_model(self) -> bool:
        return bool(self._entailment or self._judge)

    def check(self, text: str, language: str, basis: Basis) -> Finding:
        claim = claim_of(text, language, basis.question)
        if claim.opening is None and not squeezed(claim.text):
            return Finding("no_claim")
        if calculation := exact.calculation_for(claim, basis.calculations):
            return Finding("calculated", calculation.citations, calculation=calculation.working)
        excerpts = about_its_parties(claim, basis.excerpts, basis.quoted, self._sources)
        finding = self._against(claim, excerpts, basis.quoted) if excerpts else _unsupported()
        if finding.verdict == "supported":
            return self._with_opening(claim, finding)
        if self._is_no_claim(claim):
            return Finding("no_claim")
        return finding

    def _against(self, claim: Claim, excerpts: Sequence[Excerpt], quoted: Sequence[Excerpt]) -> Finding:
        if copied := next((e for e in excerpts if claim.text == e.readable and e.text == e.readable), None):
            return Finding("supported", (copied.quote,), evidence=[copied])
        if not self.has_a_model:
            return Finding("unsupported", doubt=tr("No model that could check this is installed."))
        candidates = Candidates(claim, excerpts, quoted, self._models)
        best = self._best(claim, candidates, quoted)
        evidence = sorted(candidates.covering(best), key=excerpts.index)
        if not claim.text:
            return Finding("supported", (best.quote,), evidence=evidence)
        plain = exact.respelled(claim, evidence)
        cited, entailed = self._fewest(plain, evidence, best)
        if wider := self._wider(plain, evidence, best, excerpts, entailed):
            evidence, entailed = wider
            cited = evidence
        opinions = [entailed] if entailed else []
        if doubt := exact.doubt(claim, evidence):
            return self._failed(opinions, best, evidence, doubt)
        if not entailed or _log_odds(entailed) < _BEYOND_DOUBT:
            opinions += self._asking(lambda judge: [judge.odds(plain, evidence)]) or []
        is_translated = best.language(claim.language) != claim.language
        new_words = 0 if is_translated else max(candidates.new_words - _FREE_NEW_WORDS, 0)
        if not opinions or _together(opinions) - _EACH_NEW_WORD * new_words < _NEEDED:
            return self._failed(opinions, best, evidence)
        quotes = (self._entailment.shortest_quote(claim, e) if self._entailment else e.quote for e in cited)
        return Finding("supported", tuple(quotes), evidence=evidence)

    def _best(self, claim: Claim, candidates: Candidates, quoted: Sequence[Excerpt]) -> Excerpt:
        """Across languages no words match, and an English encoder sees no likeness either."""
        ranked = list(candidates.scores)
        if ranked[0].language(claim.language) == claim.language or self._models.is_multilingual:
            return ranked[0]
        compared = [e for e in ranked if e in quoted] or [e for e in ranked if not e.is_label][:_MOST_COMPARED]
        if not self._entailment or len(compared) < 2:
            return (compared or ranked)[0]
        odds = self._entailment.odds(claim.text or claim.question, [[excerpt] for excerpt in compared])
        fits = (candidates.scores[e] + o.supported + o.contradicted / 2 for e, o in zip(compared, odds, strict=True))
        return max(zip(fits, compared, strict=True), key=lambda pair: pair[0])[1]

    def _fewest(self, claim: Claim, evidence: list[Excerpt], best: Excerpt) -> tuple[list[Excerpt], Odds | None]:
        """Return the fewest sentences that do about as well as all of them, and the entailment model's best odds."""
        if not self._entailment:
            return evidence, None
        groups = [list(group) for size in range(len(evidence)) for group in itertools.combinations(evidence, size + 1)]
        groups = [group for group in groups if group == evidence or (best in group and not exact.doubt(claim, group))]
        odds = self._entailment.odds(claim.text, groups)
        top = max(odds, key=_log_odds)
        if _log_odds(top) < _CONTENT:
            top = max(top, self._entailment.odds_under_heading(claim, evidence), key=_log_odds)
        enough = max(_log_odds(top) - _AS_GOOD, _NEEDED)
        return next((g for g, own in zip(groups, odds, strict=True) if _log_odds(own) >= enough), evidence), top

    def _wider(
        self, claim: Claim, evidence: list[Excerpt], best: Excerpt, excerpts: Sequence[Excerpt], so_far: Odds | None
    ) -> tuple[list[Excerpt], Odds] | None:
        """What the evidence leaves open may stand in the sentence before or after it, in other words."""
        if not (self._entailment and so_far and so_far.unknown > 0.5):
            return None
        beside = (e for e in excerpts if e not in evidence and (e == best.before or e.before == best))
        groups = [sorted([*evidence, excerpt], key=excerpts.index) for excerpt in beside]
        found = zip(groups, self._entailment.odds(claim.text, groups) if groups else [], strict=True)
        return next(((group, odds) for group, odds in found if _log_odds(odds) >= _CONTENT), None)

    def _failed(self, opinions: Sequence[Odds], best: Excerpt, evidence: Sequence[Excerpt], doubt: str = "") -> Finding:
        """A source that would bear the claim out but for a figure contradicts it."""
        against = [odds.contradicted + (odds.supported if doubt else 0) for odds in opinions]
        shares = [share / (share + odds.unknown or 1) for share, odds in zip(against, opinions, strict=True)]
        if not shares or statistics.fmean(shares) <= 0.5:
            return _unsupported(doubt)
        return Finding("contradicted", (best.quote,), doubt or tr("The source says something else."), evidence=evidence)

    def _with_opening(self, claim: Claim, finding: Finding) -> Finding:
        """The Yes or No before a true reason is a claim of its own."""
        if claim.opening is None:
            return finding
        yes = self._asking(lambda judge: judge.chance_of_yes(claim, finding.evidence))
        if yes is None:
            return _unsupported(tr("Only a larger chat model can check a Yes or a No."))
        agreement = yes if claim.opening else 1 - yes
        if agreement < _OPENING_WRONG:
            doubt = tr("The source points to the opposite answer.")
            return replace(finding, verdict="contradicted", doubt=doubt, is_opening_wrong=True)
        return finding if agreement >= _OPENING_UNSURE else _unsupported(tr("The sources do not settle this clearly."))

    def _is_no_claim(self, claim: Claim) -> bool:
        """A heading, a greeting and "it does not say" need no source."""
        if claim.opening is not None or any(map(str.isdigit, claim.text)):
            return False
        if claim.is_heading and len(claim.text.split()) <= _WORDS_OF_A_HEADING:
            return True
        return (self._asking(lambda judge: judge.chance_of_no_claim(claim)) or 0) >= _NO_CLAIM

    def _asking(self, ask: Callable[[Judge], T]) -> T | None:
        """After Stop, what was written so far is left to the entailment model."""
        with suppress(Stopped):
            return ask(self._judge) if self._judge else None
        return None


def _unsupported(doubt: str = "") -> Finding:
    return Finding("unsupported", doubt=doubt or tr("The sources do not say this."))


def _together(opinions: Sequence[Odds]) -> float:
    first, *others = opinions
    own = max(_log_odds(first), _MERELY_UNSURE) if others and first.unknown > first.contradicted else _log_odds(first)
    return statistics.fmean([own, *map(_log_odds, others)])


def _log_odds(odds: Odds) -> float:
    tiny = 1e-9
    return max(-_SUREST, min(math.log((odds.supported + tiny) / (odds.unknown + odds.contradicted + tiny)), _SUREST))
