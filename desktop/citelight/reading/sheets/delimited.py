"""CSV and TSV. Values stay as they were typed."""

import csv
import io
import re

import clevercsv

from citelight.errors import UnreadableError
from citelight.reading.blocks import Document
from citelight.reading.original import Original
from citelight.reading.sheets.records import Cell, Sheet, Tally, workbook

_STATED = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_ONE_COLUMN_OF_DECIMALS = re.compile(r"[^,\n]*[^\W\d][^,\n]*(\n *-?[\d.]+(,\d+)?[ €%]*|\n)+")
_AS_TEXT = re.compile(r'="([^"]*)"')
"""How exports keep Excel from dropping leading zeros."""
_SAMPLE = 20_000
_END = "\ufdd0"


def read(original: Original) -> Document:
    text = re.sub(r"\r\n?", "\n", original.text())
    stated = _STATED.match(text)
    text = text[stated.end() :] if stated else text
    csv.field_size_limit(len(text) + 9)
    separator = stated[1] if stated else _separator(text)
    sheet, tally = Sheet(""), Tally()
    rows = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    for number, texts in enumerate(rows, 1):
        if len(texts) > 1 or texts != [_END]:
            if texts and texts[-1].endswith(_END):
                raise UnreadableError(
                    f'Row {number} opens a quotation mark (") that is never closed. Close or remove it.'
                )
            tally.add(sheet, number, enumerate(Cell(_AS_TEXT.sub(r"\1", t) if t[:1] == "=" else t) for t in texts))
    return workbook([sheet])


def _separator(text: str) -> str:
    sample = text[: text.rfind("\n", 0, _SAMPLE) if text[_SAMPLE:] else None][:_SAMPLE]
    dialect = None if _ONE_COLUMN_OF_DECIMALS.fullmatch(sample) else clevercsv.Detector().detect(sample, list(",;\t|"))
    return (dialect and dialect.delimiter) or "\x1f"
