"""Cut a text into sentences, take from each what it claims, and hold a model's odds on a claim."""

import math
from dataclasses import dataclass

import regex

from citelight.domain.blocks import Span
from citelight.text.sentences import sentence_spans
from citelight.text.yes_no import split_opening

_MARKUP = regex.compile(r"^\s*(?:\d{1,2}[.)]|[-*•]|#+)\s+|\s*\[\d{1,2}\]|\*\*")
_HEADING = regex.compile(r"#+ .*|\*\*[^*]+\*\*:?|.*[:：]\**")
_SUREST = 7.0
"""No model is believed beyond these log-odds, so that one that always sounds sure cannot overrule the other."""
_TINY = 1e-9


@dataclass(frozen=True)
class Claim:
    text: str
    """The sentence without list marks, emphasis or an opening Yes or No. It is empty if that word was all."""
    language: str
    question: str = ""
    opening: bool | None = None
    """Whether it answers the question with Yes or with No."""
    is_heading: bool = False
    """Whether it is set as a heading, or leads in to a list."""


@dataclass(frozen=True)
class Odds:
    """What one model thinks of a claim, as probabilities that add up to 1."""

    supported: float
    unknown: float
    contradicted: float

    @property
    def log_odds(self) -> float:
        """The log-odds that the claim is borne out."""
        ratio = (self.supported + _TINY) / (self.unknown + self.contradicted + _TINY)
        return max(-_SUREST, min(math.log(ratio), _SUREST))


def claim_of(sentence: str, language: str, question: str) -> Claim:
    opening, rest = split_opening(" ".join(_MARKUP.sub("", sentence).split()))
    text = rest if opening is None else rest[:1].upper() + rest[1:]
    is_heading = opening is None and bool(_HEADING.fullmatch(sentence))
    return Claim(text, language, " ".join(question.split()), opening if question else None, is_heading)


def claim_spans(text: str, language: str, start: int = 0) -> list[Span]:
    """Return the span of each sentence. A bare Yes or No goes with the sentence that gives its reason."""
    spans: list[Span] = []
    for line in regex.finditer(r"[^\r\n]+", text, pos=start):
        for low, high in sentence_spans(line[0], language):
            follows_bare_word = spans and not split_opening(text[slice(*spans[-1])])[1]
            spans.append((spans.pop()[0] if follows_bare_word else line.start() + low, line.start() + high))
    return spans
