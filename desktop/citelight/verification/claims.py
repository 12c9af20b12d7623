"""Cut a text into sentences, and take from each what it claims."""

from dataclasses import dataclass

import regex

from citelight.domain.blocks import Span
from citelight.text.sentences import sentence_spans
from citelight.text.yes_no import split_opening

_MARKUP = regex.compile(r"^\s*(?:\d{1,2}[.)]|[-*•]|#+)\s+|\s*\[\d{1,2}\]|\*\*")
_HEADING = regex.compile(r"#+ .*|\*\*[^*]+\*\*:?|.*[:：]\**")


@dataclass(frozen=True)
class Claim:
    text: str
    """Without list marks, emphasis or an opening Yes or No. Empty if the sentence is only that word."""
    language: str
    question: str = ""
    opening: bool | None = None
    """Whether it answers the question with Yes or with No."""
    is_heading: bool = False
    """It is set as a heading, or leads in to a list."""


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
