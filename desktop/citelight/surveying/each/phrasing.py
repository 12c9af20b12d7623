"""Turn "list the amount in every invoice" into which documents to ask, and what."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from citelight.errors import QuestionError
from citelight.surveying import genres
from citelight.surveying.genres import Genre
from citelight.surveying.job import Job
from citelight.surveying.mentions import mentions
from citelight.surveying.words import Word, Words, pattern

MOST_COLUMNS = 12

_QUANTIFIED = regex.compile(
    r"(?i)(?:\b(?P<link>in|of|on|for|from|across|over|to|with|through|under)\s+)?"
    r"\b(?:(?P<each>each|every|per|jede[mnrs]?|cada|chaque)(?: (?:one|single|individual))?(?: of)?|(?P<all>all"
    r"|both)(?: of)?|(?P<some>the|my|our|these))"
    r"(?: (?:the|my|our|these|those|your))?(?: \d+)? $"
)
_AFTER = regex.compile(
    r"(?i)(?: (?:files?|documents?))?(?P<owns>['’]s?)?(?: by \w+)?(?: (?:that )?(?:I|we|you) (?:have|added|uploaded))?"
)
_ORDERS = pattern(
    r"^\W*((please|kindly|and|then|now|(can|could|would|will) you|i('d| would)? (want|need"
    r"|like)( to (know|see|get))?|go|look|ask"
    r"|(can|could) I (get|have|see)|break down|(list|extract|show|give|get|find|pull|collect|tell|tabulate|make"
    r"|create|build|compile|compare|check|report|state|note|write"
    r"|gather|display|add|sum|read|grab)( (me|us|out|up|down))*|an? (table|list|spreadsheet|breakdown)( (of|with"
    r"|showing))?|(table|list|sum) of)(?!\w)\W*)+"
)
_MANNER = pattern(
    r"please|(in|as) a (table|list)|one by one|separately|individually|respectively|altogether"
    r"|combined|in total|added up|for me"
)
_WANTS_SUM = pattern(r"add(ed)? up|sum|altogether|in total|combined|(total|how much) .*(all|across)")
_IS_QUESTION = pattern(r"^(wh(at|o|om|ose|en|ere|ich|y)\S*|how|is|are|was|were|do|does|did|can|must|may|has|have|will)")
_FIELDS = regex.compile(r" (\w+ )?\w+s\b")
"""As in "the invoice totals"."""
_WHAT_IS = pattern(r"^what(['’]s| is| are| was| were)")


@dataclass(frozen=True)
class Columns:
    titles: Sequence[str]
    genre: Genre = Genre()  # noqa: RUF009
    wants_sum: bool = False

    @property
    def questions(self) -> list[str]:
        return [
            t
            if _IS_QUESTION.search(t) or t.endswith("?")
            else f"What is the {t[0].lower() if t[1:2].islower() else t[0]}{t[1:]}?"
            for t in self.titles
        ]


def columns_of(job: Job) -> Columns | None:
    """Asked for by a button, each line is a column, and need not speak of the documents."""
    lines = [line.strip() for line in job.question.text.splitlines() if line.strip()]
    if job.way.route != "each":
        return _phrased(job, Words(job.question.text))
    if not 0 < len(lines) <= MOST_COLUMNS:
        raise QuestionError(f"Give 1 to {MOST_COLUMNS} questions, one to a line.")
    return (None if lines[1:] else _phrased(job, Words(lines[0]))) or Columns(lines)


def _phrased(job: Job, words: Words) -> Columns | None:
    for noun in (word for word in words if genres.is_noun(word, words, job.sources) or _is_each_one(word, words.text)):
        genre = Genre(() if noun.stem in genres.ANY or noun.stem in ("one", "them") else (noun,))
        if (rest := _without(noun, words.text)) is not None and len(genre.among(job.sources)) > 1:
            wants_sum = bool(_WANTS_SUM.search(words.text))
            asked = _MANNER.sub("", _ORDERS.sub("", rest))
            titles = [title for part in regex.split(r"(?<=\?) +|; ", asked) for title in _titles(job, part)]
            return Columns(titles[:MOST_COLUMNS], genre, wants_sum) if titles else None
    return None


def _is_each_one(word: Word, text: str) -> bool:
    return word.stem in ("one", "them") and bool(
        regex.search(r"(?i)\b(in|on|of|for|from) (each|every)( of)? $", text[: word.start])
    )


def _without(noun: Word, text: str) -> str | None:
    """The question for one document, if this noun makes it one for many."""
    before, after = _QUANTIFIED.search(text[: noun.start]), _AFTER.match(text, noun.end)
    is_order = bool(_ORDERS.search(text))
    if not (before and after):
        head, tail = text[: noun.start], text[after.end() if after else noun.end :]
        is_by = (after and f" by {noun.text}".lower() in after[0].lower()) or (is_order and head.endswith(" by "))
        is_compound = (is_order or _MANNER.search(text)) and not genres.is_plural(noun) and _FIELDS.match(tail)
        return head.removesuffix("by ") + tail if is_by or (is_compound and noun.stem not in genres.ANY) else None
    head, tail = text[: before.start()], text[after.end() :]
    is_plural = genres.is_plural(noun) or genres.is_plural(noun._replace(text=after[0].strip() or "-"))
    if not before["each"]:
        is_listed = (
            is_order
            or bool(before["all"] and (before["link"] or head.endswith(", ")))
            or bool(regex.match(r"(?i)what (are|were)", text))
        )
        is_compound = is_order and not is_plural and not before["link"] and _FIELDS.match(tail)  # the invoice totals
        is_vague = noun.stem in genres.ANY and not before["all"]
        if is_vague or not (is_compound or (is_listed and is_plural)):
            return None
    if after["owns"] or not (before["link"] or before["each"] == "per"):
        is_subject = _IS_QUESTION.search(_ORDERS.sub("", head)) and not after["owns"]
        return (
            f"{head}the {noun.text.removesuffix('s')}{tail}"
            if is_subject
            else f"{head}the {regex.sub(r'^ (with|and) (its|their)', '', tail)}"
        )
    return f"{head} {tail}"


def _titles(job: Job, text: str) -> list[str]:
    text = regex.sub(r" +(?=[?,])", "", " ".join(text.split())).strip(" ,.:")
    if not Words(text).rest():
        return []
    bare = regex.sub(r"(?i)^(the|its|their) ", "", _WHAT_IS.sub("", text).strip(" ?"))
    if _IS_QUESTION.search(bare) or len(bare.split()) > 12:
        return [f"{text[0].upper()}{text[1:].rstrip('?')}?"]
    parts = [regex.sub(r"(?i)^(the|its|their) ", "", part) for part in regex.split(r",? (?:and|plus|&) |, ", bare)]
    # "Terms and conditions" is one thing.
    if any(len(part.split()) > 4 for part in parts) or (len(parts) == 2 and _is_a_phrase(job, bare)):
        parts = [bare]
    return [part[0].upper() + part[1:] for part in parts if part]


def _is_a_phrase(job: Job, text: str) -> bool:
    return bool(mentions(job.library, text.replace(" and ", "  AND  "), list(job.sources.values())[:50]))
