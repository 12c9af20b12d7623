"""The conditions in a question: values, comparisons and periods. Each knows its rows, and how to say what it is."""

import functools
import math
import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

import regex

from citelight.language.figures import figures
from citelight.tasks.calculate import periods
from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.calculate.naming import Mention, Unclear, one_of
from citelight.tasks.words import EMPTY, Match, Words, pattern, stem, stems, vocabulary

_AMOUNT = (
    r"-?\p{Sc}? ?\d+(?:[.,]\d+)*(?: ?(?:k|thousand|million|m|billion)\b)?(?: ?(?:%|\p{Sc}"
    r"|dollars|euros|pounds|percent))?"
)
_RELATIONS = {
    "is at least": (r"at least|no (?:less|fewer) than|(?:greater|more) than or equal to|>=|≥|minimum of", operator.ge),
    "is at most": (r"at most|no more than|not (?:over|above|more than)|less than or equal to|up to|<=|≤", operator.le),
    "is over": (
        r"over|above|(?:more|greater|higher|larger|bigger|older|longer) than|exceed\w*|in excess of|>",
        operator.gt,
    ),
    "is under": (r"under|below|(?:less|fewer|lower|smaller|younger|cheaper|shorter) than|<", operator.lt),
    "is": (r"exactly|equals?(?: to)?|==?", operator.eq),
}
_COMPARISON = regex.compile(
    rf"(?i)\b(?:between|from) (?P<low>{_AMOUNT}) (?:and|to) (?P<high>{_AMOUNT})"
    rf"|(?P<number>{_AMOUNT}) (?:or|and) (?:(?P<up>more|above|over|higher|older|greater)|less"
    r"|fewer|below|under|lower|younger)\b"
    rf"|(?<![a-z])(?P<relation>{'|'.join(source for source, _ in _RELATIONS.values())}) ?(?P<number>{_AMOUNT})(?!\w)"
)
_DENIED = regex.compile(
    r"(?i)(\b(not|except|excluding|exclude|leaving out|leave out|ignoring|other than|outside|without|besides"
    r"|apart from|non)|\w+n['’]t|!=)[ -]*((in|from|for|the|of|by|yet|been|to|a|marked|as) +)* *$"
)
_BLANK = pattern(
    r"(?:(?:have|has|with|having) no|without(?: an?)?|missing(?: an?)?|(?:an? )?(?:empty|blank))(?= {3})"
    r"|(?<=  )(?:is|are) (?:empty|blank|missing)"
)
_OUT_OF = pattern(r"out of")
_YES, _NO = vocabulary("yes y true x ja"), vocabulary("no n false nein")
_OPERATIONS = ("total", "sum", "count", "average", "top", "list", "Total", "Sum", "Count", "Average", "List")


@dataclass(frozen=True)
class Filter:
    column: Column
    said: str
    rows: frozenset[int]


