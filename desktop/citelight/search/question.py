"""A question, and the documents that it may be answered from."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from citelight.errors import QuestionError
from citelight.folders import printable

LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Scope:
    collections: tuple[int, ...]
    documents: tuple[str, ...] = ()
    """File names or paths in the first collection; none means all."""
    types: tuple[str, ...] = ()
    """Extensions, without the dot."""
    changed_from: date | None = None
    changed_to: date | None = None

    def described(self) -> str:
        """For example, "PDF documents, and 1 more collection"."""
        kind = " or ".join(kind.upper().lstrip(".") for kind in self.types)
        text = f"{kind} documents" if kind else "All documents"
        if self.documents:
            text = f"{len(self.documents)} documents" if self.documents[1:] else printable(Path(self.documents[0]).name)
        if others := len(self.collections[1:]):
            text += f", and {others} more collection{'s' * (others > 1)}"
        days = [f"{word} {day}" for word, day in (("from", self.changed_from), ("to", self.changed_to)) if day]
        return f"{text}, changed {' '.join(days)}" if days else text


@dataclass(frozen=True)
class Question:
    text: str
    scope: Scope
    history: tuple[str, ...] = ()
    """The chat so far: a question, its answer, and so on."""

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_QUESTION:
            raise QuestionError(
                f"That question is too long for the model. Keep it under {LONGEST_QUESTION:,} characters. "
                "To ask about a long text, add it as a document."
            )
        # Half an emoji, as JSON and some keyboards can give, is no text to SQLite or a tokenizer.
        object.__setattr__(self, "text", printable(self.text).replace("\0", " ").strip())
        object.__setattr__(self, "history", tuple(printable(turn[:LONGEST_QUESTION]) for turn in self.history))
