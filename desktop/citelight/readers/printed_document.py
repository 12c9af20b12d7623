"""Make a document of printed pages, some of which may be pictures."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from citelight.domain.blocks import Block, Box, Document, PageId, Part, Patch, assemble
from citelight.readers.columns import in_reading_order
from citelight.readers.geometry import named
from citelight.readers.layout import blocks_of, usual_size
from citelight.readers.line_numbers import without_line_numbers
from citelight.readers.original import Original
from citelight.readers.printed_lines import Line
from citelight.readers.scans.scan import Scan, ScanLine
from citelight.system.translation import tr

_SCANNED = 1 << 24
"""Recognised characters are numbered from here, past any page's own."""
_LARGER = 1.35
"""The height of a recognised line is so uncertain that only one this much above the usual stands out."""
_PAGES = Part("pages")


@dataclass(frozen=True)
class Page:
    lines: Sequence[Line] = ()
    needs_scan: bool = False
    covered: Sequence[Box] = ()
    """Where its own text lies, which a scan would find again."""
    added: Sequence[Block] = ()
    """What lies over its text and is read after it: a form's values, comments and watermarks."""
    is_damaged: bool = False
    has_attachments: bool = False
    garbled_characters: int = 0
    """How many characters it has whose fonts give the wrong letters."""


@dataclass
class _Scanned:
    lines: list[Line] = field(default_factory=list)
    words: list[Box | None] = field(default_factory=list)
    """For each character, the box of its word."""


def document_of(original: Original, pages: Sequence[Page]) -> Document:
    wanted = [PageId(original.member, number) for number, page in enumerate(pages, 1) if page.needs_scan]
    scans = {page.number: original.scans[page] for page in wanted if page in original.scans}
    size = usual_size([line for page in pages for line in page.lines])
    scanned: defaultdict[int, _Scanned] = defaultdict(_Scanned)
    for number, scan in scans.items():
        scanned[number] = _scanned([line for line in scan.lines if not _is_in(line, pages[number - 1].covered)], size)
    printed = blocks_of([[*page.lines, *scanned[number].lines] for number, page in enumerate(pages, 1)])
    blocks = [_with_word_boxes(block, scanned[block.page or 0].words) for block in printed]
    blocks += [replace(block, page=number) for number, page in enumerate(pages, 1) for block in page.added]
    gaps = []
    damaged = [number for number, page in enumerate(pages, 1) if page.is_damaged]
    damaged += [number for number, scan in scans.items() if scan.trouble == "damaged"]
    if damaged:
        gaps.append(
            tr("{named} could not be read: the file is damaged there. Get a new copy of it.", named=named(damaged))
        )
    if failed := [number for number, scan in scans.items() if scan.trouble == "failed"]:
        gaps.append(
            tr(
                "{named} could not be read, perhaps for lack of memory. Close other programs, and retry.",
                named=named(failed),
            )
        )
    if illegible := [number for number, scan in scans.items() if _is_illegible(scan, pages[number - 1])]:
        gaps.append(
            tr(
                "{named} could not be read in full: the text may be blurred, handwritten, or in a script that "
                "Citelight cannot read from pictures. Add a sharper copy, or one with real text.",
                named=named(illegible),
            )
        )
    if scans and not (blocks or gaps or len(scans) < len(wanted)):
        gaps.append(
            tr("No text was found in its pages.") if len(pages) > 1 else tr("No text was found in this picture.")
        )
    ordered = (replace(block, part=_PAGES) for block in sorted(blocks, key=lambda block: block.page or 0))
    return assemble(ordered, len(pages), gaps, (page for page in wanted if page.number not in scans))


def _is_illegible(scan: Scan, page: Page) -> bool:
    is_short = sum(len(line.text) for line in scan.lines) < page.garbled_characters / 2
    return scan.trouble == "illegible" or (is_short and not scan.trouble)


def _is_in(line: ScanLine, boxes: Sequence[Box]) -> bool:
    centres = [((word.box.left + word.box.right) / 2, (word.box.top + word.box.bottom) / 2) for word in line.words]
    inside = sum(any(b.left <= x <= b.right and b.top <= y <= b.bottom for b in boxes) for x, y in centres)
    return inside > len(centres) / 2


def _scanned(lines: Sequence[ScanLine], size: float) -> _Scanned:
    """Make printed lines of recognised ones, scaled so that their usual line is of the document's usual size."""
    if not lines:
        return _Scanned()
    height = statistics.median(line.height for line in lines for _ in range(len(line.text) // 8 + 1))
    scale = 1.2 * size / height
    pieces: list[Line] = []
    words: list[Box | None] = []
    for line in lines:
        first = len(words)
        words += [None] * (len(line.text) + 1)
        for word in line.words:
            words[first + word.start : first + word.end] = [word.box] * (word.end - word.start)
        is_broken = line.text.endswith("-") and line.text[-2:-1].isalpha()
        text = line.text[:-1] if is_broken else line.text
        own = round(size * line.height / height) if _LARGER * height < line.height else size
        characters = range(_SCANNED + first, _SCANNED + first + len(text))
        left, right, middle = line.left * scale, line.right * scale, line.middle * scale
        pieces.append(Line(text, characters, left, right, middle, own, hyphenated=is_broken))
    return _Scanned(list(in_reading_order(without_line_numbers(pieces))), words)


def _with_word_boxes(block: Block, words: Sequence[Box | None]) -> Block:
    if not words:
        return block

    def boxed() -> Iterator[tuple[int, Box]]:
        for offset, character, length in block.anchors:
            for i in range(length if character >= _SCANNED else 0):
                if (box := words[character - _SCANNED + i]) and not block.text[offset + i].isspace():
                    yield offset + i, box

    patches: list[Patch] = []
    for offset, box in boxed():
        start = patches.pop().start if patches and patches[-1].box is box else offset
        patches.append(Patch(start, offset + 1, box))
    return replace(block, anchors=tuple(a for a in block.anchors if a.character < _SCANNED), patches=tuple(patches))
