"""A document's blocks and parts, as they are stored."""

import itertools
import json
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from citelight.domain.blocks import Anchor, Block, Box, Kind, Mark, Part, Patch, Row
from citelight.storage.database import Database

StoredBlock = tuple[int, str, str, int | None, int, int | None, str]

_SELECT = "SELECT start, kind, text, page, level, row, extras FROM blocks"


class Stretch(NamedTuple):
    """The span of a document's text that one part, such as a sheet or an attachment, takes up."""

    start: int
    end: int
    part: Part
    rows: int
    columns: int


def stored_block(block: Block) -> StoredBlock:
    extras = (block.marks, block.anchors, block.patches, block.row[1:] if block.row else ())
    text = json.dumps(extras, separators=(",", ":")) if any(extras) else ""
    return block.start, block.kind.value, block.text, block.page, block.level, block.row and block.row.number, text


def stretches_of(blocks: Iterable[Block]) -> list[Stretch]:
    found = []
    for part, group in itertools.groupby(blocks, lambda block: block.part):
        own = list(group)
        rows = [block.row for block in own if block.row]
        size = (rows[-1].number, max(row.columns[-1] for row in rows) + 1) if rows else (0, 0)
        found.append(Stretch(own[0].start, own[-1].end, part, *size))
    return found


def _block(stored: Any) -> Block:
    start, kind, text, page, level, number, extras = stored
    marks, anchors, patches, cells = json.loads(extras) if extras else ((), (), (), ())
    return Block(
        Kind(kind),
        text,
        page,
        level,
        tuple(Mark(*mark) for mark in marks),
        tuple(Anchor(*anchor) for anchor in anchors),
        tuple(Patch(low, high, Box(*box)) for low, high, box in patches),
        Row(number, *map(tuple, cells)) if number else None,
        start=start,
    )


class Layout:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, document: int, blocks: Sequence[StoredBlock], stretches: Sequence[Stretch]) -> None:
        self._database.run_many("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", ((document, *b) for b in blocks))
        self._database.run_many(
            "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (document, s.start, s.end, s.part.look, s.part.name, json.dumps(s.part.member), s.rows, s.columns)
                for s in stretches
            ),
        )

    def stretches(self, document: int) -> list[Stretch]:
        sql = "SELECT start, end, look, name, member, rows, columns FROM parts WHERE document_id = ? ORDER BY start"
        return [
            Stretch(start, end, Part(look, name, tuple(json.loads(member))), rows, columns)
            for start, end, look, name, member, rows, columns in self._database.rows(sql, document)
        ]

    def blocks(self, document: int, start: int = 0, end: int = 2**62) -> list[Block]:
        """Return the blocks that overlap a span of the text. Their parts are in `stretches`."""
        first = self._database.value(
            "SELECT max(start) FROM blocks WHERE document_id = ? AND start <= ?", document, start
        )
        sql = f"{_SELECT} WHERE document_id = ? AND start >= ? AND start < ? ORDER BY start"
        return list(map(_block, self._database.rows(sql, document, first or 0, end)))

    def rows(self, document: int, sheet: Stretch, numbers: range) -> list[Block]:
        sql = f"""{_SELECT} INDEXED BY blocks_by_row
            WHERE document_id = ? AND row >= ? AND row < ? AND start >= ? AND start < ? ORDER BY row"""
        return list(
            map(_block, self._database.rows(sql, document, numbers.start, numbers.stop, sheet.start, sheet.end))
        )

    def texts(self, document: int) -> list[tuple[int, str]]:
        """Return the start and the text of each of a document's blocks."""
        return self._database.rows("SELECT start, text FROM blocks WHERE document_id = ? ORDER BY start", document)

    def headings(self, document: int) -> list[Block]:
        sql = f"{_SELECT} WHERE document_id = ? AND kind = 'heading' ORDER BY start"
        return list(map(_block, self._database.rows(sql, document)))

    def with_sheets(self, documents: Container[int]) -> set[int]:
        rows = self._database.rows("SELECT document_id FROM parts WHERE look = 'grid'")
        return {document for (document,) in rows if document in documents}

    def with_members(self) -> set[int]:
        """Return the documents that hold attachments or other files."""
        return {document for (document,) in self._database.rows("SELECT document_id FROM parts WHERE member != '[]'")}

    def text(self, document: int, start: int = 0, end: int = 2**62) -> str:
        if not (blocks := self.blocks(document, start, end)):
            return ""
        text = blocks[0].text + "".join("\n" * (b.start - a.end) + b.text for a, b in itertools.pairwise(blocks))
        return text[start - blocks[0].start : end - blocks[0].start]

    def page_span(self, document: int, part: Stretch, page: int) -> tuple[int, int]:
        sql = """SELECT coalesce(min(start), 0), coalesce(max(start + length(text)), 0) FROM blocks
            WHERE document_id = ? AND start >= ? AND start < ? AND page = ?"""
        start, end = self._database.rows(sql, document, part.start, part.end, page)[0]
        return start, end
