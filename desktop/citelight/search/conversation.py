"""Decide whether a question leans on the chat before it, and if so, say it in full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from citelight.language.terms import content_terms
from citelight.models.searchers import SearchModels

_LOOK_BACK = 3
_RELATED = 0.15
_CARRIES_ON = regex.compile(
    r"\W*(and|but|also|then|so|what about|how about|what if|i meant?|und|aber|y|et|а|и)\s|那|.*呢\W*$", regex.IGNORECASE
)
_POINTS_BACK = regex.compile(
    r"\b((?-i:[Ii]t)|its|they|them|their|he|him|his|she|her|this|these|those|that(?= *[?.]|$)|there(?= *[?.]|$)"
    r"|ones|same|else|er|ihn|ihm|dies\w*|dafür|davon|dort|eso|ella|ellos|allí|cela|ça)\b|[它他她]",
    regex.IGNORECASE,
)
_YEAR = regex.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


@dataclass(frozen=True)
class Thread:
    subject: str
    """The earlier questions that this one would go on from."""
    reliance: float
    """From 0, after a change of topic, to 1, if it means nothing without its subject."""
    is_needed: bool = False
    """Whether its words point back. Otherwise the subject only guides the search."""


def thread_of(
    question: str, history: Sequence[str], models: SearchModels, unnamed: Callable[[str, str], str]
) -> Thread:
    """`unnamed(earlier, later)` takes from the earlier question the documents that the later one replaces."""
    earlier = list(zip(history[::2], [*history[1::2], ""], strict=False))[-_LOOK_BACK:]
    if not earlier:
        return Thread("", 0)
    subjects = [""]
    for asked, _ in earlier:
        before = _without_replaced(subjects[-1], asked, unnamed) if _is_fragment(asked) else ""
        subjects.append(f"{before} {asked}".strip())
    exchanges = [f"{subject} {answer[:300]}" for subject, (_, answer) in zip(subjects[1:], earlier, strict=True)]
    vectors = models.embed([question, *exchanges])
    closeness = [models.likeness(cosine) for cosine in (vectors[1:] @ vectors[0]).tolist()]
    subject = subjects[-1]
    words = len(content_terms(question, "en"))
    if _is_fragment(question):
        return Thread(_without_replaced(subject, question, unnamed), 0.9 if words <= 2 else 0.7, is_needed=True)
    if _POINTS_BACK.search(question) and words <= (5 if closeness[-1] > _RELATED else 3):
        return Thread(_without_replaced(subject, question, unnamed), 0.5, is_needed=True)
    if closeness[-1] > _RELATED:
        reliance = 0.4
    elif max(closeness) > _RELATED * 1.5:  # back to an earlier subject
        subject, reliance = subjects[1 + closeness.index(max(closeness))], 0.4
    else:
        reliance = 0
    return Thread(_without_replaced(subject, question, unnamed), reliance)


def _is_fragment(question: str) -> bool:
    words = len(content_terms(question, "en"))
    if _CARRIES_ON.match(question):
        return words <= 4
    # "This car" may be the one spoken of, but the question makes sense without the chat.
    pronouns = regex.sub(r"(?i)\b(this|these|those) (?=\w)", "", question)
    return words == 0 or (words <= 2 and bool(_POINTS_BACK.search(pronouns)))


def _without_replaced(earlier: str, later: str, unnamed: Callable[[str, str], str]) -> str:
    """ "And for 2022?" asks for another year than before, not for both."""
    if _is_fragment(later):
        earlier = unnamed(earlier, later)
    if year := _YEAR.search(later):
        return _YEAR.sub(year[0] if len(_YEAR.findall(earlier)) == 1 else "", earlier)
    return earlier
