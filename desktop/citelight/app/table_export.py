"""Save an answer's table as a file of the user's own."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from citelight.domain.answer import Table
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.filesystem import resolved
from citelight.system.paths import printable
from citelight.system.translation import tr

_FORMULA = re.compile(r"\s*(?:[=@＝＠]|[-+－＋](?![$€£]?[\d., ]+%?$))")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def save_table(library: Library, table: Table | None, path: Path) -> None:
    if table is None:
        raise CitelightError(tr("This answer has no table to export."))
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
        raise CitelightError(tr("A table can be saved as .csv or .xlsx."))
    save(library, path, (_as_csv if suffix == ".csv" else _as_xlsx)(list(_rows(table))))


def save(library: Library, path: Path, data: bytes) -> None:
    save_with(library, path, lambda draft: draft.write_bytes(data))


def save_with(library: Library, path: Path, write: Callable[[Path], object]) -> None:
    """Never over one of the user's documents, and never half of it."""
    if library.files.lists(resolved(path)):
        raise CitelightError(tr("{name} is one of your documents. Choose another name.", name=printable(path.name)))
    draft = path.with_name(f".{path.name}.part")
    try:
        write(draft)
        draft.replace(path)
    except OSError as error:
        raise CitelightError(
            tr(
                "{name} could not be saved: {reason}. Close it if it is open elsewhere, or try another place.",
                name=printable(path.name),
                reason=error.strerror,
            )
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _rows(table: Table) -> Iterator[list[str]]:
    """Each column that cites words is followed by one that says where they are."""
    cites = [
        i > 0 and any(row[i].quote and row[i].quote != row[0].quote for row in table.rows)
        for i in range(len(table.columns))
    ]
    yield [
        text
        for name, is_cited in zip(table.columns, cites, strict=True)
        for text in (name, tr("Source of {name}", name=name))[: 1 + is_cited]
    ]
    for row in table.rows:
        sources = (
            ": ".join(filter(None, (c.quote.place, " ".join(c.quote.text.split())))) if c.quote else "" for c in row
        )
        yield [
            text
            for cell, source, is_cited in zip(row, sources, cites, strict=True)
            for text in (cell.text, source)[: 1 + is_cited]
        ]
    for path in table.waiting:
        yield [Path(path).name, tr("not asked yet: the table was stopped before this document")]


def _as_csv(rows: list[list[str]]) -> bytes:
    """An apostrophe keeps a spreadsheet from running a cell. Without the byte order mark, Excel misreads accents."""
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(
        ["'" * bool(_FORMULA.match(cell)) + cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _as_xlsx(rows: list[list[str]]) -> bytes:
    import openpyxl

    sheet = (book := openpyxl.Workbook()).active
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
