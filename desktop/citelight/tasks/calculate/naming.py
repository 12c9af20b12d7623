"""Find the columns that a question names, and ask back where it could mean several."""

from collections.abc import Sequence
from dataclasses import dataclass

from citelight.tasks.calculate.grids import Column, Grid
from citelight.tasks.words import EMPTY, Words, stems, vocabulary

_FIGURES = [
    vocabulary(
        "amount revenue sales turnover income earn earnings value total spend spent spending cost expense money paid "
        "worth fee"
    ),
    vocabulary("quantity qty units items pieces sold"),
    vocabulary("price cost expensive cheap cheapest priciest"),
    vocabulary("salary pay wage earn earner earnings compensation paid"),
    vocabulary("sale sell retail"),
    vocabulary("cost buy purchase wholesale"),
    vocabulary("age old oldest youngest"),
]
_LABELS = [
    vocabulary("department team division dept"),
    vocabulary("customer client buyer"),
    vocabulary("vendor supplier supplied"),
    vocabulary("city town location office site branch"),
    vocabulary("type kind category sort"),
    vocabulary("region area territory"),
]
ROWS = vocabulary(
    """row record entry line item transaction order sale people person case result data time employee staff worker
    member everyone everybody anyone anybody someone everything colleague"""
)


class Unclear(Exception):
    """A question back, with the answers to choose from."""

    def __init__(self, text: str, choices: Sequence[str] = ()) -> None:
        self.text, self.choices = text, tuple(choices)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    columns: tuple[Column, ...]
    is_whole: bool
    """Whether all of the name was said."""
    is_weak: bool = False
    """Only a word for the rows was, as "order" is for Order Total."""


def take_columns(words: Words, grid: Grid, *, whole: bool) -> list[Mention]:
    """By their whole names, longest first; or else by any word of a name."""
    found = []
    rows = ROWS | vocabulary(f"{grid.source.title} {grid.sheet}")
    names = {column.stems for column in grid.columns} | {stems(column.name) for column in grid.columns}
    parts = names if whole else {(stem,) for name in names for stem in name if stem not in EMPTY}
    for name in sorted(filter(None, parts), key=lambda name: (-len(name), name)):
        left = list(words)
        for i in (i for i in range(len(left)) if tuple(word.stem for word in left[i : i + len(name)]) == name):
            start, end = left[i].start, left[i + len(name) - 1].end
            if EMPTY.issuperset(name) and not words.text[start:end].istitle():
                continue
            own = [c for c in grid.columns if (name in (c.stems, stems(c.name)) if whole else name[0] in c.stems)]
            exact = [column for column in own if column.name.casefold() in words.text.casefold()] if own[1:] else []
            found.append(Mention(start, end, tuple(exact or own), whole, not whole and name[0] in rows))
            words.blank(start, end)
    return found


def take_alike(words: Words, grid: Grid, *, is_counted: bool) -> list[Mention]:
    """Other words for a column. In "how many sales", the word is for the rows."""
    rows = ROWS | vocabulary(f"{grid.source.title} {grid.sheet}") if is_counted else ROWS - {"sale"}
    found = [(word, alike(word.stem, grid)) for word in words if word.stem not in rows]
    mentions = [Mention(word.start, word.end, tuple(columns), False) for word, columns in found if columns]
    for mention in mentions:
        words.blank(mention.start, mention.end)
    return mentions


def alike(stem: str, grid: Grid) -> list[Column]:
    """The columns that another word for the same thing names."""
    others = next((group for group in (*_FIGURES, *_LABELS) if stem in group), frozenset())
    is_figure = any(stem in group for group in _FIGURES)
    found = [column for column in grid.columns if column.is_measure == is_figure and others.intersection(column.stems)]
    # Revenue is the Order Total, and not the Shipping Cost.
    main = {stem for column in found if others.union(ROWS).issuperset(column.stems) for stem in column.stems}
    return [column for column in found if (main & others).intersection(column.stems)] or found


def one_of(columns: Sequence[Column], replies: Sequence[str], purpose: str) -> Column:
    """`replies` are the user's answers to earlier questions back."""
    columns = list(dict.fromkeys(columns))
    for reply in map(vocabulary, replies):
        columns = (
            [c for c in columns if vocabulary(c.name) == reply]
            or [c for c in columns if reply - EMPTY and reply - EMPTY - {"column"} <= vocabulary(c.name)]
            or columns
        )
    if not columns:
        raise Unclear(f"I found no column {purpose}.")
    if columns[1:]:
        names = [column.name for column in columns]
        raise Unclear(f"Which column do you mean {purpose}: {', '.join(names[:-1])} or {names[-1]}?", names)
    return columns[0]
