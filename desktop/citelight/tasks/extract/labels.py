"""Find the values in a short document, each with the label that stands before or above it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from citelight.answering.answer import Quote
from citelight.library.documents import Source
from citelight.library.passages import Passage
from citelight.reading.blocks import CELL
from citelight.tasks.words import EMPTY, pattern, stems

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN)\b)"
_NUMBER = r"\d{1,3}(?:[ '’`]\d{3})+(?:[.,]\d\d)?(?!\d)|\d+(?:[.,]\d+)*"
_MONTH = r"(?:Jan|Feb|M[aä]r|Apr|Ma[iy]|Jun|Jul|Aug|Sep|O[ck]t|Nov|De[cz])\p{L}*\.?"
_VALUE = regex.compile(
    rf"\b(?P<date>\d{{4}}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{{2,4}}|(?i:\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}[ ,-]+\d{{4}}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}))\b"
    rf"|(?P<money>-?{_CURRENCY} ?-?(?:{_NUMBER})(?: (?:million|billion))?"
    rf"|(?<![\w.,])-?(?:{_NUMBER}) ?(?:{_CURRENCY}(?! ?\d)|euros\b|dollars\b|pounds\b)"
    r"|(?<![\w.,])-?\d[\d.,]*[.,]\d\d(?![\d%]|[.,]\d| ?%))"
    r"|(?<![\w$€£.,/-])(?P<code>(?=[A-Z/-]*\d)[A-Z\d]+(?:[-/][A-Z\d]+)*+)(?![\w%]|[.,]\d)"
)
_SPELLINGS = {
    pattern(r"no\.?(?!\w)|num|numbered|#"): "number",
    regex.compile("#"): " number ",
    pattern(r"amt"): "amount",
    pattern(r"inv|document"): "invoice",
    pattern(r"vat|gst|mwst|sales tax"): "tax",
    pattern(r"p\.?o\.?"): "purchase order",
    pattern(
        r"payable|deadline|(pay\w*|paid|settle\w*)( \w+){0,3} (by|before)|by(?=\W*$)|no later than|on or before"
    ): "due",
    pattern(r"(incl\w*\.?|with) tax"): "",
    pattern(r"(before|excl\w*\.?|plus) tax"): "net",
}
_SENTENCE_END = regex.compile(r"(?r)[;|]|: (?=\p{L}+ )|(?<=\p{Ll}{3})(?<![Ii]ncl|[Ee]xcl)[.?!] (?=\p{Lu})")
_ITEMS = pattern(r"qty|quantity|price|rate|units|hours|description|item")
_SECOND_NAME = regex.compile(r"(?i)(\bto|:|^customer|^client|^buyer)$")
_LABEL_WORDS = 6
_TITLE = pattern(r"invoice|receipt|bill|statement|rechnung")


@dataclass(frozen=True)
class Field:
    quote: Quote
    value: str
    label: frozenset[str]
    is_item: bool = False
    """In a column of a table, where it is one of many."""


@dataclass(frozen=True)
class _Line:
    passage: Passage
    start: int
    text: str


def meaning(text: str) -> frozenset[str]:
    for spelling, usual in _SPELLINGS.items():
        text = spelling.sub(usual, text)
    return frozenset(word for word in stems(text) if word not in EMPTY and word[:1].isalpha())


def values_in(text: str, kind: str) -> set[str]:
    return {value[0] for value in _VALUE.finditer(text) if value[kind]}


class Form:
    def __init__(self, source: Source, passages: Sequence[Passage]) -> None:
        self._source = source
        self._lines = [_Line(p, line.start(), line[0]) for p in passages for line in regex.finditer(r"[^\n]+", p.text)]

    def typed(self, kind: str) -> list[Field]:
        """The dates, amounts of money, or codes."""
        found = []
        for i, line in enumerate(self._lines):
            since = 0
            for value in _VALUE.finditer(line.text):
                if value[kind]:
                    label, is_item = self._label(i, since, value.start())
                    label = " ".join(label.split()[-3:]) if kind == "code" else label
                    found.append(Field(self._quote(line, value.start()), value[0], meaning(label), is_item))
                # "VAT 20 per cent" is still the label of the amount after it.
                since = since if value["code"] and kind == "money" else value.end()
        return found

    def labelled(self) -> list[tuple[str, Field]]:
        """Every short run of words with what follows it: after a colon, in the next cell, or below."""
        return [
            (label.strip(" :"), Field(self._quote(line, line.text.find(value)), value.strip(" ,"), meaning(label)))
            for i in range(len(self._lines))
            for label, line, value in self._pairs(i)
            if len(label) < 40 and value.strip() and len(value) < 160
        ]

    def letterhead(self) -> Field | None:
        lines = (line for line in self._lines[:2] if not _TITLE.search(line.text) and line.text[:1].isupper())
        names = (Field(self._quote(x, 0), regex.split(r"\t|,? \d", x.text)[0], frozenset()) for x in lines)
        return next((name for name in names if len(name.value) < 60 and ":" not in name.value), None)

    def _pairs(self, i: int) -> Iterator[tuple[str, _Line, str]]:
        line, below = self._lines[i], self._lines[min(i + 1, len(self._lines) - 1)]
        cells, under = line.text.split(CELL), below.text.split(CELL)
        is_header = len(cells) == len(under) and not any(map(str.isdigit, line.text))
        for number, cell in enumerate(cells):
            label, colon, value = cell.partition(": ")
            if colon or (greeting := regex.match(r"(Dear) (?!Sir|Madam|[Cc]ustomer)(.+)", cell)):
                yield (label, line, value) if colon or not greeting else (greeting[1], line, greeting[2])
            elif is_header and (len(cells) != 2 or line.text.isupper() or _SECOND_NAME.search(cells[1])):
                yield cell, below, under[number]
            elif cells[number + 1 :]:
                yield cell, line, cells[number + 1]

    def _label(self, i: int, since: int, start: int) -> tuple[str, bool]:
        """And whether the value is one of a column of items."""
        text, above = self._lines[i].text, self._lines[i - 1].text if i else ""
        cells, names = text.split(CELL), above.split(CELL)
        before = text[since:start]
        before = before[found.end() :] if (found := _SENTENCE_END.search(before)) else before
        own = " ".join(before.rstrip(f"{CELL} :.").rpartition(CELL)[2].split()[-_LABEL_WORDS:])
        is_item = len(cells) > 2 and all(cells) and all(cell[0] in "0123456789$€£" for cell in cells[1:])
        is_under_names = len(names) == len(cells) and all(names) and not any(map(str.isdigit, above))
        if is_under_names and (len(cells) > 2 or not any(map(str.isalpha, own))):
            name = names[text.count(CELL, 0, start)]
            return name * (len(name) < 30 and (len(cells) > 1 or start == 0)), bool(_ITEMS.search(above))
        return own, is_item

    def _quote(self, line: _Line, offset: int) -> Quote:
        at = line.start + max(offset, 0)
        span = next((span for span in line.passage.sentences if at < span[1]), line.passage.sentences[-1])
        return Quote.of(self._source, line.passage, span)