@dataclass
class Conditions:
    """Takes conditions out of a question, and with each the mention of its column."""

    words: Words
    grid: Grid
    replies: Sequence[str]
    mentions: list[Mention] = field(default_factory=list)
    _taken: list[tuple[int, int, dict[Column, list[str]]]] = field(default_factory=list)

    @property
    def places(self) -> list[tuple[int, int]]:
        """Of the values that were found."""
        return [(start, end) for start, end, _ in self._taken]

    def all(self, comparisons: Sequence[Match], times: Sequence[Match]) -> list[Filter]:
        return [
            *self._values(),
            *self._periods(times),
            *self._flags(),
            *self._equalities(),
            *self._comparisons(comparisons),
        ]

    def take_values(self, *, whole: bool) -> None:
        """Whole values, longest first; or else any value that has one of the words."""
        left = list(self.words)
        wanted = {word.stem for word in left}
        found: defaultdict[tuple[int, int], dict[Column, list[str]]] = defaultdict(dict)
        for column in (column for column in self.grid.columns if column.kind == "text"):
            for text, own in _stemmed(column):
                if whole and wanted.issuperset(own):
                    for i in (i for i in range(len(left)) if tuple(w.stem for w in left[i : i + len(own)]) == own):
                        found[left[i].start, left[i + len(own) - 1].end].setdefault(column, []).append(text)
                elif not whole:
                    for word in (word for word in left if word.stem in own and word.stem not in EMPTY):
                        found[word.start, word.end].setdefault(column, []).append(text)
        names = {column.stems for column in self.grid.columns}
        for (start, end), texts in sorted(found.items(), key=lambda item: item[0][0] - item[0][1]):
            said = self.words.text[start:end]
            exact = {
                c: same for c, own in texts.items() if (same := [t for t in own if t.casefold() == said.casefold()])
            }
            is_small = EMPTY.issuperset(stems(said)) or said.isdecimal() or said in _OPERATIONS
            is_named = any(set(c.stems) & set(stems(self.words.text[max(start - 25, 0) : start])) for c in texts)
            is_meant = not is_small or is_named or (said.isupper() and len(said) > 1)
            # "Shipping cost" does not mean the status Shipped.
            is_meant = is_meant and (bool(exact) or not any(set(stems(said)) <= set(name) for name in names))
            if is_meant and self.words.left[start:end] == said and stems(said) not in names:
                self._taken.append((start, end, exact or texts))
                self.words.blank(start, end)

    def _values(self) -> Iterator[Filter]:
        chosen: defaultdict[tuple[Column, bool], list[str]] = defaultdict(list)
        is_denied, last_end = False, 0
        for start, end, texts in sorted(self._taken, key=lambda value: value[0]):
            near = self._take_mention(start, end, list(texts), reach=14)
            column = one_of(near or list(texts), self.replies, f"for “{self.words.text[start:end]}”")
            goes_on = bool(last_end) and self.words.text[last_end:start].strip(" ,") in ("", "and", "or", "nor")
            is_denied, last_end = self._take_denial(start) or (goes_on and is_denied), end
            chosen[column, is_denied] += texts[column]
        for (column, is_denied), texts_meant in chosen.items():
            rows = {row for text in texts_meant for row in column.texts[text]}
            listed = " or ".join(texts_meant[:4]) + f" or {len(texts_meant) - 4:,} more like them" * (
                len(texts_meant) > 4
            )
            yield self._filter(column, f"is {'not ' * is_denied}{listed}", rows, is_denied)

    def _flags(self) -> Iterator[Filter]:
        """ "Unpaid" or "not paid", of a column Paid that says yes or no; and "with no email"."""
        for none in self.words.take_all(_OUT_OF) if "out of stock" in self.words.text.lower() else ():
            figures = [column for column in self.grid.columns if column.is_measure and "stock" in column.stems]
            column = one_of(figures, self.replies, f"for “{none[0]} stock”")
            self.mentions = [mention for mention in self.mentions if column not in mention.columns]
            yield self._filter(column, "is 0", {i for i, number in enumerate(column.quantities.numbers) if number == 0})
        for blank in self.words.take_all(_BLANK):
            place = blank.start() - 1 if blank[0].lower().startswith(("is", "are")) else blank.end() + 2
            for column in self._take_mention(place, place, self.grid.columns, reach=2)[:1]:
                yield self._filter(column, "is empty", set(column.texts.get("", ())))
        for column in (
            c for c in self.grid.columns if len(c.texts) < 6 and {stem(t) for t in c.texts if t} <= _YES | _NO
        ):
            places = [m for m in self.mentions if m.columns == (column,)]
            opposite = self.words.take(pattern(f"(un|in|non-?){regex.escape(column.name)}"))
            if places or opposite:
                self.mentions = [mention for mention in self.mentions if mention not in places]
                is_denied = bool(opposite) or self._take_denial(places[0].start)
                rows = {row for text, own in column.texts.items() if stem(text) in _YES for row in own}
                yield self._filter(column, f"is {'not ' * is_denied}yes", rows, is_denied)

    def _comparisons(self, found: Sequence[Match]) -> Iterator[Filter]:
        numeric = [column for column in self.grid.columns if column.kind == "number"]
        named = {c for m in self.mentions if not m.is_weak for c in m.columns if c.is_measure}
        column, measures = None, list(named) * (len(named) == 1)
        for match in found:
            near = self._take_mention(*match.span(), numeric, reach=12, keep_last=True) or ([column] if column else [])
            usual = [column for column in numeric if column.is_measure]
            priced = [c for c in usual if any(c.quantities.units[0])] if regex.search(r"\p{Sc}", match[0]) else []
            column = one_of(near or measures or priced or usual, self.replies, f"for “{match[0].strip()}”")
            if match["low"]:
                tests = [("is at least", match["low"]), ("is at most", match["high"])]
            else:
                names = (
                    name
                    for name, (source, _) in _RELATIONS.items()
                    if regex.fullmatch(source, match["relation"] or "", regex.I)
                )
                tests = [(next(names, "is at least" if match["up"] else "is at most"), match["number"])]
            for name, text in tests:
                limit, holds = _number(text), _RELATIONS[name][1]
                rows = {
                    i
                    for i, number in enumerate(column.quantities.numbers)
                    if number is not None and holds(number, limit)
                }
                yield self._filter(column, f"{name} {limit:,f}", rows)

    def _equalities(self) -> Iterator[Filter]:
        """A number that is left over, beside the name of its column."""
        numeric = [column for column in self.grid.columns if column.kind == "number"]
        for word in (word for word in self.words if word.text[0].isdecimal()):
            years = [
                column for column in numeric if "year" in column.stems and regex.fullmatch(periods.YEAR, word.text)
            ]
            if near := self._take_mention(word.start, word.end, numeric, reach=5) or years:
                column, wanted = one_of(near, self.replies, f"for {word.text}"), _number(word.text)
                self.words.blank(word.start, word.end)
                rows = {i for i, number in enumerate(column.quantities.numbers) if number == wanted}
                yield self._filter(column, f"is {word.text}", rows)

    def _periods(self, found: Sequence[Match]) -> Iterator[Filter]:
        if not found:
            return
        dated = self.grid.dated
        column = one_of(self._take_mention(*found[0].span(), dated, reach=200) or dated, self.replies, "for the date")
        days = self.days_of(column)
        for spans in periods.spans_of(found, self.words, sorted({day.year for day in days if day})):
            rows = {i for i, day in enumerate(days) if day and any(first <= day <= last for first, last in spans)}
            is_denied = self._take_denial(found[0].start())
            said = " or ".join(map(periods.said, spans))
            yield self._filter(column, f"is {'not ' * is_denied}{said}", rows, is_denied)

    def days_of(self, column: Column) -> list[date | None]:
        order = next((reply.lower() for reply in self.replies if regex.search(r"(?i)(day|month) first", reply)), "")
        if column.days.doubtful and not order:
            raise Unclear(
                f"Which comes first in {column.name}, as in {column.days.doubtful}: the day or the month?",
                ["Day first", "Month first"],
            )
        return column.days.read(is_month_first="month" in order and bool(column.days.doubtful))

    def _filter(self, column: Column, said: str, rows: set[int], is_denied: bool = False) -> Filter:
        return Filter(
            column, f"{column.name} {said}", frozenset(set(range(len(self.grid.rows))) - rows if is_denied else rows)
        )

    def _take_denial(self, start: int) -> bool:
        if denial := _DENIED.search(self.words.left[:start]):
            self.words.blank(*denial.span())
        return bool(denial)

    def _take_mention(
        self, start: int, end: int, among: Sequence[Column], *, reach: int, keep_last: bool = False
    ) -> list[Column]:
        """The nearest that could be of these columns. The only number that is named may also be the one to add up."""

        def distance(mention: Mention) -> float:
            if mention.end <= start:
                return start - mention.end
            is_attached = self.words.text[end : mention.start].strip() in ("", "in", "of")
            return 0.5 if is_attached else math.inf if keep_last else mention.start - end + 0.5

        fitting = [m for m in self.mentions if set(m.columns) & set(among) and (keep_last or not m.is_weak)]
        near = [m for m in fitting if distance(m) <= reach and (not m.is_weak or m.start >= end)]
        if not near:
            return []
        nearest = min(near, key=distance)
        if not keep_last or fitting[1:]:
            self.mentions.remove(nearest)
        return [column for column in nearest.columns if column in among]


def take_comparisons(words: Words, grid: Grid) -> list[Match]:
    def is_period(match: Match) -> bool:
        """As "from 2022 to 2024" is."""
        name = "low" if match["low"] else "number"
        return bool(
            (match["low"] or match["relation"] == "up to") and periods.PERIOD.match(words.left, match.start(name))
        )

    found = [match for match in _COMPARISON.finditer(words.left) if not (grid.dated and is_period(match))]
    for match in found:
        words.blank(*match.span())
    return found


@functools.lru_cache(maxsize=64)
def _stemmed(column: Column) -> list[tuple[str, tuple[str, ...]]]:
    return [(text, own) for text in column.texts if len(text) <= 200 and (own := stems(text))]


def _number(text: str) -> Decimal:
    figure = figures(text, "de" if regex.search(r",\d\d?(?!\d)", text) else "en")[0]
    return -figure.value if text.strip().startswith("-") else figure.value
