"""Turn the model's stream of text into checked sentences, as it arrives."""

import regex

from citelight.answering.answer import Sentence
from citelight.answering.citing import DECLINE, Citer
from citelight.answering.prompt import NOT_STATED
from citelight.language.sentences import Span, sentence_spans
from citelight.language.terms import squeezed

_ITEM = regex.compile(r"[-*•]|\d+[.)]")
_BARE_REPLY = regex.compile(r"\W*(yes|no|true|false|ja|nein|sí|oui|non)\W*", regex.IGNORECASE)


class Draft:
    def __init__(self, citer: Citer, language: str) -> None:
        self.sentences: list[Sentence] = []
        self._citer, self._language = citer, language
        self._text = ""
        self._shown = 0
        self._checked = 0
        self._repeats = False

    @property
    def text(self) -> str:
        return self._text[: self._checked]

    @property
    def declines(self) -> bool:
        """Whether all that the model has to say is that the sources hold no answer."""
        if any(sentence.citations for sentence in self.sentences):
            return False
        return not self.sentences or any(DECLINE.search(sentence.text) for sentence in self.sentences)

    @property
    def is_over(self) -> bool:
        return self._repeats or self._text.casefold().startswith(f"{NOT_STATED}.".casefold())

    def add(self, piece: str) -> str:
        """Returns the text that may now be shown. The agreed refusal never is."""
        self._text = (self._text + piece).lstrip()
        if self.is_over or NOT_STATED.casefold().startswith(self._text.casefold()):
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
            self._repeats = self._repeats or self._is_repeat(text)
            if not self._repeats:
                self.sentences.append(self._citer.cite(text, start))
                self._checked = end
        return self.sentences[first:]

    def _is_repeat(self, text: str) -> bool:
        """A small model can go round in circles. Two lists may share an item, though."""
        same = [squeezed(text) == squeezed(sentence.text) for sentence in self.sentences]
        return len(text) > 20 and any(same) and (not _ITEM.match(text) or same[-1] or sum(same) > 1)

    def _spans(self) -> list[Span]:
        spans: list[Span] = []
        for line in regex.finditer(r"[^\n]+", self._text, pos=self._checked):
            for low, high in sentence_spans(line[0], self._language):
                # "Yes." is checked with the sentence that gives its reason.
                start = spans.pop()[0] if spans and _BARE_REPLY.fullmatch(self._text[slice(*spans[-1])]) else None
                spans.append((line.start() + low if start is None else start, line.start() + high))
        return spans
