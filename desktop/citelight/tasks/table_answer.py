"""Make an answer from a table. Its text has the same rows, for the command line and the clipboard."""

from collections.abc import Sequence
from dataclasses import replace

from citelight.domain.answer import Answer, Quote, Route, Sentence, Table
from citelight.domain.documents import Source
from citelight.system.paths import printable


def opening_of(source: Source) -> Quote:
    """Return a citation that quotes no words, and opens the document at its start."""
    return Quote(printable(source.path), source.digest, None, "", 0, "")


def tabulated(route: Route, lead: str, table: Table, sentences: Sequence[Sentence] = ()) -> Answer:
    """Return an answer with the table, whose text is the lead and then a line for each row."""
    lines, found, length = [lead], list(sentences), len(lead)
    for first, *cells in table.rows:
        line = f"\n{first.text}"
        for number, (name, cell) in enumerate(zip(table.columns[1:], cells, strict=True)):
            if cell.text:
                line += _before_cell(route, name, is_first=number == 0, is_alone=len(cells) == 1)
                if cell.quote and cell.quote.text and route != "table":
                    found.append(Sentence(cell.text, length + len(line), "supported", (cell.quote,)))
                line += cell.text
        lines.append(line)
        length += len(line)
    return Answer("".join(lines), "library", tuple(found), route=route, table=replace(table, start=len(lead)))


def _before_cell(route: Route, column: str, *, is_first: bool, is_alone: bool) -> str:
    """Return the separator before a cell in a row's text, with the column's name where the reader needs it."""
    separator = ": " if is_first and route != "compare" else " | "
    if is_alone or route == "collection":
        return separator
    return f"{separator}{column}: " if route == "compare" else f"{separator}{column} "
