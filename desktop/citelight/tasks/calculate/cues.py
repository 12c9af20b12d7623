"""The words that say what to do with a table."""

from dataclasses import dataclass
from typing import Literal

import regex

from citelight.domain.request import Operation
from citelight.tasks.calculate.naming import Mention
from citelight.tasks.words import Words, pattern

Rank = Literal[-1, 0, 1]

COUNT = pattern(
    r"how many|how often|(?<=(?:most|least) )(?:often|frequently)|head ?count|(total )?(number|count|tally) of|count"
    r"|wie viele|cu[aá]nt[oa]s|combien"
)
_SUM = pattern(
    r"sum(s|med|ming)?( up)?|total\w*|add(s|ed)?( up| together)?|altogether|combined|overall|how much|aggregate\w*"
    r"|cumulative|gesamt\w*|summe|suma"
)
_OPERATIONS: dict[Operation, "regex.Pattern[str]"] = {
    "average": pattern(r"average\w*|mean|avg|typical|durchschnitt\w*|promedio|moyenne"),
    "median": pattern(r"median"),
    "count": COUNT,
    "sum": _SUM,
    "list": pattern(r"list|show|which|who|find|filter|display|give me|what are|what were"),
}
_HIGH = pattern(
    r"largest|biggest|highest|greatest|max\w*|most( common| frequent| popular| recent)?|top|best|peak|latest|newest"
    r"|longest|heaviest|priciest|dearest|oldest"
)
_LOW = pattern(r"smallest|lowest|least|fewest|min|minimum|cheapest|bottom|worst|earliest|shortest|lightest|youngest")
_SUMS = pattern(r"revenue|sales|turnover|spend\w*|spent|income|expenses")
"""These ask for a sum by themselves."""


@dataclass(frozen=True)
class Cues:
    operation: Operation | None
    rank: Rank
    """1 if the highest is wanted."""
    superlative: str
    is_vague: bool
    """ "How much" may ask for one row's value as well as for a sum."""


def has_cue(text: str) -> bool:
    return any(cue.search(text) for cue in (*_OPERATIONS.values(), _HIGH, _LOW, _SUMS))


def take_cues(words: Words, mentions: list[Mention]) -> Cues:
    """A column may be called Total or Count. Just before another one, the word is what to do with that."""
    figures = [mention for mention in mentions if mention.columns[0].is_measure]
    for mention in figures:
        said = words.text[mention.start : mention.end]
        if has_cue(said) and " " not in said and any(0 < other.start - mention.end <= 8 for other in figures):
            mentions.remove(mention)
            words.restore(mention.start, mention.end)
    found = {name: match[0].lower() for name, cue in _OPERATIONS.items() for match in words.take_all(cue)[:1]}
    high, low = words.take_all(_HIGH), words.take_all(_LOW)
    is_summed = _SUMS.search(words.text) or any(_SUM.match(words.text, mention.start) for mention in figures)
    if is_summed and found.get("list") in ("what are", "what were", "give me"):
        del found["list"]
    superlative = next((match[0].lower() for match in (*high, *low)), "")
    return Cues(
        next(iter(found), None), 1 if high else -1 if low else 0, superlative, found.get("sum") in (None, "how much")
    )
