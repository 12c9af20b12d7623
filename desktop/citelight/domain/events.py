"""Describe what is reported while documents are indexed and while an answer is made."""

from dataclasses import dataclass
from typing import Literal

from citelight.domain.answer import Answer, Quote


@dataclass(frozen=True)
class Progress:
    stage: Literal["reading", "embedding", "scanning"]
    done: int
    total: int
    """Both count files while reading, passages while embedding, and pages while scanning."""


@dataclass(frozen=True)
class Evidence:
    """The best quote, as soon as the search ends."""

    quote: Quote


@dataclass(frozen=True)
class Token:
    text: str


@dataclass(frozen=True)
class Status:
    """A line that says what is being done now."""

    text: str
    keeps_text: bool = False
    """Whether the text that was written before this event stays. Otherwise it is withdrawn."""


@dataclass(frozen=True)
class TaskProgress:
    """A report of how far a long answer has come."""

    text: str
    done: int
    total: int
    so_far: Answer | None


Event = Evidence | Status | Token | TaskProgress | Answer
"""The Answer always comes last, with its sentences checked."""
