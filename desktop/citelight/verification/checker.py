"""Give a sentence its verdict and its citations. Code compares the figures, and two models judge the meaning."""

import statistics
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from citelight.domain.answer import Quote, Sentence, Verdict
from citelight.models.chat import ChatModel
from citelight.models.search_models import SearchModels
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.sources import Sources
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.text.terms import squeezed
from citelight.verification import exact
from citelight.verification.candidates import Candidates, Similarity
from citelight.verification.claims import Claim, Odds, claim_of
from citelight.verification.entailment import Entailment, Support
from citelight.verification.exact import Calculation
from citelight.verification.judge import Judge
from citelight.verification.parties import about_its_parties

T = TypeVar("T")

# All of these are log-odds that a claim is borne out. docs/quality.md says how they were set.
_BEYOND_DOUBT = 6.0
"""From the entailment model, this spares the chat model its turn."""
_MERELY_UNSURE = -2.5
"""The entailment model never sees the question, so its finding a claim open counts no more than this."""
_NEEDED, _NEEDED_IF_QUOTED = 1.2, -0.3
"""The model that chose a sentence as the answer, with all the sources before it, has given an opinion too."""
_NOT_REFUTED = -1.5

_OPENING_WRONG, _OPENING_UNSURE, _BOTH_SURE = 0.2, 0.4, 0.6
_HARDLY = 0.2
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
    """The sentences that the writer said it relied on."""
    calculations: Sequence[Calculation] = ()
    chance_of_yes: float | None = None
    """What the writer made of a yes-or-no question, with all the sources before it."""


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
    """Checks sentences against their sources with the entailment model and the chat model.

    Either model can judge alone. With neither, only a sentence that is copied whole is supported.
    """

    def __init__(self, models: SearchModels, chat: ChatModel | None, sources: Sources, stop: threading.Event) -> None:
        self._models, self._sources = models, sources
        self._similarity = Similarity(models)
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
            return self._with_opening(claim, finding, basis.chance_of_yes)
        if self._is_no_claim(claim, finding):
            return Finding("no_claim")
        return finding

    def closest(self, text: str, language: str, basis: Basis) -> Excerpt:
        """Return the source sentence that is most like the text."""
        claim = claim_of(text, language, basis.question)
        return self._best(claim, Candidates(claim, basis.excerpts, basis.quoted, self._similarity), basis.quoted)

    def tells_of_a_gap(self, text: str, language: str) -> bool:
        """Return whether all that follows its Yes or No is that the documents do not say."""
        return (self._asking(lambda judge: judge.kinds(claim_of(text, language, ""))["gap"]) or 0) > 0.5

    def _against(self, claim: Claim, excerpts: Sequence[Excerpt], quoted: Sequence[Excerpt]) -> Finding:
        if copied := next((e for e in excerpts if claim.text == e.readable and e.text == e.readable), None):
            return Finding("supported", (copied.quote,), evidence=[copied])
        if not self.has_a_model:
            return Finding("unsupported", doubt=tr("No model that could check this is installed."))
        candidates = Candidates(claim, excerpts, quoted, self._similarity)
        best = self._best(claim, candidates, quoted)
        evidence = sorted(candidates.covering(best), key=excerpts.index)
        if not claim.text:
            return Finding("supported", (best.quote,), evidence=evidence)
        plain, support = exact.with_source_figures(claim, evidence), Support(evidence, evidence)
        if self._entailment:
            support = self._entailment.support(plain, evidence, best, excerpts)
        evidence, entailed = support.evidence, support.odds
        opinions = [entailed] if entailed else []
        if doubt := exact.doubt(claim, evidence):
            return self._failed(opinions, best, evidence, doubt)
        if not entailed or entailed.log_odds < _BEYOND_DOUBT:
            opinions += self._asking(lambda judge: [judge.odds(plain, evidence)]) or []
        if not (
            self._is_copied_fragment(claim, best, quoted, entailed)
            or _suffice(opinions, candidates, is_quoted=best in quoted)
        ):
            return self._failed(opinions, best, evidence)
        cited = sorted(support.cited, key=lambda excerpt: bool(exact.doubt(claim, [excerpt])))  # the figures first
        quotes = (self._entailment.shortest_quote(claim, e) if self._entailment else e.quote for e in cited)
        return Finding("supported", tuple(quotes), evidence=evidence)

    def _best(self, claim: Claim, candidates: Candidates, quoted: Sequence[Excerpt]) -> Excerpt:
        """Return the source sentence that matters most to the claim.

        Across languages no words match, and an English encoder sees no likeness either, so the entailment model
        chooses.
        """
        ranked = list(candidates.scores)
        if ranked[0].language(claim.language) == claim.language or self._models.is_multilingual:
            return ranked[0]
        compared = [e for e in ranked if e in quoted] or [e for e in ranked if not e.is_label][:_MOST_COMPARED]
        if not self._entailment or len(compared) < 2:
            return (compared or ranked)[0]
        return self._entailment.most_relevant(claim, {excerpt: candidates.scores[excerpt] for excerpt in compared})

    def _is_copied_fragment(
        self, claim: Claim, best: Excerpt, quoted: Sequence[Excerpt], entailed: Odds | None
    ) -> bool:
        """Return whether the claim is a piece of its quote, and there is no chat model to judge it.

        A very small model answers with a few words of its quote, which are no statement to the entailment model.
        """
        is_part = best in quoted and squeezed(claim.text) in squeezed(best.readable)
        return bool(not self._judge and is_part and entailed and entailed.contradicted < _HARDLY)

    def _failed(self, opinions: Sequence[Odds], best: Excerpt, evidence: Sequence[Excerpt], doubt: str = "") -> Finding:
        """Return whether a claim that is not borne out is contradicted or merely unsupported.

        A source that would bear the claim out but for a figure contradicts it.
        """
        against = [odds.contradicted + (odds.supported if doubt else 0) for odds in opinions]
        shares = [share / (share + odds.unknown or 1) for share, odds in zip(against, opinions, strict=True)]
        if not shares or statistics.fmean(shares) <= 0.5:
            return _unsupported(doubt)
        return Finding("contradicted", (best.quote,), doubt or tr("The source says something else."), evidence=evidence)

    def _with_opening(self, claim: Claim, finding: Finding, writers_yes: float | None) -> Finding:
        """Check the Yes or No before a true reason, which is a claim of its own."""
        if claim.opening is None:
            return finding
        yes = self._asking(lambda judge: judge.chance_of_yes(claim, finding.evidence))
        if yes is None:
            return _unsupported(tr("Only a larger chat model can check a Yes or a No."))
        agreement = yes if claim.opening else 1 - yes
        if agreement < _OPENING_WRONG:
            doubt = tr("The source points to the opposite answer.")
            return replace(finding, verdict="contradicted", doubt=doubt, is_opening_wrong=True)
        is_sure = agreement >= _OPENING_UNSURE
        if writers_yes is not None:
            is_sure = statistics.fmean([agreement, writers_yes if claim.opening else 1 - writers_yes]) >= _BOTH_SURE
        return finding if is_sure else _unsupported(tr("The sources do not settle this clearly."))

    def _is_no_claim(self, claim: Claim, finding: Finding) -> bool:
        """Return whether the sentence needs no source, as a heading, a greeting and "it does not say" do not."""
        if claim.opening is not None or any(map(str.isdigit, claim.text)):
            return False
        chance = self._asking(lambda judge: 1 - judge.kinds(claim)["fact"])
        if chance is not None:
            return chance >= (0.5 if claim.is_heading else _NO_CLAIM)
        return claim.is_heading and finding.verdict != "contradicted" and len(claim.text.split()) <= _WORDS_OF_A_HEADING

    def _asking(self, ask: Callable[[Judge], T]) -> T | None:
        """Put a question to the chat model, and return None if there is none.

        After Stop, what was written so far is left to the entailment model.
        """
        with suppress(Stopped):
            return ask(self._judge) if self._judge else None
        return None


def _unsupported(doubt: str = "") -> Finding:
    return Finding("unsupported", doubt=doubt or tr("The sources do not say this."))


def _suffice(opinions: Sequence[Odds], candidates: Candidates, *, is_quoted: bool) -> bool:
    """Return whether the models' opinions are enough to call the claim supported."""
    if not opinions:
        return False
    if candidates.restates_question and len(opinions) > 1:  # so the check of its Yes or No decides
        return opinions[-1].log_odds >= _NOT_REFUTED or _mean_log_odds(opinions) >= 0
    is_trusted = is_quoted and opinions[-1].log_odds > 0
    return _mean_log_odds(opinions) >= (_NEEDED_IF_QUOTED if is_trusted else _NEEDED)


def _mean_log_odds(opinions: Sequence[Odds]) -> float:
    """Return the mean log-odds of the opinions. Of two, the first is the entailment model's."""
    first, *others = opinions
    is_unsure = others and first.unknown > first.contradicted
    own = max(first.log_odds, _MERELY_UNSURE) if is_unsure else first.log_odds
    return statistics.fmean([own, *(odds.log_odds for odds in others)])
