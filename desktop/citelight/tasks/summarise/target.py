"""Find what is to be summarised: documents, a range of pages, or a section."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from citelight.domain.blocks import Block
from citelight.domain.documents import Passage, Source
from citelight.domain.request import Summarise
from citelight.storage.library import Library
from citelight.system.errors import QuestionError
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.tasks.job import Job
from citelight.tasks.selection import by_name, documents_called
from citelight.text.terms import content_terms

_MOST_SEARCHED = 30
_MOST_OTHER_WORDS = 2
_LEAST_BODY = 40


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


def target_of(job: Job, request: Summarise) -> Target | None:
    """Return None if no document or heading is called so. Then it is a subject, which a search finds."""
    everything = by_name(job.sources.values())
    in_view = [source for source in everything if printable(source.path) == job.in_view and request.prefers_in_view]
    sources = documents_called(job.sources, request.called) if request.called else in_view or everything
    if len(everything) == 1:
        sources = everything  # whatever the user calls it
    if request.section:
        return _sections(job.library, sources or everything, request.section, request.last_section)
    if not sources:
        return _sections(job.library, everything, request.called, "")
    if in_view and in_view[0] in sources:
        sources = in_view
    if request.pages and sources[1:]:
        raise QuestionError(tr("Say which document's pages you mean, or choose it under “Where to look”."))
    return Target(sources, _numbers(request.pages, sources[0]) if request.pages else None)


def _numbers(pages: tuple[int, int], source: Source) -> range:
    if not source.pages:
        raise QuestionError(tr("{name} has no pages. Name a section of it, or ask for all of it.", name=source.name))
    first, last = sorted(page if page >= 0 else source.pages + 1 + page for page in pages)
    if first > source.pages or last < 1:
        raise QuestionError(tr("{name} has pages 1 to {n} only.", name=source.name, n=source.pages))
    return range(max(first, 1), min(last, source.pages) + 1)


def _sections(library: Library, sources: Sequence[Source], first: str, last: str) -> Target | None:
    start = _section(library, sources, first)
    end = _section(library, start.sources, last) if start and last else None
    if start and start.span and end and end.span and end.span[1] > start.span[1]:
        return Target(
            start.sources,
            None,
            (start.span[0], end.span[1]),
            tr("{first}” to “{last}", first=start.heading, last=end.heading),
        )
    return start


def _section(library: Library, sources: Sequence[Source], name: str) -> Target | None:
    """Return the best-matching heading. Of equals, one in a table of contents has the least under it."""
    if sources[_MOST_SEARCHED:]:
        holding = library.passages.holding_all(content_terms(name, "en"), {source.document for source in sources})
        sources = [source for source in sources if source.document in holding]
    found: list[tuple[int, int, Target]] = []
    for source in sources[:_MOST_SEARCHED]:
        headings = library.layout.headings(source.document)
        for i, heading in enumerate(headings):
            if (distance := _distance(name, heading.text, source.language)) <= _MOST_OTHER_WORDS:
                end = next((later.start for later in headings[i + 1 :] if _ends(later, heading)), 2**62)
                if end - heading.end > _LEAST_BODY:
                    target = Target([source], None, (heading.start, end), heading.text)
                    found.append((distance, heading.start - end, target))
    return min(found, key=lambda match: match[:2])[2] if found else None


def _distance(name: str, heading: str, language: str) -> int:
    """Return 0 if the heading begins with the name, 1 if with its number, or else how many other words it has."""
    for distance, start in enumerate((regex.escape(name), rf"(\p{{L}}+ )?{regex.escape(name.rpartition(' ')[2])}")):
        is_label = regex.search(r"(^| )(\d[\w.]*|[A-Z]|[IVX]+)$", name)
        if is_label and regex.match(rf"(?i){start}(?!\w|\.\d)", heading):
            return distance
    wanted, own = (set(content_terms(text, language)) for text in (name, heading))
    return sum(map(str.isalpha, own - wanted)) if wanted and wanted <= own else _MOST_OTHER_WORDS + 1


def _ends(later: Block, section: Block) -> bool:
    """Return whether the later heading ends the section. In a PDF, 4.1 may be set in the same type as 4."""
    number = regex.match(r"\d+(\.\d+)*", section.text)
    is_inside = number and regex.match(rf"{regex.escape(number[0])}\.\d", later.text)
    return later.level <= section.level and not is_inside
