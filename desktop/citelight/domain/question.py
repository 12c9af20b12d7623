"""Describe a question, and the documents that it may be answered from."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from citelight.system.errors import QuestionError
from citelight.system.paths import printable
from citelight.system.translation import tr, trn

LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Scope:
    collections: tuple[int, ...]
    documents: tuple[str, ...] = ()
    """These are names or paths of files or folders in the first collection. Having none means all of them."""
    types: tuple[str, ...] = ()
    """These are file extensions, without the dot."""
    changed_from: date | None = None
    changed_to: date | None = None

    @property
    def is_limited(self) -> bool:
        """Whether it is anything but the whole of one collection."""
        return self != Scope(self.collections[:1])

    def described(self) -> str:
        """Return the scope in words, such as "PDF documents, and 1 more collection"."""
        kind = tr(" or ").join(kind.upper().lstrip(".") for kind in self.types)
        text = tr("{kind} documents", kind=kind) if kind else tr("All documents")
        if self.documents:
            name = printable(Path(self.documents[0]).name)
            text = trn("{n} document", "{n} documents", len(self.documents)) if len(self.documents) > 1 else name
        if others := len(self.collections[1:]):
            text = trn("{where}, and {n} more collection", "{where}, and {n} more collections", others, where=text)
        limits = ((tr("from {day}"), self.changed_from), (tr("to {day}"), self.changed_to))
        days = " ".join(limit.format(day=day) for limit, day in limits if day)
        return tr("{where}, changed {days}", where=text, days=days) if days else text


@dataclass(frozen=True)
class Question:
    text: str
    scope: Scope
    history: tuple[str, ...] = ()
    """This is the chat so far: a question, its answer, and so on."""

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_QUESTION:
            raise QuestionError(
                tr(
                    "That question is too long for the model. Keep it under {longest_question:,} characters. To "
                    "ask about a long text, add it as a document.",
                    longest_question=LONGEST_QUESTION,
                )
            )
        # Half an emoji, as JSON and some keyboards can give, is no text to SQLite or a tokenizer.
        object.__setattr__(self, "text", printable(self.text).replace("\0", " ").strip())
        object.__setattr__(self, "history", tuple(printable(turn[:LONGEST_QUESTION]) for turn in self.history))
