"""See how much of a question one table accounts for, and what plan it comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from citelight.tasks.calculate import filters, periods
from citelight.tasks.calculate.cues import take_cues
from citelight.tasks.calculate.filters import Conditions
from citelight.tasks.calculate.grids import Grid
from citelight.tasks.calculate.naming import ROWS, Mention, Unclear, take_alike, take_columns
from citelight.tasks.calculate.planning import Plan, planned
from citelight.tasks.words import ANY_DOCUMENT, Word, Words, number_of, pattern, vocabulary

_SO_MANY = r"\d{1,3}|three|five|ten"
_HOW_MANY_BEST = pattern(rf"(?<=\b(?:top|bottom) )(?:{_SO_MANY})|(?:{_SO_MANY})(?= (?:\w+est|most)\b)")
_DISTINCT = pattern(r"distinct|different|unique")
_BY_TIME = pattern(r"(?:by|per|each|every|which|what) (?P<unit>month|year)|(?P<unit>month|year)ly")
_HARMLESS = vocabulary(
    """sheet spreadsheet table workbook column field csv xlsx excel tab value figure whole entire single across stuff
    calculate compute work equal come came worth marked listed recorded logged made place placed sell sold buy bought
    spend spent earn generate bring brought receive live based located belong contain include appear exist grand ever
    far yet still break broken breakdown group split year month together dated happen occur paid pay cost expensive
    set given whose either fill charge join hire start employ team department us company timer annually per went hold
    held wie hoch ist die der von"""
)
_MATTERS = vocabulary("not no nor than before after under over")
"""Small words that would change the result."""
_LINK = r"(?:(?:in|at|to|for|from|on|by|with) +(?:the +)?)?"


@dataclass(frozen=True)
class Reading:
    plan: Plan | Unclear
    unknown: Sequence[Word]
    evidence: float


def reading(text: str, grid: Grid, replies: Sequence[str], earlier: Plan | None = None) -> Reading:
    words = Words(text)
    sheet = regex.escape(grid.sheet or "\0")
    names = regex.escape(grid.source.name), rf"(?<=, |sheet |tab ){sheet}|{sheet}(?= (sheet|tab))"
    title = vocabulary(f"{grid.source.title} {grid.sheet}")
    named = sum(bool(words.take(pattern(name))) for name in names) + any(word.stem in title for word in words.rest())

    conditions = Conditions(words, grid, replies)
    most = words.take(_HOW_MANY_BEST)
    comparisons = filters.take_comparisons(words, grid)
    conditions.take_values(whole=True)
    times = periods.take_periods(words, grid)
    is_rate = "per year" in text.lower() and any("annual" in column.stems for column in grid.columns)
    by_time = words.take(_BY_TIME) if grid.dated and not is_rate else None
    mentions = take_columns(words, grid, whole=True)
    cues = take_cues(words, mentions)
    mentions += take_columns(words, grid, whole=False)
    said = len(mentions)
    mentions += take_alike(words, grid, is_counted=cues.operation == "count")
    conditions.mentions = sorted(mentions, key=lambda mention: mention.start)
    is_distinct = bool(words.take(_DISTINCT))
    harmless = [word for word in words if word.stem in _HARMLESS | ROWS | ANY_DOCUMENT | title]
    for word in harmless:
        words.blank(word.start, word.end)
    conditions.take_values(whole=False)

    evidence = (
        2 * named + said / 2 + sum(1 + m.is_whole for m in mentions) + any(word.stem in ROWS for word in harmless)
    )
    evidence += len(comparisons) + len(times) + len(conditions.places)
    links = [word for word in words.rest() if _only_links(word, words.text, mentions, conditions.places)]
    for word in links:
        words.blank(word.start, word.end)
    plan: Plan | Unclear
    try:
        found = conditions.all(comparisons, times)
        if earlier and not (cues.operation or cues.rank):
            kept = [old for old in earlier.filters if all(old.column is not new.column for new in found)]
            plan = replace(earlier, filters=(*kept, *found), is_plain=False)
        else:
            plan = planned(conditions, cues, found, is_distinct, by_time["unit"].lower() if by_time else "")
        plan = replace(plan, most=(most and number_of(most[0])) or 1, unused=tuple(word.text for word in links))
    except Unclear as question:
        plan = question
    # Conditions on different columns must all hold, so "or" between them would be misread.
    is_either = isinstance(plan, Plan) and plan.filters[1:] and not any(" or " in f.said for f in plan.filters)
    small = [word for word in words if word.stem in _MATTERS or (word.stem == "or" and is_either)]
    return Reading(plan, [*words.rest(), *small], evidence)


def _only_links(word: Word, text: str, mentions: Sequence[Mention], values: Sequence[tuple[int, int]]) -> bool:
    """A verb beside a known value, or a noun for the rows. "Refunded orders" and "in Atlantis" are neither."""
    before, after = text[: word.start], text[word.end :]
    if not word.text.islower() or "'" in word.text.replace("’", "'"):
        return False
    follows_known = any(end == word.start - 1 for _, end in (*values, *((m.start, m.end) for m in mentions)))
    if word.text.endswith("s") and not word.text.endswith("ss"):
        return follows_known or bool(
            regex.search(r"(?i)(how many|number of|count( the)?|most|fewest)( \w+)? $", before)
        )
    leads_to_value = any(
        start > word.end and regex.fullmatch(f" {_LINK}", text[word.end : start]) for start, _ in values
    )
    has_subject = any(end == word.start - 1 for _, end in values) or regex.search(r"(?i)\b(we|I|\w+one|they) $", before)
    is_passive = regex.search(r"(?i)\b(is|are|was|were|been|get|got)(n['’]t| not)? $", before)
    if is_passive:
        return leads_to_value and after.startswith(" by ")
    is_verb = word.text.endswith("ed") or regex.search(r"(?i)\b(did|does|do) ", before)
    return bool(is_verb and has_subject)
