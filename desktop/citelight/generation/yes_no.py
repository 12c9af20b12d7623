"""Settle a yes-or-no question by the model's odds, so that the verdict is always the answer's first word."""

from dataclasses import dataclass, replace

from citelight.answering.answer import Answer
from citelight.generation.reading import Reading
from citelight.language.yes_no import word_for
from citelight.translation import tr

_SURE, _UNKNOWN, _SURELY_UNKNOWN = 0.6, 0.6, 0.9


@dataclass(frozen=True)
class YesOrNo:
    opening: str
    """Yes or No in the question's language, with a comma, so that the reason follows."""
    is_sure: bool


def yes_or_no(reading: Reading, language: str, *, is_settled: bool) -> YesOrNo | None:
    """Return None if the sources do not say. A verdict may follow from quotes that do not state it outright."""
    reading.repeat_question()
    odds = reading.weigh("Answer (yes, no or unknown):", ("yes", "no", "unknown"))
    if odds["unknown"] > (_SURELY_UNKNOWN if is_settled else _UNKNOWN):
        return None
    return YesOrNo(f"{word_for(odds['yes'] > odds['no'], language)},", max(odds["yes"], odds["no"]) >= _SURE)


def with_doubt(answer: Answer, verdict: YesOrNo) -> Answer:
    if verdict.is_sure or not answer.sentences or not answer.sentences[0].supported:
        return answer
    doubt = tr("The sources do not settle this clearly.")
    first = replace(answer.sentences[0], verdict="unsupported", citations=(), doubt=doubt)
    return replace(answer, sentences=(first, *answer.sentences[1:]))
