"""Check a draft against its sources, and decide whether it answers the question at all."""

from collections.abc import Generator
from dataclasses import replace

from citelight.domain.answer import Answer, Trace
from citelight.domain.events import Event
from citelight.generation import prompt
from citelight.generation.extraction import Extraction
from citelight.generation.reading import Reading
from citelight.generation.writing import outcome
from citelight.generation.yes_no import YesOrNo
from citelight.tasks.gather import Gathered
from citelight.tasks.job import Job
from citelight.tasks.lookup.evidence import GUESSED_QUOTE, Findings
from citelight.tasks.lookup.writing import DraftAnswer, stated
from citelight.tasks.verify import verified
from citelight.text.yes_no import word_for
from citelight.verification.checker import Basis

_PAST_RECONSIDERING = 0.43
"""How far from even the odds of a Yes may be for the opposite to be tried, once it has failed its check."""
_RESPONSIVE = 0.8
"""The model gives a real answer odds of nearly 1, so any doubt tells."""


def verify_answer(gathered: Gathered, findings: Findings, draft: DraftAnswer | None) -> Generator[Event, None, Answer]:
    """Return the answer with a verdict on each sentence, or else one that says that nothing was found."""
    reading = findings.reading
    answer = (yield from _checked(gathered, reading, draft)) if draft else None
    if answer and (answer.stopped or any(sentence.verdict != "no_claim" for sentence in answer.sentences)):
        return replace(answer, older=findings.older)
    return Answer("", "not_found", trace=Trace(prompt=prompt.transcript(reading.messages, reading.text)))


def _checked(gathered: Gathered, reading: Reading, draft: DraftAnswer) -> Generator[Event, None, Answer | None]:
    job = gathered.job
    if draft.is_calculated:
        return draft.answer
    if draft.yes_or_no:
        return (yield from _checked_yes_or_no(job, reading, draft, draft.yes_or_no))
    answer = yield from verified(job, draft.answer, draft.language, _basis(reading), corrects=not draft.is_mental_sum)
    if answer.stopped or draft.is_mental_sum or not job.judge:
        return answer
    return answer if _is_responsive(gathered, answer, reading, draft.language) else None


def _checked_yes_or_no(
    job: Job, reading: Reading, draft: DraftAnswer, verdict: YesOrNo
) -> Generator[Event, None, Answer | None]:
    answer = yield from verified(job, draft.answer, draft.language, _basis(reading, verdict.chance_of_yes))
    if answer.warning and not answer.stopped and abs(verdict.chance_of_yes - 0.5) < _PAST_RECONSIDERING:
        answer = _opposite(job, reading, draft.language, verdict.is_yes) or answer
    # "No, the sources do not mention it" is no No.
    has_failed = answer.sentences and not answer.sentences[0].supported
    return None if has_failed and job.checker.tells_of_a_gap(answer.sentences[0].text, draft.language) else answer


def _opposite(job: Job, reading: Reading, language: str, was_yes: bool) -> Answer | None:
    """Return the opposite answer, if the check bears that out and the judge is sure of it without the writer's help."""
    answer = outcome(stated(reading, language, f"{word_for(not was_yes, language)},", most=1))
    answer = outcome(verified(job, answer, language, _basis(reading, 0.5), corrects=False))
    return answer if answer.sentences and answer.sentences[0].verdict == "supported" and not answer.stopped else None


def _is_responsive(gathered: Gathered, answer: Answer, reading: Reading, language: str) -> bool:
    """Return whether it gives what was asked for. One that failed its check counts only if a source does."""
    text = answer.text
    if not any(sentence.verdict == "supported" for sentence in answer.sentences):
        # Its source is about someone else, or the model could point to no source and answered from memory.
        if gathered.unknown_names or next(iter(reading.quote_odds.values())) < GUESSED_QUOTE:
            return False
        closest = gathered.job.checker.closest(text, language, _basis(reading))
        text = " ".join(excerpt.readable for excerpt in dict.fromkeys([closest, *reading.quoted]))
    return Extraction(reading.model, text, reading.question, reading.stop).chance() >= _RESPONSIVE


def _basis(reading: Reading, chance_of_yes: float | None = None) -> Basis:
    return Basis(reading.excerpts, reading.question, reading.quoted, chance_of_yes=chance_of_yes)
