"""Settle a yes-or-no question by the model's odds, so that the verdict is always the answer's first word."""

from dataclasses import dataclass

from citelight.generation.reading import Reading
from citelight.text.yes_no import opening_for, word_for

_SURE, _UNKNOWN, _SURELY_UNKNOWN = 0.6, 0.6, 0.9


@dataclass(frozen=True)
class YesOrNo:
    chance_of_yes: float
    language: str

    @property
    def is_yes(self) -> bool:
        return self.chance_of_yes > 0.5

    @property
    def word(self) -> str:
        return word_for(self.is_yes, self.language)

    @property
    def opening(self) -> str:
        return opening_for(self.is_yes, self.language)

    @property
    def is_sure(self) -> bool:
        return max(self.chance_of_yes, 1 - self.chance_of_yes) >= _SURE


def yes_or_no(reading: Reading, language: str, *, is_settled: bool) -> YesOrNo | None:
    """Return the model's verdict, or None if the sources do not say.

    A verdict may follow from quotes that do not state it outright.
    """
    reading.repeat_question()
    odds = reading.weigh("Answer (yes, no or unknown):", ("yes", "no", "unknown"))
    if odds["unknown"] > (_SURELY_UNKNOWN if is_settled else _UNKNOWN):
        return None
    return YesOrNo(odds["yes"] + odds["unknown"] / 2, language)
