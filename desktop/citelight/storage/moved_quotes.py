"""Keep the quotes in saved chats pointing at their words when a document's text is read afresh from the same bytes."""

import json
from typing import Any

from citelight.domain.blocks import Span
from citelight.storage.blocks import Layout
from citelight.storage.database import Database

_CONTEXT = 40
"""This many characters before or after a quote tell it from the same words elsewhere."""


def move_quotes(database: Database, layout: Layout, digest: str, old_document: int, new_document: int) -> None:
    """Give saved quotes their offsets in the new text. Their words stay as they were quoted."""
    if not (turns := database.rows("SELECT id, answer FROM turns WHERE instr(answer, ?)", digest)):
        return
    old, new = layout.text(old_document), layout.text(new_document)
    if old == new:
        return

    def moved(saved: dict[str, Any]) -> dict[str, Any]:
        start, text = saved.get("start", 0), saved.get("text")
        if saved.get("digest") != digest or not text or not old.startswith(text, start):
            return saved
        if (first := new_start(old, new, (start, start + len(text)))) is None:
            return saved | {"others": []}
        spans = ((start + low, start + high) for low, high in saved.get("others", ()))
        starts = ((new_start(old, new, span), span[1] - span[0]) for span in spans)
        others = [(at - first, at - first + length) for at, length in starts if at is not None]
        return saved | {"start": first, "others": others}

    changed = ((json.dumps(json.loads(answer, object_hook=moved)), turn) for turn, answer in turns)
    database.run_many("UPDATE turns SET answer = ? WHERE id = ?", changed)


def new_start(old: str, new: str, span: Span) -> int | None:
    """Return where a span of the old text begins in the new, or None if it has gone or that is in doubt.

    The third of five places that have these words is still the third, if there are still five.
    """
    start, end = span
    for low, high in ((start, end), (max(start - _CONTEXT, 0), end), (start, end + _CONTEXT)):
        before, after = _starts_of(old[low:high], old), _starts_of(old[low:high], new)
        if len(before) == len(after) and low in before:
            return after[before.index(low)] + start - low
    return None


def _starts_of(words: str, text: str) -> list[int]:
    starts, at = [], text.find(words)
    while at >= 0:
        starts.append(at)
        at = text.find(words, at + 1)
    return starts
