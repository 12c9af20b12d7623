"""Give a short passage the sentences around it, so that what runs over its edge is seen whole."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from citelight.domain.documents import Passage
from citelight.retrieval.hit import Hit
from citelight.storage.library import Library
from citelight.storage.passages import LONGEST


def widened(library: Library, hits: Sequence[Hit], limit: int) -> list[Hit]:
    """Return the first hits that say something new, each widened as far as it overlaps no other."""
    shown: list[Hit] = []
    for hit in hits:
        if len(shown) == limit:
            break
        taken = [(h.passage.start, h.passage.end) for h in shown if h.passage.document == hit.passage.document]

        def is_free(span: tuple[int, int], taken: list[tuple[int, int]] = taken) -> bool:
            return not any(start <= span[0] < end for start, end in taken)

        own = list(filter(is_free, _spans(hit.passage)))
        if not own:
            continue
        around = library.passages.get([hit.passage.id - 1, hit.passage.id + 1])
        before, after = (_spans(around.get(hit.passage.id + step), like=hit.passage) for step in (-1, 1))
        spans = _grown(
            own, list(itertools.takewhile(is_free, reversed(before))), list(itertools.takewhile(is_free, after))
        )
        start, end = spans[0][0], spans[-1][1]
        text = library.layout.text(hit.passage.document, start, end)
        if len(text) == end - start:  # otherwise it was removed just now
            sentences = tuple((low - start, high - start) for low, high in spans)
            near = (passage for passage in (hit.passage, *around.values()) if _place(passage) == _place(hit.passage))
            rows = tuple(sorted({row for passage in near for row in passage.rows}))
            passage = replace(hit.passage, start=start, text=text, sentences=sentences, rows=rows)
            shown.append(replace(hit, passage=passage))
    return shown


def _spans(passage: Passage | None, like: Passage | None = None) -> list[tuple[int, int]]:
    """Return the spans of a passage's sentences in the document's text.

    A neighbour counts only on the same page, under the same headings.
    """
    if passage is None or (like and _place(passage) != _place(like)):
        return []
    return [(passage.start + low, passage.start + high) for low, high in passage.sentences]


def _place(passage: Passage) -> tuple[object, ...]:
    return passage.document, passage.place, passage.heading, passage.columns


def _grown(
    spans: list[tuple[int, int]], before: list[tuple[int, int]], after: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    while before or after:
        for side in (after, before):
            if side and max(side[0][1], spans[-1][1]) - min(side[0][0], spans[0][0]) <= LONGEST:
                spans = sorted([*spans, side.pop(0)])
            else:
                side.clear()
    return spans
