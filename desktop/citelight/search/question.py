"""A question, and the documents that it may be answered from."""

import unicodedata
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from citelight.errors import QuestionError
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.library.store import Library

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


def sources_in(library: Library, scope: Scope) -> dict[int, Source]:
    """The documents inside the scope, by id. Identical copies count once."""
    sources = [source for collection in scope.collections for source in library.documents.sources(collection)]
    if scope.documents:
        paths = [file.path for file in library.files.of(scope.collections[0])]
        chosen = {path for wanted in scope.documents for path in _meant(wanted, paths)}
        sources = [source for source in sources if source.path in chosen or source.collection != scope.collections[0]]
    types = {kind.lower().lstrip(".") for kind in scope.types}
    distinct: dict[str, Source] = {}
    for source in sources:
        if (not types or source.path.suffix.lower()[1:] in types) and _is_in_dates(source, scope):
            distinct.setdefault(source.digest, source)
    return {source.document: source for source in distinct.values()}


def _is_in_dates(source: Source, scope: Scope) -> bool:
    if not (scope.changed_from or scope.changed_to):
        return True
    return (scope.changed_from or date.min) <= source.stamp.day <= (scope.changed_to or date.max)


def _meant(wanted: str, paths: list[Path]) -> list[Path]:
    def folded(parts: tuple[str, ...]) -> list[str]:
        return [unicodedata.normalize("NFC", part).casefold() for part in parts]

    tail = Path(wanted).parts
    whole = Path(wanted).expanduser().resolve() if len(tail) > 1 else None
    found = [path for path in paths if path == whole or Path(printable(path)).parts[-len(tail) :] == tail]
    found = found or [path for path in paths if folded(path.parts[-len(tail) :]) == folded(tail)]
    if not found:
        raise QuestionError(f"There is no document “{printable(wanted)}” in this collection.")
    return found
