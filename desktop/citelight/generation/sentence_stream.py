"""Cut the model's stream of text into sentences as it arrives, and notice when it goes round in circles."""

import regex

from citelight.domain.blocks import Span
from citelight.text.terms import squeezed
from citelight.verification.claims import claim_spans

_ITEM = regex.compile(r"[-*•]|\d+[.)]")


class Draft:
    def __init__(self, language: str) -> None:
        self.spans: list[Span] = []
        """The spans of the complete sentences. One is complete when the next has well begun."""
        self.is_repeating = False
        self._language = language
        self._written = ""

    @property
    def text(self) -> str:
        return self._written[: self.spans[-1][1]] if self.spans else ""

    def add(self, piece: str) -> str:
        """Return the text that may now be shown."""
        before = len(self._written)
        if not before and piece.lstrip().startswith("you"):  # the model copies the word from its instruction
            piece = piece.replace("you", "You", 1)
        self._written = (self._written + piece).lstrip()
        self._keep([span for span in self._open_spans()[:-1] if len(self._written) - span[1] > 3])
        return self._written[before:]

    def finish(self) -> None:
        self._keep(self._open_spans())

    def _keep(self, spans: list[Span]) -> None:
        for span in spans:
            self.is_repeating = self.is_repeating or self._is_repeat(self._written[slice(*span)])
            if not self.is_repeating:
                self.spans.append(span)

    def _is_repeat(self, text: str) -> bool:
        """Return whether the model has begun to repeat itself with this sentence. Two lists may share an item."""
        same = [squeezed(text) == squeezed(self._written[start:end]) for start, end in self.spans]
        return len(text) > 20 and any(same) and (not _ITEM.match(text) or same[-1] or sum(same) > 1)

    def _open_spans(self) -> list[Span]:
        return claim_spans(self._written, self._language, len(self.text))
