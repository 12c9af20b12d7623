"""A passage that a search found."""

from dataclasses import dataclass

from citelight.domain.documents import Passage, Source


@dataclass(frozen=True)
class Hit:
    source: Source
    passage: Passage
    score: float = 0
    """What the hits are ordered by."""
    relevance: float | None = None
    """The reranker's log-odds that it answers the question; None where that model cannot judge."""
    likeness: float = 0
    older: tuple["Hit", ...] = ()
    """The same place in earlier versions of the document."""
    is_superseded: bool = False

    def labelled(self, text: str) -> str:
        return f"{self.source.title_in_folder}\n{text}"
