"""Turn the model's stream of text into checked sentences, as it arrives."""

import regex

from citelight.answering.answer import Sentence
from citelight.answering.citing import Citer
from citelight.answering.prompt import NOT_STATED
from citelight.language.sentences import Span, sentence_spans
from citelight.language.terms import squeezed

_DECLINES = regex.compile(
    rf"\W*({NOT_STATED}\b|I (do not|don't|cannot|can't) (know|find|answer|have)"
    r"|the (provided |given )?(sources?|documents?|text) (do|does) not "
    r"(say|state|mention|provide|contain|specify|hold))",
    regex.IGNORECASE,
)
_BARE_REPLY = regex.compile(r"\W*(yes|no|true|false|ja|nein|sí|oui|non)\W*", regex.IGNORECASE)


class Draft:
    def __init__(self, citer: Citer, language: str) -> None:
        self.sentences: list[Sentence] = []
        self._citer, self._language = citer, language
        self._text = ""
        self._shown = 0
        self._checked = 0
        self.repeats = False
        """A small model can go round in circles. The repeated sentence is dropped, and writing should end."""

    @property
    def text(self) -> str:
        return self._text[: self._checked]

    @property
    def declines(self) -> bool:
        return bool(_DECLINES.match(self._text))

    def add(self, piece: str) -> str:
        """Returns the text that may now be shown."""
        self._text = (self._text + piece).lstrip()
        if self.declines or NOT_STATED.casefold().startswith(self._text.casefold()):
            return ""
        new, self._shown = self._text[self._shown :], len(self._text)
        return new

    def check(self, *, finished: bool = False) -> list[Sentence]:
        """The sentences completed since the last call. One is complete when the next has well begun."""
        spans = self._spans()
        if not finished:
            spans = [span for span in spans[:-1] if len(self._text) - span[1] > 3]
        first = len(self.sentences)
        for start, end in spans:
            text = self._text[start:end]
            self.repeats |= len(text) > 20 and any(squeezed(text) == squeezed(s.text) for s in self.sentences)
            if not self.repeats:
                self.sentences.append(self._citer.cite(text, start))
                self._checked = end
        return self.sentences[first:]

    def _spans(self) -> list[Span]:
        spans: list[Span] = []
        for line in regex.finditer(r"[^\n]+", self._text, pos=self._checked):
            for low, high in sentence_spans(line[0], self._language):
                # "Yes." is checked with the sentence that gives its reason.
                start = spans.pop()[0] if spans and _BARE_REPLY.fullmatch(self._text[slice(*spans[-1])]) else None
                spans.append((line.start() + low if start is None else start, line.start() + high))
        return spans
