"""Build a model's reply piece by piece: code writes the frame, and the model fills it in."""

import threading
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from citelight.models.chat import ChatModel
from citelight.models.message import Message

T = TypeVar("T")


@dataclass
class Completion:
    model: ChatModel
    messages: Sequence[Message]
    stop: threading.Event
    text: str = ""

    @classmethod
    def instructed(cls, model: ChatModel, instructions: str, request: str, stop: threading.Event) -> "Completion":
        """Start a reply to one request. The model keeps what it has read of the instructions for the next."""
        return cls(model, [Message("system", instructions), Message("user", request)], stop)

    def weigh(self, lead: str, words: Sequence[str], end: str = "") -> dict[str, float]:
        """Return how likely each is to come next in a line that starts with the lead. Nothing is added to the text."""
        options = [f" {option}{end}" if lead else f"{option}{end}" for option in words]
        return dict(zip(words, self.model.odds(self.messages, self.text + lead, options, self.stop), strict=True))

    def chance(self, lead: str, words: str, *, rather_than: str) -> float:
        return self.weigh(lead, (words, rather_than))[words]

    def add(self, lead: str, value: str) -> None:
        self.text += f"{lead} {value}\n"

    def choose(self, lead: str, options: Mapping[str, T]) -> T:
        """Add a line with the likeliest option, and return what that stands for."""
        odds = self.weigh(lead, list(options), end="\n")
        chosen = max(odds, key=odds.__getitem__)
        self.add(lead, chosen)
        return options[chosen]

    def agrees(self, lead: str) -> bool:
        return self.choose(lead, {"yes": True, "no": False})

    def pieces(self, lead: str, *, longest: int, grammar: str = "") -> closing[Generator[str, None, None]]:
        """Stream what the model writes after the lead. Nothing is added to the text."""
        begun = self.text + lead
        return closing(self.model.write(self.messages, begun=begun, longest=longest, grammar=grammar, stop=self.stop))

    def line(self, lead: str, *, longest: int = 48, grammar: str = "") -> str:
        """Add a line that the model writes, and return it."""
        written = ""
        with self.pieces(lead, longest=longest, grammar=grammar) as pieces:
            for piece in pieces:
                written += piece
                if "\n" in written:
                    break
        value = written.partition("\n")[0].strip()
        self.add(lead, value)
        return value
