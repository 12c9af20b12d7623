"""Read CSV and TSV files. Values stay as they were typed."""

import csv
import io
import re

import clevercsv

from citelight.domain.blocks import Document
from citelight.readers.original import Original
from citelight.readers.sheets.cells import Cell, CellCounter, Sheet
from citelight.readers.sheets.records import workbook
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_STATED = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_ONE_COLUMN_OF_DECIMALS = re.compile(r"[^,\n]*[^\W\d][^,\n]*(\n *-?[\d.]+(,\d+)?[ €%]*|\n)+")
_AS_TEXT = re.compile(r'="([^"]*)"')
"""Exports write a value like this to keep Excel from dropping its leading zeros."""
_SAMPLE = 20_000
_END = "\ufdd0"


def read(original: Original) -> Document:
    text = re.sub(r"\r\n?", "\n", original.text())
    stated = _STATED.match(text)
    text = text[stated.end() :] if stated else text
    csv.field_size_limit(len(text) + 9)
    if stated:
        separator = stated[1]
    elif original.suffix == ".tsv" and "\t" in text:
        separator = "\t"
    else:
        separator = _separator(text)
    is_spaced = bool(re.search(rf'{re.escape(separator)} +"[^"\n]*"', text))
    # Where every line is a whole row, a quotation mark that is left open is only an inch sign.
    lines = list(filter(None, text[:_SAMPLE].split("\n")[:-1]))
    is_bare = (
        separator == "\t" and len({line.count("\t") for line in lines}) == 1 and any(x.count('"') % 2 for x in lines)
    )
    sheet, counter = Sheet(""), CellCounter()
    rows = csv.reader(
        io.StringIO(f"{text}\n{_END}"),
        delimiter=separator,
        skipinitialspace=is_spaced,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
    )
    for number, texts in enumerate(rows, 1):
        if len(texts) > 1 or texts != [_END]:
            if texts and texts[-1].endswith(_END):
                raise UnreadableError(
                    tr(
                        'Row {number} opens a quotation mark (") that is never closed. Close or remove it.',
                        number=number,
                    )
                )
            counter.add(sheet, number, enumerate(Cell(_AS_TEXT.sub(r"\1", t) if t[:1] == "=" else t) for t in texts))
    return workbook([sheet])


def _separator(text: str) -> str:
    sample = text[: text.rfind("\n", 0, _SAMPLE) if len(text) > _SAMPLE else None][:_SAMPLE]
    dialect = None if _ONE_COLUMN_OF_DECIMALS.fullmatch(sample) else clevercsv.Detector().detect(sample, list(",;\t|"))
    return (dialect and dialect.delimiter) or "\x1f"
