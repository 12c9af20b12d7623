"""Make each row of a sheet a block in which every value follows its column's name."""

from collections.abc import Iterable, Iterator, Sequence

from citelight.domain.blocks import CELL, Block, Document, Kind, Part, Row, assemble, one_line
from citelight.readers.sheets.cells import Cells, Sheet
from citelight.readers.sheets.headers import Headers
from citelight.system.translation import tr


def workbook(sheets: Iterable[Sheet], hidden: Sequence[str] = (), gaps: Iterable[str] = ()) -> Document:
    blocks = [block for sheet in sheets for block in _blocks(sheet)]
    note = tr(
        "Hidden sheets are left out: {names}. Unhide them to have them read.", names=", ".join(map(one_line, hidden))
    )
    return assemble(blocks, gaps=[*gaps, note] if hidden else gaps)


def _blocks(sheet: Sheet) -> Iterator[Block]:
    name = one_line(sheet.name)
    part = Part("grid", name)
    if sheet.rows or sheet.remarks:
        yield Block(Kind.HEADING, name, level=1, part=part if sheet.rows else Part("text", name))
    _fill_down(sheet)
    headers, sheet.rows = Headers(sheet), {}
    labels: dict[tuple[int, ...], tuple[tuple[int, ...], list[str], tuple[int, ...]]] = {}
    names: dict[int, str] = {}
    for number, cells, kind in headers.rows():
        if kind is not Kind.RECORD:
            yield _block(kind, number, cells, part)
        else:
            if headers.names is not names:
                names, labels = headers.names, {}
            if (columns := tuple(cells)) not in labels:
                prefixes = [f"{names[column]}: " if names.get(column) else "" for column in columns]
                labels[columns] = columns, prefixes, tuple(map(len, prefixes))
            columns, prefixes, lengths = labels[columns]
            texts, values = zip(*cells.values(), strict=True)
            text = CELL.join(map(str.__add__, prefixes, texts))
            yield Block(Kind.RECORD, text, row=Row(number, columns, lengths, values), part=part)
    yield from (Block(Kind.PARAGRAPH, one_line(remark), part=Part("text", name)) for remark in sheet.remarks)


def _block(kind: Kind, number: int, cells: Cells, part: Part) -> Block:
    texts, values = zip(*cells.values(), strict=True)
    row = Row(number, tuple(cells), (0,) * len(cells), values)
    return Block(kind, CELL.join(texts), level=2 if kind is Kind.HEADING else 0, row=row, part=part)


def _fill_down(sheet: Sheet) -> None:
    """Copy each cell that is merged downwards into all of its rows."""
    for rows, columns in sheet.merges:
        if cell := sheet.rows.get(rows.start, {}).get(columns.start):
            for number in filter(sheet.rows.__contains__, rows[1:10_000]):
                sheet.rows[number] = dict(sorted(({columns.start: cell} | sheet.rows[number]).items()))
