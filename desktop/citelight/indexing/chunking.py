"""Cut a document into passages that follow its sentences, headings and pages, and fit the encoder."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from citelight.domain.blocks import ROWS, Block, Document, Kind, Span
from citelight.domain.documents import Passage
from citelight.models.tokenizer import WINDOW
from citelight.storage.passages import LONGEST
from citelight.text.sentences import pieces, sentence_spans, trimmed

TokenCounter = Callable[[Sequence[str]], list[int]]

_LONGEST_SENTENCE = 480
_HEADING_TOKENS = 32
_COLUMN_TOKENS = 48
_SENTENCE_TOKENS = WINDOW - 2 - _HEADING_TOKENS - _COLUMN_TOKENS
_SMALL = 0.25
"""A passage less full than this takes the next heading in, rather than stand alone."""


@dataclass(frozen=True, slots=True)
class _Unit:
    """A sentence, a row or a heading."""

    start: int
    end: int
    tokens: int
    block: Block
    heading: str
    columns: str


def split(document: Document, language: str, count: TokenCounter) -> list[Passage]:
    units = list(_units(document, language, count))
    contexts = list({text for unit in units for text in (unit.heading, unit.columns)})
    cost = dict(zip(contexts, count(contexts), strict=True))

    def fullness(run: list[_Unit]) -> float:
        columns = next((unit.columns for unit in run if unit.columns), "")
        tokens = 2 + cost[run[0].heading] + cost.get(columns, 0) + sum(unit.tokens for unit in run)
        return max(tokens / WINDOW, (run[-1].end - run[0].start) / LONGEST)

    runs: list[list[_Unit]] = []
    for _, group in itertools.groupby(units, lambda unit: unit.block.start):
        paragraph = list(group)
        if not runs or _stands_apart(runs[-1], paragraph, fullness):
            runs.append([])
        for unit in paragraph:
            if runs[-1] and fullness([*runs[-1], unit]) > 1:
                runs.append([])
            runs[-1].append(unit)
    return [_passage(document.text, run) for run in runs]


def _stands_apart(run: list[_Unit], paragraph: list[_Unit], fullness: Callable[[list[_Unit]], float]) -> bool:
    last, first = run[-1], paragraph[0]
    if (first.block.page, first.block.part) != (last.block.page, last.block.part):
        return True
    if first.start - last.end > 4:  # a running header lies between
        return True
    if first.columns and any(unit.columns not in ("", first.columns) for unit in run):
        return True
    if first.block.kind is Kind.HEADING:
        is_section = first.block.page is None  # in a PDF, headings are only guessed from the type
        return last.block.kind is not Kind.HEADING and (is_section or fullness(run) > _SMALL)
    # Breaking between paragraphs also keeps an edit from moving the passages after it.
    return fullness(run) > 0.5 and fullness([*run, *paragraph[:100]]) > 1


def _units(document: Document, language: str, count: TokenCounter) -> Iterator[_Unit]:
    blocks = [block for block in document.blocks if block.kind is not Kind.MARGIN]
    headings: list[Block] = []
    heading = columns = ""
    for i, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            headings = [*(above for above in headings if above.level < block.level), block]
            heading = _path([above.text for above in headings], count)
        if block.kind not in ROWS:
            columns = ""
        elif block.kind is Kind.HEADER_ROW and (i == 0 or blocks[i - 1].kind is not Kind.HEADER_ROW):
            header = itertools.takewhile(lambda row: row.kind is Kind.HEADER_ROW, blocks[i : i + 6])
            columns = _shortened("\n".join(row.text for row in header), _COLUMN_TOKENS, count)
        for (start, end), tokens in _fitted(block.text, _spans(block, language), _LONGEST_SENTENCE, count):
            yield _Unit(block.start + start, block.start + end, tokens, block, heading, columns)


def _spans(block: Block, language: str) -> list[Span]:
    if block.kind in (Kind.PARAGRAPH, Kind.ITEM):
        return sentence_spans(block.text, language)
    if block.kind in ROWS and len(block.text) <= _LONGEST_SENTENCE:
        return [(0, len(block.text))]  # with its empty cells, which keep the others under their names
    ends = itertools.accumulate(map(len, block.text.splitlines(keepends=True)), initial=0)
    lines = (trimmed(block.text, line) for line in itertools.pairwise(ends))
    return [(start, end) for start, end in lines if start < end]


def _fitted(text: str, spans: list[Span], longest: int, count: TokenCounter) -> Iterator[tuple[Span, int]]:
    spans = [piece for span in spans for piece in pieces(text, span, longest)]
    for span, tokens in zip(spans, count([text[start:end] for start, end in spans]), strict=True):
        if tokens > _SENTENCE_TOKENS:
            yield from _fitted(text, [trimmed(text, span)], (span[1] - span[0]) * 2 // 3, count)
        else:
            yield span, tokens


def _path(headings: list[str], count: TokenCounter) -> str:
    """Join the title and the nearest headings, as many as fit."""
    while len(headings) > 1 and count([" > ".join(headings)])[0] > _HEADING_TOKENS:
        del headings[1 if len(headings) > 2 else 0]
    return _shortened(" > ".join(headings), _HEADING_TOKENS, count)


def _shortened(text: str, tokens: int, count: TokenCounter) -> str:
    text = text[:300]
    while count([text])[0] > tokens:
        text = text[: len(text) * 4 // 5]
    return text


def _passage(text: str, run: list[_Unit]) -> Passage:
    start = run[0].start
    return Passage(
        start=start,
        page=run[0].block.page,
        heading=run[0].heading,
        columns=next((unit.columns for unit in run if unit.columns), ""),
        sentences=tuple((unit.start - start, unit.end - start) for unit in run),
        text=text[start : run[-1].end],
        place=run[0].block.place,
        rows=tuple(dict.fromkeys((unit.block.start, unit.block.row.number) for unit in run if unit.block.row)),
    )
