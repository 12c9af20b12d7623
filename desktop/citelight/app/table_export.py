"""Save an answer's table as a CSV or Excel file."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from citelight.app.saving import save_bytes
from citelight.domain.answer import Cell, Table
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.translation import tr

_FORMULA = re.compile(r"\s*(?:[=@＝＠]|[-+－＋](?![$€£]?[\d., ]+%?$))")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def save_table(library: Library, table: Table | None, path: Path) -> None:
    if table is None:
        raise CitelightError(tr("This answer has no table to export."))
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
        raise CitelightError(tr("A table can be saved as .csv or .xlsx."))
    save_bytes(library, path, (_as_csv if suffix == ".csv" else _as_xlsx)(list(_rows(table))))


def _rows(table: Table) -> Iterator[list[str]]:
    """Yield the header and the rows. Each column that cites words is followed by one that says where they are."""
    cited = {
        i for i in range(1, len(table.columns)) if any(row[i].quote not in (None, row[0].quote) for row in table.rows)
    }

    def with_sources(texts: Iterable[str], sources: Iterable[str]) -> list[str]:
        cells = []
        for i, (text, source) in enumerate(zip(texts, sources, strict=True)):
            cells.append(text)
            if i in cited:
                cells.append(source)
        return cells

    yield with_sources(table.columns, (tr("Source of {name}", name=name) for name in table.columns))
    for row in table.rows:
        yield with_sources((cell.text for cell in row), map(_source_of, row))
    for path in table.waiting:
        yield [Path(path).name, tr("not asked yet: the table was stopped before this document")]


def _source_of(cell: Cell) -> str:
    if not cell.quote:
        return ""
    return ": ".join(filter(None, (cell.quote.place, " ".join(cell.quote.text.split()))))


def _as_csv(rows: list[list[str]]) -> bytes:
    """Return the rows as CSV. An apostrophe keeps a spreadsheet from running a cell that looks like a formula."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the byte order mark, Excel misreads accents


def _as_xlsx(rows: list[list[str]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.active
    for y, row in enumerate(rows, 1):
        for x, text in enumerate(row, 1):
            cell = sheet.cell(y, x, NOT_IN_XML.sub(" ", text))
            cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(text))
            cell.font = openpyxl.styles.Font(bold=y == 1)
            width = sheet.column_dimensions[cell.column_letter]
            width.width = min(max(width.width, len(text) + 2), 60)
    sheet.freeze_panes = "A2"
    book.save(data := io.BytesIO())
    return data.getvalue()
