"""Group printed lines into headings, paragraphs, table rows and running headers."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citelight.domain.blocks import CELL, ROWS, Anchor, Block, Kind
from citelight.readers.lines import LIST_MARKER, continues, joiner
from citelight.readers.printed_lines import EMPTY_CELL, Line
from citelight.readers.printed_tables import align_cells

_AMOUNT = re.compile(
    r"(?:CHF|EUR|USD|GBP)?[$€£(−–—+ -]*(?!(19|20)\d\d\b)\d[\d.,'’` ]*[)%$€£ ⁰¹²³⁴-⁾]*(?:CHF|EUR|USD|GBP)?"
)
_RUN = re.compile(
    r"(?P<surrogates>[\ud800-\udbff][\udc00-\udfff])|(?P<empty_cell>\x1f)|(?P<hyphen>\ufffe)"
    r"|(?:[^\ud800-\udfff \t\x1f\ufffe]+|[ \t](?<![ \t]{2}))++"
)
_FIELD = re.compile(r"[A-Z][\w #./()%-]{1,25}: \S")
"""A line of a form, which ends where its value does."""
_COMPOUND = re.compile(r"\b[^\W\d]++-[^\W\d]+")


@dataclass(frozen=True)
class _Typography:
    """The type sizes, line spacing and hyphenated words that are usual in a document."""

    size: float
    leading: float
    """The step from one baseline of a paragraph to the next, in font sizes."""
    heading_sizes: list[int]
    compounds: frozenset[str]


def blocks_of(pages: list[list[Line]]) -> Iterator[Block]:
    typography = _typography(pages)
    running = _running_lines(pages, typography)
    for number, lines in enumerate(pages, 1):
        groups: list[tuple[Kind, list[Line]]] = []
        for line in align_cells(lines):
            kind = Kind.MARGIN if (number, line.characters[0]) in running else _kind(line, typography)
            if groups and _joins(*groups[-1], kind, line, typography):
                groups[-1][1].append(line)
            else:
                groups.append((kind, [line]))
        yield from _with_tables([_block(kind, group, number, typography) for kind, group in groups])


def usual_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.units)
    return sizes.most_common(1)[0][0] if sizes else 11.0


def _typography(pages: list[list[Line]]) -> _Typography:
    lines = list(itertools.chain.from_iterable(pages))
    size, sizes = usual_size(lines), {line.size for line in lines}
    steps = [
        (below.baseline - above.baseline) / max(below.size, 1)
        for above, below in itertools.pairwise(lines)
        if below.baseline > above.baseline and continues(above.units, below.units)
    ]
    larger = sorted({round(other) for other in sizes if other >= size}, reverse=True)
    compounds = (word.lower() for line in lines if "-" in line.units for word in _COMPOUND.findall(line.units))
    return _Typography(size, statistics.median(steps) if steps else 1.4, larger, frozenset(compounds))


def _running_lines(pages: list[list[Line]], typography: _Typography) -> set[tuple[int, int]]:
    """Find running headers and footers, and return the page and first character of each."""
    places: dict[tuple[object, ...], list[tuple[int, Line]]] = {}
    for number, lines in enumerate(pages, 1):
        ordered = sorted(lines, key=lambda line: line.baseline)
        for line in ordered[:2] + ordered[2:][-2:]:
            text = line.units
            keys: list[tuple[object, ...]] = [(text, round(line.baseline / 8))]
            for figure in re.finditer(r"\d{1,4}", text):
                # "Invoice 1001" on page 1 and a large "Unit 2" on page 2 count along, but are no page numbers.
                ahead = int(figure[0]) - number
                if text.isdigit() or (ahead <= 1 and line.size <= typography.size * 1.1):
                    keys.append((text[: figure.start()], ahead, text[figure.end() :]))
            for key in keys:
                places.setdefault(key, []).append((number, line))
    running = set()
    for found in places.values():
        # A repeated row names a table's columns, and a short page may be nothing but its repeated lines.
        found = [(n, line) for n, line in found if line.units.count(CELL) < 3 and len(pages[n - 1]) > 4]
        if len(found) >= max(2 if len(pages) == 2 else 3, min(12, len(pages) * 0.3)):
            # Words stay searchable once: a running header may be the only place that names the company.
            _, first = found[0]
            repeats = found[1:] if any(map(str.isalpha, first.units)) else found
            running |= {(number, line.characters[0]) for number, line in repeats}
    return running


def _kind(line: Line, typography: _Typography) -> Kind:
    text = line.units
    if CELL in text or line.is_ruled_row:
        return Kind.ROW
    stands_out = line.size >= typography.size * 1.15 or (line.bold and line.size >= typography.size * 0.9)
    if stands_out and len(text) <= 120 and sum(map(str.isalpha, text)) > 1:
        return Kind.HEADING
    return Kind.ITEM if LIST_MARKER.match(text) else Kind.PARAGRAPH


def _joins(kind: Kind, group: list[Line], next_kind: Kind, line: Line, typography: _Typography) -> bool:
    last = group[-1]
    if kind in (Kind.ROW, Kind.MARGIN) or next_kind in (Kind.ROW, Kind.MARGIN):
        return False
    if _FIELD.match(last.units) and _FIELD.match(line.units) and len(last.units) < 70:
        return False
    if last.hyphenated or (next_kind is not Kind.ITEM and continues(last.units, line.units)):
        return True  # also from the foot of one column to the head of the next
    step = (line.baseline - last.baseline) / max(line.size, last.size, 1)
    if abs(step) < 0.5:
        return line.left > last.left and line.left - last.right < 3 * line.size  # a raised mark, or a lone bullet
    ends_sentence = last.units.rstrip('"”’)').endswith((".", "!", "?", ":", ";", "。"))
    leeway = 1 if ends_sentence or kind is Kind.HEADING else last.size * 0.27  # small capitals, formulas
    if (kind is Kind.HEADING) != (next_kind is Kind.HEADING) or abs(line.size - last.size) > leeway:
        return False
    if kind is Kind.HEADING:
        return 0 < step < 1.6
    if next_kind is Kind.ITEM and (ends_sentence or not line.units[0].isalnum() or kind is Kind.ITEM):
        return False
    first_word = len(line.units.partition(" ")[0][:20]) * line.size * 0.6
    is_full = last.right + first_word + line.size >= max(line.right, *(other.right for other in group[-5:]))
    if step < 0:
        return is_full and not ends_sentence and len(group) > 1 and line.left > last.right - line.size
    is_indented = ends_sentence and kind is not Kind.ITEM and line.left > last.left + line.size * 0.8
    return step <= typography.leading * 1.2 and is_full and len(last.units) > 20 and not is_indented


def _block(kind: Kind, lines: list[Line], page: int, typography: _Typography) -> Block:
    text = ""
    anchors: list[Anchor] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous:
            text += (
                _hyphen(previous.units, line.units, typography)
                if previous.hyphenated
                else joiner(previous.units, line.units)
            )
        if line.units.isprintable() and "  " not in line.units:  # most lines are a single run
            anchors += _anchors(len(text), line.characters)
            text += line.units
            continue
        for run in _RUN.finditer(line.units):
            if run["hyphen"]:
                text += _hyphen(line.units[: run.start()], line.units[run.end() :], typography)
                continue
            piece = run[0].encode("utf-16", "surrogatepass").decode("utf-16") if run["surrogates"] else run[0]
            if not run["empty_cell"]:
                anchors += _anchors(len(text), line.characters[run.start() : run.start() + len(piece)])
            text += piece.replace(EMPTY_CELL, CELL)
    if lines[-1].hyphenated:
        text += "-"
    if kind is Kind.HEADING and (len(text) > 200 or text.endswith(",") or (len(text) > 60 and text.endswith("."))):
        kind = Kind.PARAGRAPH
    level = 1 if kind is Kind.ITEM else 0
    if kind is Kind.HEADING:
        level = min(4, 1 + sum(size > round(lines[0].size) for size in typography.heading_sizes))
    return Block(kind, text, page, level, anchors=tuple(anchors))


def _anchors(offset: int, characters: Sequence[int]) -> Iterator[Anchor]:
    if isinstance(characters, range):
        yield Anchor(offset, characters.start, len(characters))
        return
    starts = [i for i, (a, b) in enumerate(itertools.pairwise(characters), 1) if b != a + 1]
    for start, end in itertools.pairwise([0, *starts, len(characters)]):
        yield Anchor(offset + start, characters[start], end - start)


def _hyphen(line: str, following: str, typography: _Typography) -> str:
    """Keep a hyphen at the end of a line only if it belongs to the word."""
    halves = re.split(r"\W", line)[-1], re.split(r"\W", following)[0]
    is_broken_word = halves[0].isalpha() and halves[1].islower()
    return "" if is_broken_word and "-".join(halves).lower() not in typography.compounds else "-"


def _with_tables(blocks: list[Block]) -> list[Block]:
    """Keep labels between rows inside their table, and mark the rows that name its columns."""
    for i in range(1, len(blocks) - 1):
        following = next((block for block in blocks[i + 1 : i + 3] if block.kind is Kind.ROW), None)
        is_label = len(blocks[i].text) < 70 and blocks[i].kind is not Kind.MARGIN
        if is_label and following and blocks[i - 1].kind is Kind.ROW and not _starts_table(following, blocks[i - 1]):
            blocks[i] = replace(blocks[i], kind=Kind.ROW, level=0)
    marked: list[Block] = []
    for is_table, group in itertools.groupby(blocks, lambda block: block.kind in ROWS):
        rows = list(group)
        if is_table and len(rows) > 1:
            first_figures = next((i for i, row in enumerate(rows) if _has_amount(row)), len(rows))
            without_figures = 1 if rows[0].text.count(CELL) > 1 else 0
            count = first_figures if first_figures < min(len(rows), 6) else without_figures
            while count and CELL not in rows[count - 1].text:
                count -= 1
            rows[:count] = [replace(row, kind=Kind.HEADER_ROW) for row in rows[:count]]
        marked += rows
    return marked


def _starts_table(row: Block, above: Block) -> bool:
    return _has_amount(above) and not _has_amount(row)


def _has_amount(row: Block) -> bool:
    return any(_AMOUNT.fullmatch(cell) for cell in row.text.split(CELL)[1:])
