"""Questions about the collection itself, answered exactly from the library."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import regex

from citelight.answering.answer import Cell, Event, Quote, Table
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.library.files import File
from citelight.search.sources import files_in
from citelight.surveying import genres
from citelight.surveying.genres import Genre
from citelight.surveying.job import Job, Work, counted, share
from citelight.surveying.mentions import mentions
from citelight.surveying.tabulating import opening_of, tabulated
from citelight.surveying.words import Words, number_of, pattern, vocabulary

_KNOWN = genres.COLLECTION | vocabulary(
    """list listing name names title enumerate inventory catalogue catalog count altogether overall many big large
    available access accessible load loaded upload uploaded add added import imported index indexed store stored save
    saved keep kept hold held contain contents include exist read seen given gave share shared drop dropped put
    search searchable work use aware familiar ingested processed complete full entire whole kind type sort far different
    changed modified updated edited sort sorted order pages size inside within ask questions
    wie viele welche gibt es hast du sind cuántos cuántas qué hay tienes combien de quels y a t il"""
)
_ASKS = pattern(
    r"list\w*|show|name|which|what\S*|how many|count|number|enumerate|inventory|wie viele|welche|cu[aá]nt[oa]s"
    r"|qué|combien|quels|all|any|give|tell|display"
)
_IN_THERE = pattern(r"(what|which)\S* .*(in|inside|contains?|holds?|have|got)|contents?|list|show")
_ORDERS = {
    "newest": pattern(r"newest|latest|most recent(ly)?|recent(ly)?|youngest|last(?! (week|month|year))"),
    "oldest": pattern(r"oldest|earliest|least recent(ly)?"),
    "longest": pattern(r"longest|most pages"),
    "shortest": pattern(r"shortest|fewest pages"),
    "largest": pattern(r"largest|biggest|heaviest"),
    "smallest": pattern(r"smallest"),
}
_LATELY = pattern(r"today|yesterday|this (week|month|year)")
_MENTIONS = pattern(
    r"(?P<not>(do(es)? ?n[o'’]t|never|fail to|without) )?(mention\w*|contain\w*|includ\w+|refer\w*( to)?|cit(e|es|ing)"
    r"|(talk|speak)\w* (about|of)|say\w* (any|some)thing (about|on)|discuss\w*|cover\w*|deal\w* with|relat\w+ to|about"
    r"|(us(e|es|ing)|ha(s|ve)|with) (?=the (word|term|phrase|name)|.* in (them|it)\W*$)|erwähnen"
    r"|mencionan?|mentionnent)\s*(?P<term>\S.*)"
)
_IS_MENTIONED = pattern(
    r"(is|are|does|do) (?P<term>\S.*?) (mentioned|named|referenced|discussed|appear|occur|come up|show up|found|used)"
)
_ANYWHERE = pattern(r"where(?= (else )?(is|are|does|do) )|anywhere")
_TROUBLED = pattern(
    r"(could ?n[o'’]t|can ?n?[o'’]t|not|unable to) (you )?(be )?read|failed|unread(able)?|skipped|problems?|errors?"
)
_WHICH = pattern(r"which|what|that|any|how many|list|show|find|\w+ing")
_TALLY = pattern(r"(total )?(number|count) of|in total|(file|document) count|(more|fewer|less) than \d+|by (date|name)")
_ABOUT_CONTENT = pattern(r"who\S*|why|when|how(?! (many|big|large))|(are|is) \w+ \w+ (included|covered)")
_LOOKS_FOR = pattern(
    r"(did|have) (I|we) (already )?(upload|add|give|include)\w*|do you have|(is|are) there(?= .* (among"
    r"|in) (here|(my|the|our) (files|doc|coll|libr)))"
)
_ONES = pattern(r"ones|(?<=which )one|(?<=last )thing(?= I)")
_LONGEST_TERM = 5


@dataclass(frozen=True)
class Wish:
    genre: Genre = Genre()  # noqa: RUF009
    order: str = ""
    most: int | None = None
    term: str = ""
    lacks_term: bool = False
    since: date | None = None
    is_troubled: bool = False


def recognised(job: Job) -> Work | None:
    words = Words(job.question.text)
    asks, mention = _ASKS.search(words.text), _mention(words)
    if _ABOUT_CONTENT.search(words.left):
        return None
    is_anywhere = bool(mention and words.take(_ANYWHERE)) and "mentioned" in words.text.lower()
    is_tally, speaks_of_ones = words.take_all(_TALLY), _ONES.search(words.text)
    order = next((name for name, wanted in _ORDERS.items() if words.take(wanted)), "")
    lately, troubled, looks_for = words.take(_LATELY), words.take(_TROUBLED), words.take(_LOOKS_FOR)
    nouns, genre = genres.take_nouns(words, job.sources)
    most = next((word for word in words if number_of(word.text)), None) if order else None
    rest = words.rest(_KNOWN | {most.stem if most else "", "top", "among"})
    # "Do you have the staff handbook?" names a document. "Do you have a pet policy?" may not.
    genre = Genre(
        (*rest, *genre.nouns), is_opposite=bool(regex.search(r"(?i)(are ?n[o'’]t|other than|except) +\W*$", words.left))
    )
    is_named = bool(looks_for and nouns and len(rest) < 3) and "you have" not in (
        (looks_for and looks_for[0].lower()) or ""
    )
    if rest and not (is_named or (looks_for and genre.among(job.sources))):
        return None
    are_many = any(map(genres.is_plural, nouns)) or regex.search(r"(?i)file names|\bevery\b", words.text)
    if nouns or speaks_of_ones:
        is_which = mention and regex.match(r"(?i)(in )?(which|what|any|is there|do(es)? any)", words.text)
        is_plain = not mention and (asks or is_tally or len(words.text.split()) < 4 or words.text.endswith("?"))
        is_asked = bool(
            order or looks_for or is_which or (are_many and (is_plain or (mention and _WHICH.search(words.text))))
        )
    else:
        is_whole = any(word.stem in genres.COLLECTION for word in words) and not mention
        is_asked = is_anywhere or (is_whole and bool(_IN_THERE.search(words.text)))
    if not is_asked or not (is_named or genre.among(job.sources) or all(map(genres.is_format, genre.nouns))):
        return None
    count = number_of(most.text) if most else 1 if order and not are_many else None
    since = _since(lately[0].lower()) if lately else None
    return functools.partial(listed, job, Wish(genre, order, count, *(mention or ("", False)), since, bool(troubled)))


def _mention(words: Words) -> tuple[str, bool] | None:
    """What the documents should mention, and whether the question is for those that do not."""
    for wanted in (_IS_MENTIONED, _MENTIONS):
        if found := wanted.search(words.left):
            term = pattern(r"^(the (word|term|phrase|name)s?|of|the|an?|any|anything about)").sub("", found["term"])
            term = pattern(r"anywhere|at all|in (it|them)|somewhere").sub("", term).strip(" ?.!:\"'“”‘’")
            if 0 < len(Words(term).rest(genres.COLLECTION | genres.ANY)) <= _LONGEST_TERM:
                words.blank(*found.span())
                return term, bool(found.groupdict().get("not"))
    return None


def _since(lately: str) -> date:
    today = date.today()
    back = {"yesterday": 1, "this week": today.weekday(), "this month": today.day - 1}
    return today.replace(month=1, day=1) if lately == "this year" else today - timedelta(back.get(lately, 0))


def listed(job: Job, wish: Wish) -> Iterator[Event]:
    library, scope = job.library, job.question.scope
    sources = {source.document: source for id_ in scope.collections for source in library.documents.sources(id_)}
    everything = files_in(library, scope)
    files = [f for f in everything if wish.genre.includes(f.path, getattr(sources.get(f.document or 0), "opening", ""))]
    facts = [wish.genre.described] if wish.genre.nouns else []
    if wish.since:
        files = [file for file in files if file.stamp.day >= wish.since]
        facts.append(f"were changed on or after {wish.since}")
    if wish.is_troubled:
        files = [file for file in files if file.has_problem]
        facts.append("could not be read in full")
    found: dict[int, Quote] = {}
    if wish.term:
        found = mentions(library, wish.term, [sources[f.document] for f in files if f.document in sources])
        files = [file for file in files if file.document and (file.document in found) != wish.lacks_term]
        facts.append(f"{'do not mention' if wish.lacks_term else 'mention'} “{wish.term}”")
    files = _ordered(files, wish.order, sources)
    lead = _lead(files, everything, facts, wish) + (job.unread_note() if wish.term else "")
    rows = (_row(file, sources.get(file.document or 0), found.get(file.document or 0)) for file in files[: wish.most])
    columns = ("Document", "First mention") if found and not wish.lacks_term else ("Document", "Changed", "Details")
    yield tabulated("collection", lead, Table(columns, tuple(rows)))


def _ordered(files: list[File], order: str, sources: dict[int, Source]) -> list[File]:
    def length(file: File) -> tuple[int, int]:
        source = sources[file.document or 0]
        return source.pages or source.passages // 3, source.passages

    if order in ("longest", "shortest"):
        return sorted((file for file in files if file.document in sources), key=length, reverse=order == "longest")
    if order:
        by_size = order in ("largest", "smallest")
        return sorted(files, key=lambda file: file.stamp[not by_size], reverse=order in ("newest", "largest"))
    return sorted(files, key=lambda file: genres.in_name_order(file.name))


def _lead(files: Sequence[File], everything: Sequence[File], facts: list[str], wish: Wish) -> str:
    if facts:
        text = f"{len(files):,} of {counted(len(everything), 'document')} {' and '.join(facts)}."
    else:
        text = f"There {'is' if len(files) == 1 else 'are'} {counted(len(files), 'document')}."
        unread = sum(not file.document for file in files)
        text += f" {unread:,} of them {'has' if unread == 1 else 'have'} not been read." * bool(unread)
    if not (wish.order and files):
        return text
    by = ", by the day that the file was last changed" * (wish.order in ("newest", "oldest"))
    if wish.most == 1:
        return (
            f"{files[0].name} is the {wish.order} of "
            f"{share(len(files), len(files), 'document')}{by}. {text * bool(facts)}"
        ).strip()
    return f"{text} The {wish.order} come first{by}."


def _row(file: File, source: Source | None, mention: Quote | None) -> tuple[Cell, ...]:
    if mention:
        return Cell(file.name, mention), Cell(" ".join(mention.text.split()), mention)
    size = counted(source.pages, "page") if source and source.pages else f"{max(file.stamp.size // 1000, 1):,} kB"
    name = Cell(file.name, opening_of(source) if source else None, printable(file.location))
    return name, Cell(str(file.stamp.day)), Cell(size if source else file.reason or "Waiting to be read")
