"""Cut a document into segments, and choose the sentences that stand for each."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from citelight.domain.blocks import CELL
from citelight.domain.documents import Passage, Source
from citelight.retrieval.excerpts import Excerpt, needs_previous_sentence
from citelight.retrieval.hit import Hit
from citelight.text.terms import content_terms

_SAMPLED = 60
"""Passages that are weighed in one segment, however long it is."""
_ENDS = regex.compile(r"[.!。！][\"”’)]?$")
_APPARATUS = regex.compile(
    r"(?i)\.{4}|https?:|www\.|©|\bet al\.|\bsee (also|note|item|page|table|figure)|\bpp?\. \d|arxiv"
    r"|\b(here(in|by|to|of)|pursuant|by reference|check mark|(following"
    r"|accompanying) (table|notes?)|refer to|as follows)\b"
)


def excerpts_of(source: Source, passages: Sequence[Passage]) -> list[Excerpt]:
    hits = (Hit(source, passage) for passage in passages)
    every = [Excerpt(hit, number, 0) for hit in hits for number in range(len(hit.passage.sentences))]
    return [excerpt for excerpt in every if not excerpt.is_label] or every


def size_of(excerpts: Sequence[Excerpt]) -> int:
    return sum(len(excerpt.readable.encode()) for excerpt in excerpts)


def segments(passages: Sequence[Passage], count: int) -> list[list[Passage]]:
    """Cut the passages into equal shares of the pages if there are enough of them, and otherwise of the text."""
    first, last = passages[0].page or 0, passages[-1].page or 0
    length = passages[-1].end - passages[0].start

    def number(passage: Passage) -> int:
        if last - first + 1 >= count and passage.page:
            return (passage.page - first) * count // (last - first + 1)
        return (passage.start - passages[0].start) * count // length

    return [list(group) for _, group in itertools.groupby(passages, number)]


def in_batches(excerpts: Sequence[Excerpt], size: float) -> Iterator[list[Excerpt]]:
    """Yield all the sentences, in runs of at most this size that end with their sections where they can."""
    run: list[Excerpt] = []
    used = 0
    for excerpt in excerpts:
        cost = size_of([excerpt])
        is_new = bool(run) and excerpt.hit.passage.heading != run[-1].hit.passage.heading
        if run and used + cost > size * (0.8 if is_new else 1):
            yield run
            run, used = [], 0
        run.append(excerpt)
        used += cost
    yield from filter(None, [run])


def spread(passages: Sequence[Passage], most: int = _SAMPLED) -> Sequence[Passage]:
    return passages[:: math.ceil(len(passages) / most)]


def representative(groups: Sequence[Sequence[Excerpt]], size: float) -> list[list[Excerpt]]:
    """Return each group's sentences that are richest in its frequent words: best first, and varied."""
    words = [[set(content_terms(e.text, e.hit.source.language)) for e in group] for group in groups]
    counts = [Counter(word for own in group for word in own if not word[0].isdigit()) for group in words]
    overall = sum(counts, Counter[str]())
    chosen = []
    for group, own_words, count in zip(groups, words, counts, strict=True):
        weights = {word: math.log(1 + times) * math.log(1 + overall[word]) for word, times in count.items()}
        chosen.append(_chosen(list(zip(group, own_words, strict=True)), weights, size))
    return chosen


def _chosen(candidates: list[tuple[Excerpt, set[str]]], weights: dict[str, float], room: float) -> list[Excerpt]:
    chosen: list[Excerpt] = []
    fitness = {excerpt.place: _fitness(excerpt) for excerpt, _ in candidates}

    def score(candidate: tuple[Excerpt, set[str]]) -> float:
        excerpt, words = candidate
        is_new = all(excerpt.hit.passage.heading != other.hit.passage.heading for other in chosen)
        weight = sum(weights.get(word, 0) for word in sorted(words)) / (len(words) + 8)
        return weight * fitness[excerpt.place] * (1 if is_new else 0.5)

    while candidates and (not chosen or room > 60):
        best = max(candidates, key=score)
        if chosen and fitness[best[0].place] < 0.3 <= fitness[chosen[0].place]:
            break
        chosen.append(best[0])
        room -= size_of(best[:1])
        weights = weights | {word: weights.get(word, 0) / 3 for word in best[1]}
        candidates = [other for other in candidates if other is not best and len(other[0].text.encode()) <= room]
    return chosen


def is_prose(excerpt: Excerpt) -> bool:
    text = excerpt.text
    return CELL not in text and bool(_ENDS.search(text)) and sum(map(str.isalpha, text)) > 0.6 * len(text)


def _fitness(excerpt: Excerpt) -> float:
    """Rate a sentence as a point. Prose that can stand alone is worth most, and more if it opens its section."""
    text, length = excerpt.text, len(excerpt.text.encode())
    opens = bool(excerpt.before and excerpt.before.is_label)
    fitness = (1 if is_prose(excerpt) and not _APPARATUS.search(text) else 0.15) * (1.3 if opens else 1)
    return fitness * (0.4 if needs_previous_sentence(text) else 1) * (1 if 50 <= length <= 260 else 0.5)
