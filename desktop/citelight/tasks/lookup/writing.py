"""Write a draft answer from the quotes: a Yes or No with its reason, a calculation, or a plain statement."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from citelight.domain.answer import Answer
from citelight.domain.events import Event
from citelight.domain.request import Form
from citelight.generation.net_amounts import balance_at
from citelight.generation.reading import Reading
from citelight.generation.writing import write
from citelight.generation.yes_no import YesOrNo, yes_or_no
from citelight.tasks.gather import Gathered
from citelight.tasks.lookup.calculation import calculated
from citelight.tasks.lookup.evidence import LIKELY, Findings
from citelight.text.language import NAMES, language_of
from citelight.verification import exact
from citelight.verification.claims import claim_of

_SURELY_ARITHMETIC = 0.7
_HALF_SETTLED = 0.2
"""Quotes that hold only the figures for a sum do not quite answer the question."""
_REASON_AND_CONDITION = 2
"""Sentences after Yes or No. Whatever a model adds to those is seldom in the sources."""


@dataclass(frozen=True)
class DraftAnswer:
    """What the model wrote, with what the check needs to know of it."""

    answer: Answer
    language: str
    yes_or_no: YesOrNo | None = None
    is_calculated: bool = False
    """Code worked its figure out, so it has its verdict already."""
    is_mental_sum: bool = False
    """The model worked a figure out by itself, where code could not."""


def write_answer(gathered: Gathered, findings: Findings, form: Form) -> Generator[Event, None, DraftAnswer | None]:
    """Return None if the quotes do not settle the question."""
    reading = findings.reading
    if not reading.quoted:
        return None
    if not gathered.job.judge:  # a model that is too small to judge only puts the best quote in words
        reading.repeat_question()
        language = gathered.results[0].language
        return DraftAnswer((yield from stated(reading, language)), language)
    language = language_of(reading.question, {*gathered.job.sources.languages, "en"})
    if form != "yes_no":
        return (yield from _fact(gathered, findings, language, form))
    verdict = yes_or_no(reading, language, is_settled=findings.odds >= LIKELY)
    if not verdict:
        return None
    answer = yield from stated(reading, language, verdict.opening, most=_REASON_AND_CONDITION)
    return DraftAnswer(answer, language, verdict)


def _fact(
    gathered: Gathered, findings: Findings, language: str, form: Form
) -> Generator[Event, None, DraftAnswer | None]:
    reading = findings.reading
    has_operands = findings.odds >= _HALF_SETTLED and reading.has_figures and not findings.is_of_several
    may_calculate = has_operands and form in ("fact", "quantity")
    if (
        may_calculate
        and _asks_for_a_sum(reading, form)
        and (answer := (yield from calculated(gathered, reading, language)))
    ):
        return DraftAnswer(answer, language, is_calculated=True)
    if findings.odds < LIKELY:
        return None
    reading.note_what_the_quotes_leave_out(is_of_several=findings.is_of_several)
    reading.repeat_question()
    # What an earlier mail said is shown beside the answer. In a sentence of its own, it would read as if it held.
    draft = DraftAnswer((yield from stated(reading, language, most=1 if findings.older else None)), language)
    claim = claim_of(draft.answer.text, language, reading.question)
    if not may_calculate or draft.answer.stopped or not exact.doubt(claim, reading.excerpts):
        return draft
    # A figure that no source has was probably worked out in the model's head, where it goes wrong.
    if answer := (yield from calculated(gathered, reading, language, is_needed=True)):
        return DraftAnswer(answer, language, is_calculated=True)
    return replace(draft, is_mental_sum=reading.needs_arithmetic() >= LIKELY)


def _asks_for_a_sum(reading: Reading, form: Form) -> bool:
    if form != "quantity" and not reading.wants_a_number():
        return False
    if balance_at(reading.quoted[0], reading.excerpts):  # the sum that a gross figure calls for is on the page already
        return False
    return reading.needs_arithmetic() >= _SURELY_ARITHMETIC


def stated(
    reading: Reading, language: str, opening: str = "", *, most: int | None = None
) -> Generator[Event, None, Answer]:
    """Have the model write the answer under its notes, in at most so many sentences."""
    is_english = {language, *(excerpt.hit.source.language for excerpt in reading.excerpts)} == {"en"}
    lead = "Answer:" if is_english else f"Answer in {NAMES[language]}:"
    return (yield from write(reading, language, lead=lead, opening=opening, most=most))
