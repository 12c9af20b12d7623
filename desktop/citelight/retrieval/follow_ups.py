"""Find the earlier question that a search should keep in mind, where no chat model has restated the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from citelight.models.search_models import SearchModels
from citelight.text.terms import content_terms

_LOOK_BACK = 3
_RELATED = 0.15
_FEW_TERMS = 2
"""So few cannot show by their meaning whether the topic has changed."""
_YEAR = regex.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


class Exchange(NamedTuple):
    question: str
    answer: str


def exchanges_in(history: Sequence[str]) -> list[Exchange]:
    """Pair each question of a chat with its answer, which is empty if the chat ends on the question."""
    return list(map(Exchange, history[::2], [*history[1::2], ""]))


@dataclass(frozen=True)
class FollowUp:
    subject: str
    """The earlier questions that this one would go on from."""
    reliance: float
    """The weight of the search with the subject, against the search without it. It is 0 after a change of topic."""


def follow_up_of(
    question: str, history: Sequence[str], models: SearchModels, unnamed: Callable[[str, str], str]
) -> FollowUp:
    """Return the earlier subject that the question follows, and how far it relies on that.

    `unnamed(earlier, later)` takes from the earlier question the documents that the later one replaces.
    """
    earlier = exchanges_in(history)[-_LOOK_BACK:]
    if not earlier:
        return FollowUp("", 0)
    subjects = [""]
    for asked, _ in earlier:
        before = _without_replaced(subjects[-1], asked, unnamed) if _is_short(asked) else ""
        subjects.append(f"{before} {asked}".strip())
    exchanges = [f"{subject} {answer[:300]}" for subject, (_, answer) in zip(subjects[1:], earlier, strict=True)]
    vectors = models.embed([question, *exchanges])
    closeness = [models.likeness(cosine) for cosine in (vectors[1:] @ vectors[0]).tolist()]
    subject = subjects[-1]
    if _is_short(question):
        reliance = 0.55
    elif closeness[-1] > _RELATED:
        reliance = 0.4
    elif max(closeness) > _RELATED * 1.5:  # back to an earlier subject
        subject, reliance = subjects[1 + closeness.index(max(closeness))], 0.4
    else:
        reliance = 0
    return FollowUp(_without_replaced(subject, question, unnamed), reliance)


def _is_short(question: str) -> bool:
    return len(content_terms(question, "en")) <= _FEW_TERMS


def _without_replaced(earlier: str, later: str, unnamed: Callable[[str, str], str]) -> str:
    """Take out of the earlier question the documents and the year that the later one replaces.

    "And for 2022?" asks for another year than before, not for both.
    """
    if _is_short(later):
        earlier = unnamed(earlier, later)
    if year := _YEAR.search(later):
        return _YEAR.sub(year[0] if len(_YEAR.findall(earlier)) == 1 else "", earlier)
    return earlier
