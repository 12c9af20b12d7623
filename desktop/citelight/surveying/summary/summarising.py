"""Summarise within a bounded budget, by sentences chosen from all over; or thoroughly, by reading everything."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citelight.answering.answer import Answer, Cell, Event, Headway, Sentence, Table, Trace
from citelight.answering.choosing import Excerpt
from citelight.library.documents import Source
from citelight.library.passages import Passage
from citelight.process import Stopped
from citelight.surveying import genres
from citelight.surveying.job import Job, Work, share
from citelight.surveying.summary import sampling
from citelight.surveying.summary.points import Pen, quoted
from citelight.surveying.summary.target import Target, target_of
from citelight.surveying.tables.describing import described
from citelight.surveying.tabulating import opening_of, tabulated
from citelight.surveying.words import Words, pattern, vocabulary

_CUE = pattern(
    r"summ?[ae]r(y|ies|i[sz]\w+)|sum \w+ up|sum up|tl;?dr|gist|recap\w*|overview|synopsis|run-?down"
    r"|outlin(e|ing)|digest|condens\w+|précis"
    r"|nutshell|boil(s|ed)?(?=.* down)|shorten|big picture|briefly(?= what)|abstract(?= of)|highlights"
    r"|take-?aways?|essence|essentials|low-?down|brief me|(walk|run|take|talk) me through"
    r"|(main|key|major|important|central|core|big) (points?|ideas?|themes?|topics?|findings?|messages?|facts?|things?)"
    r"|(short|brief|shorter|\w+-paragraph) version|zusammenfass\w+|fasse?(?= .*zusammen)"
    r"|res[uú]m(e|a|en|ir|eme)(?= (el|la"
    r"|los|las|de|est\w+))|résum(e[rz]?|é(?= d))"
    r"|总结\w*|概括\w*|摘要"
)
_ABOUT = pattern(
    r"what\S* .*(about|say|says|cover|covers|discuss|discusses|contains?)(?=\W*$)|what\S*( is)? covered"
    r"|describe|tell me about|explain|what\S*( is)? in"
)
_DEICTIC = pattern(r"this|these|everything")
_THOROUGH = pattern(
    r"thorough\w*|in (full )?detail|detailed|in[- ]depth|exhaustive\w*"
    r"|read(ing)? (everything|it all|all of it|every page)"
)
_KNOWN = vocabulary(
    """short shortly brief briefly concise high level simple simply plain english terms words sentence sentences
    bullet bullets points paragraph whole entire complete full overall general executive content contents main read
    say says version attached uploaded open current few couple lines basically roughly mean covers discuss contain
    describe explain most key lot down grateful appreciate love covered mind across attention zusammen das die der den
    des dem von bitte dieses diesen diese mir eine el la los las de del este esta un le ce les du moi"""
)
_LENGTH = pattern(
    r"(in )?(\d+|one|two|three|five|ten)[ -](sentences?|bullets?( points)?|points|words|lines|paragraphs?)"
)
_ASIDE = pattern(
    r"(like I|as if|before (my|the|our|I|we)|for (my|our|an?) (\w+ )?(boss|meeting|team|class|starter|beginner"
    r"|child|colleague|layman)|so (that )?I|because|I('m| am)) ?[^,.?!]*|I (do ?n[o'’]t have"
    r"|have no|haven['’]t got) (the )?time to"
)
_PARTS = 10
_PART_BUDGET, _THOROUGH_BUDGET = 0.45, 2
"""Of an ordinary answer's."""
_MOST_POINTS = 30
_SAMPLED_AMONG_MANY = 6


@dataclass(frozen=True)
class _Helping:
    excerpts: Sequence[Excerpt]
    best: Sequence[Excerpt]


def recognised(job: Job) -> Work | None:
    words = Words(job.question.text)
    words.take_all(_ASIDE)
    is_sure = job.way.route == "summary"
    if not (words.take_all(_CUE) or is_sure or _asks_what_it_says(words, job)):
        return None
    is_thorough = bool(words.take_all(_THOROUGH)) or job.way.is_thorough
    words.take(_LENGTH)
    target = target_of(job, words, _KNOWN, is_sure=is_sure)
    return functools.partial(_summarised, job, target, is_thorough) if target else None


def _asks_what_it_says(words: Words, job: Job) -> bool:
    """ "What is the lease about?" does. "What is oxygen?" does not, even of a file with that name."""
    if not (found := _ABOUT.search(words.left)):
        return False
    is_document = any(genres.is_noun(word, words, job.sources) for word in words) or pattern(r"\w+\.\w{2,4}").search(
        words.text
    )
    is_part = pattern(r"(pages?|slides?) \d+|chapter|section").search(words.text)
    is_whole = found[0].lower().endswith("about") and found[0].lower().startswith("what")
    is_list = any(map(genres.is_plural, genres.take_nouns(Words(words.left), job.sources)[0])) and not is_whole
    return (
        bool(is_document or is_part or (is_whole and (_DEICTIC.search(words.text) or not job.question.history)))
        and not is_list
    )


