"""Work out what is to be summarised: documents, a range of pages, or a section."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from citelight.errors import QuestionError
from citelight.folders import printable
from citelight.library.documents import Source
from citelight.library.passages import Passage
from citelight.library.store import Library
from citelight.search.naming import named_in
from citelight.search.sources import Sources
from citelight.surveying import genres
from citelight.surveying.job import Job
from citelight.surveying.words import EMPTY, Words, number_of, pattern, stems, vocabulary

_UNIT = r"(?:pages?|pp?\.?|slides?|seiten?|páginas?)"
_RANGE = pattern(
    rf"(?:(?:from|between) )?{_UNIT} ?(?P<first>\d{{1,5}})(?: ?(?:[-–—]|to|through|thru|until|and|bis"
    rf"|a) ?(?:{_UNIT} ?)?(?P<last>\d{{1,5}}))?"
    rf"|(?P<end>first|last|final) (?:(?P<count>\d{{1,3}}|two|three|four|five|ten) )?{_UNIT}"
)
_SECTION = pattern(
    r"(?P<kind>section|chapter|part|clause|article|appendix|annex|item|unit|schedule|heading|kapitel|abschnitt|capítulo)s?"
    r"(?: (?P<label>\d+(?:\.\d+)*[a-z]?|(?-i:[A-Z]|[IVX]+))(?: ?(?:[-–]|to|and) ?(?P<until>\d+))?)?"
)
_ALL = pattern(r"all|every\w*|each|these|collection|library|folder|both|alles?|todos?")
_MOST_SEARCHED = 30
_TITLE = 200


@dataclass(frozen=True)
class Target:
    sources: Sequence[Source]
    pages: range | None = None
    span: tuple[int, int] | None = None
    heading: str = ""

    def passages(self, library: Library, source: Source) -> list[Passage]:
        found = library.passages.of(source.document)
        if self.span:
            return [part for passage in found if (part := passage.within(*self.span))]
        return [passage for passage in found if not self.pages or passage.page in self.pages]


def take_documents(words: Words, sources: Sources) -> list[Source]:
    """Those that the question names, by their whole file names or by words of them."""
    folded = words.left.lower()
    whole = [source for source in sources.values() if source.name.lower() in folded]
    for source in sorted(whole, key=lambda source: -len(source.name)):
        if not words.take(pattern(regex.escape(source.name))):
            whole.remove(source)
    if whole:
        return whole
    named = named_in(words.left, sources)
    chosen = [sources[document] for document in sorted(named.best.union(*named.sides))]
    chosen = chosen or (list(sources.values()) if len(sources) == 1 else [])
    own = {stem for source in chosen for stem in stems(source.name)} - EMPTY
    kept = set(stems(named.rest))
    taken = [word for word in words if word.stem not in EMPTY and (word.stem in own or word.stem not in kept)]
    are_nouns = all(word.stem in genres.USUAL for word in taken)
    if are_nouns and (chosen[1:] or any(map(genres.is_plural, taken))):
        return []  # not every invoice has that word in its name
    for word in taken:
        words.blank(word.start, word.end)
    return chosen if taken else []


def target_of(job: Job, words: Words, known: frozenset[str], *, is_sure: bool) -> Target | None:
    """None if the question is about a subject, which an ordinary search finds."""
    is_all = _ALL.search(words.left)
    pages, section = words.take(_RANGE), words.take(_SECTION)
    with_names = [word.stem for word in words.rest(known | genres.ANY)]
    named = take_documents(words, job.sources)
    nouns, genre = genres.take_nouns(words, job.sources)
    subject = [word.stem for word in words.rest(known | genres.COLLECTION)]
    sources = named or genre.among(job.sources) or genres.Genre().among(job.sources)
    if (
        subject and nouns and not section
    ):  # it may be known by its first words, as a tenancy agreement or a firm's invoice
        sources_so = [s for s in sources if vocabulary(s.opening[:_TITLE]).issuperset(subject)]
        sources, subject = (sources_so, []) if sources_so else (sources, subject)
    if not (named or is_all or any(map(genres.is_plural, nouns))):
        sources = [source for source in sources if printable(source.path) == job.way.in_view] or sources
    if section or (subject and not is_sure):
        kind, label = (section["kind"], section["label"]) if section else ("", None)
        found = _section(job.library, sources, subject, kind, label) if subject or label else None
        found = found or _section(job.library, list(job.sources.values()), with_names, kind, label)
        if found and found.span and section and section["until"]:
            last = _section(job.library, found.sources, [], kind, section["until"])
            span, heading = (found.span[0], last.span[1]) if last and last.span else None, last and last.heading
            found = Target(found.sources, None, span, f"{found.heading}” to “{heading}") if span else None
        if found or not is_sure:
            return found
    if pages and sources[1:]:
        raise QuestionError("Say which document's pages you mean, or choose it under “Where to look”.")
    return Target(sources, _numbers(pages, sources[0]) if pages else None)


def _numbers(found: "regex.Match[str]", source: Source) -> range:
    if not source.pages:
        raise QuestionError(f"{source.name} has no pages. Name a section of it, or ask for all of it.")
    if found["end"]:
        count = number_of(found["count"] or "") or 1
        first, last = (1, count) if found["end"].lower() == "first" else (source.pages - count + 1, source.pages)
    else:
        first, last = sorted((int(found["first"]), int(found["last"] or found["first"])))
    if first > source.pages or last < 1:
        raise QuestionError(f"{source.name} has pages 1 to {source.pages} only.")
    return range(max(first, 1), min(last, source.pages) + 1)


def _section(
    library: Library, sources: Sequence[Source], subject: list[str], kind: str, label: str | None
) -> Target | None:
    """The heading that has these words and fewest others. Of equals, one in a table of contents has least under it."""
    if not (subject or label):
        return None
    if subject:
        holding = library.passages.holding_all(subject, {source.document for source in sources})
        sources = [source for source in sources if source.document in holding]
    begins = regex.compile(rf"(?i)({kind} )?{regex.escape(label or '')}(?!\w|\.\d)")
    found: list[tuple[int, int, int, Target]] = []
    for source in sources[:_MOST_SEARCHED]:
        headings = library.layout.headings(source.document)
        for i, heading in enumerate(headings):
            own = vocabulary(heading.text)
            if own.issuperset(subject) and (not label or (start := begins.match(heading.text))):
                end = next(
                    (h.start for h in headings[i + 1 :] if _ends(h.text, h.level, heading.text, heading.level)), 2**62
                )
                others = (
                    not start[1]
                    if label and start
                    else len({word for word in own - EMPTY if word.isalpha()} - {*subject})
                )
                if end - heading.end > 40 and others <= 2:
                    found.append(
                        (
                            others,
                            heading.start - end,
                            len(found),
                            Target([source], None, (heading.start, end), heading.text),
                        )
                    )
    return min(found)[-1] if found else None


def _ends(text: str, level: int, section: str, section_level: int) -> bool:
    """In a PDF, 4.1 may be set in the same type as 4, and so seem to be of its rank."""
    number = regex.match(r"\d+(\.\d+)*", section)
    return level <= section_level and not (
        number and text.startswith(f"{number[0]}.") and text[len(number[0]) + 1 :][:1].isdigit()
    )
