"""Read plain text: rejoin wrapped lines, and recognise headings, lists and tab-separated rows."""

import re
from collections.abc import Iterator

from citelight.domain.blocks import CELL, Block, Document, Kind, assemble, one_line
from citelight.readers.lines import LIST_MARKER, continues, joiner
from citelight.readers.original import Original
from citelight.text.sentences import pieces

_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
_NUMBERED_TITLE = re.compile(r"(\d+(\.\d+)*\.?|(article|section|chapter|part)\s+\w+[.:]?)\s+\S.*", re.IGNORECASE)
_WRAP_WIDTHS = range(55, 121)
_LONGEST_PARAGRAPH = 20_000


def read(original: Original) -> Document:
    return assemble(blocks_of(original.text().splitlines()))


def blocks_of(lines: list[str]) -> Iterator[Block]:
    # In a file wrapped by hand or by mail, nearly all lines stop at one width.
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    width = lengths[len(lengths) * 49 // 50] if len(lengths) > 2 else 0
    wrapped = width in _WRAP_WIDTHS and sum(map(continues, lines, lines[1:])) > len(lengths) / 5
    parts: list[str] = []
    previous = ""
    in_table = False
    for raw in [*lines, ""]:
        line = one_line(raw)
        cells = [one_line(cell) for cell in raw.strip(" ").split("\t")]
        is_row = sum(map(bool, cells)) > 1 and not LIST_MARKER.match(line)
        full = wrapped and len(previous.rstrip()) + len(line.partition(" ")[0]) >= width - 5
        underline = _UNDERLINE.fullmatch(raw) if len(parts) == 1 else None
        if underline:
            yield Block(Kind.HEADING, parts.pop(), level=1 if "=" in raw else 2)
        elif parts and line and not is_row and not LIST_MARKER.match(line) and (full or continues(previous, line)):
            parts += [joiner(previous, line), line]
        else:
            if parts:
                text = "".join(parts)
                yield from (_classified(text[a:b]) for a, b in pieces(text, (0, len(text)), _LONGEST_PARAGRAPH))
            parts = [line] if line and not is_row else []
            if is_row:
                named = not in_table and len(cells) > 2 and not any(cell[:1].isdigit() for cell in cells)
                yield Block(Kind.HEADER_ROW if named else Kind.ROW, CELL.join(cells))
        previous, in_table = raw, is_row


def _classified(text: str) -> Block:
    if len(text) <= 70 and not text.endswith((".", ",", ";", "。")) and sum(map(str.isalpha, text)) > 3:
        if text.isupper() and ": " not in text:
            return Block(Kind.HEADING, text, level=1)
        words = re.findall(r"[^\W\d]{4,}", text)
        if _NUMBERED_TITLE.fullmatch(text) and all(word[0].isupper() for word in words):
            return Block(Kind.HEADING, text, level=2)
    return Block(Kind.ITEM, text, level=1) if LIST_MARKER.match(text) else Block(Kind.PARAGRAPH, text)