def _summarised(job: Job, target: Target, is_thorough: bool) -> Iterator[Event]:
    if len(target.sources) > _PARTS and not is_thorough:
        yield from _one_line_each(job, target.sources)
        return
    pen = Pen(job, job.writer)
    points: dict[Source, list[Sentence]] = {}
    helpings: dict[Source, list[_Helping]] = {}
    is_whole, done, reached = True, 0, ""
    try:
        for source in target.sources:
            if sheets := [] if target.span else described(job.library, source):
                points[source] = sheets
            elif passages := target.passages(job.library, source):
                helpings[source], has_all = _helpings(source, passages, pen.budget(), len(target.sources), is_thorough)
                is_whole = is_whole and has_all
        total = sum(map(len, helpings.values()))
        for source, own in helpings.items():
            for helping in own:
                yield Headway(f"Reading part {done + 1:,} of {total:,}…", done, total, _answer("", points, target, pen))
                written = pen.points(helping.excerpts, helping.best, 3 if total < 3 else 1)
                points[source] = [*points.get(source, []), *written]
                done, reached = done + 1, f"{source.name}, {helping.excerpts[-1].quote.place}".rstrip(", ")
            while len(points[source]) > _MOST_POINTS:
                yield Headway("Drawing the points together…", done, total, None)
                points[source] = _fewer(points[source], own, pen)
    except Stopped:
        lead = f"This summary was stopped, and goes only as far as {reached}." if done else ""
        yield replace(_answer(lead, points, target, pen), stopped=True)
        return
    how = "read whole" if is_whole and pen.writer else "from sentences chosen throughout"
    note = job.unread_note() if target.sources[1:] else ""
    summary = _answer(
        f"A summary of {_covered(target, job)}, {how}.{note}" if points else "There is no text there.",
        points,
        target,
        pen,
    )
    yield replace(summary, is_sampled=not is_whole)


def _helpings(
    source: Source, passages: list[Passage], budget: float, documents: int, is_thorough: bool
) -> tuple[list[_Helping], bool]:
    """And whether they are all of the text."""
    parts, size = _PARTS // documents, budget * _PART_BUDGET
    length = sum(len(passage.text.encode()) for passage in passages)
    if is_whole := is_thorough or length <= parts * size:
        most = max(size, min(length / _PARTS, budget * _THOROUGH_BUDGET))
        groups = list(
            sampling.in_helpings(sampling.excerpts_of(source, passages), most if length > 2 * most else math.inf)
        )
    else:
        groups = [sampling.excerpts_of(source, sampling.spread(part)) for part in sampling.stretches(passages, parts)]
    chosen = sampling.representative(groups, size)
    return [_Helping(group if is_whole else best, best) for group, best in zip(groups, chosen, strict=True)], is_whole


def _fewer(points: list[Sentence], helpings: Sequence[_Helping], pen: Pen) -> list[Sentence]:
    """The sentences that the points cite are read again, a few points' worth at a time."""
    known = {excerpt.quote: excerpt for helping in helpings for excerpt in helping.excerpts}
    step = min(math.ceil(len(points) / _MOST_POINTS), 6)
    groups = [[known[point.citations[0]] for point in points[i : i + step]] for i in range(0, len(points), step)]
    return [
        point
        for group, best in zip(groups, sampling.representative(groups, 0), strict=True)
        for point in pen.points(group, best)
    ]


def _one_line_each(job: Job, sources: Sequence[Source]) -> Iterator[Event]:
    """Too many for the model to read in the time, so each speaks for itself."""
    rows = []
    for source in itertools.takewhile(lambda _: not job.stop.is_set(), sources):
        passages = job.library.passages.of(source.document, limit=3 * _SAMPLED_AMONG_MANY)
        excerpts = sampling.excerpts_of(source, sampling.spread(passages, _SAMPLED_AMONG_MANY)) if passages else []
        for point in (quoted(best[0]) for best in sampling.representative([excerpts], 0) if best):
            rows.append((Cell(source.name, opening_of(source)), Cell(point.text, point.citations[0])))
        if len(rows) % 50 == 0:
            yield Headway(f"Reading document {len(rows):,} of {len(sources):,}…", len(rows), len(sources), None)
    lead = (
        f"A summary of {share(len(rows), len(job.sources), 'document')}, with a typical "
        "sentence from the opening of each."
    )
    answer = tabulated("summary", lead + job.unread_note(), Table(("Document", "In its own words"), tuple(rows)))
    yield replace(answer, stopped=job.stop.is_set(), is_sampled=True)


def _covered(target: Target, job: Job) -> str:
    source, *others = target.sources
    if others:
        return share(len(target.sources), len(job.sources), "document")
    if target.heading:
        return f"“{target.heading}” in {source.name}"
    unit = "slide" if source.path.suffix.lower().startswith(".pp") else "page"
    if pages := target.pages:
        return (
            f"{unit}s {pages[0]}–{pages[-1]} of {source.name}" if pages[1:] else f"{unit} {pages[0]} of {source.name}"
        )
    return f"{f'all {source.pages:,} {unit}s' if (source.pages or 0) > 2 else 'all'} of {source.name}"


def _answer(lead: str, points: dict[Source, list[Sentence]], target: Target, pen: Pen) -> Answer:
    text, sentences = lead, []
    for source in filter(points.__contains__, target.sources):
        text += f"\n\n{source.name}" if target.sources[1:] else "\n"
        for point in points[source]:
            text += "\n- "
            sentences.append(replace(point, start=len(text)))
            text += sentences[-1].text
    shift = len(text) - len(text.lstrip())
    return Answer(
        text.lstrip(),
        "model" if pen.tokens else "library",
        tuple(replace(sentence, start=sentence.start - shift) for sentence in sentences),
        tuple(pen.context) if lead else (),
        notice=pen.notice,
        model=pen.writer.path.stem if pen.writer and pen.tokens else "",
        device=pen.writer.placement.device if pen.writer and pen.writer.placement else "",
        prompt_tokens=pen.tokens,
        trace=Trace(prompt="\n\n".join(pen.prompts) if lead else ""),
        route="summary",
    )
