"""Decide that the documents hold no answer, and say so usefully."""

from collections.abc import Sequence

from citelight.answering.choosing import Excerpt
from citelight.search.finder import Results

_LEAST_EVIDENCE = 0.0
_LEAST_COVERAGE = 0.25
_LEAST_LIKENESS = 0.45


def has_evidence(results: Results, excerpts: Sequence[Excerpt], *, multilingual: bool) -> bool:
    return bool(excerpts)


def refusal(results: Results, scope: str, unread: int) -> str:
    """Says what was searched, and what could not be."""
    count = f"{results.documents:,} document{'' if results.documents == 1 else 's'}"
    within = "" if scope == "All documents" else f" ({scope})"
    text = f"I found no answer in your documents. I searched {count}{within} for “{' '.join(results.asked.split())}”."
    if not results.documents:
        text = f"There are no documents to search{within} yet."
    if unread:
        text += f" {unread:,} {'file has' if unread == 1 else 'files have'} not been read, and may hold the answer."
    return text
