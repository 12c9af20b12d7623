"""Find the documents that are to be compared, and compare them in the way that suits them."""

from collections.abc import Iterator, Sequence

from citelight.domain.documents import Source
from citelight.domain.events import Event, Status
from citelight.domain.request import Compare
from citelight.generation.context import excerpts_of
from citelight.retrieval.file_names import parsed
from citelight.retrieval.hit import Hit
from citelight.retrieval.versions import is_older
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.tasks.compare.differences import are_versions
from citelight.tasks.compare.topics import by_topic
from citelight.tasks.compare.versions import difference
from citelight.tasks.gather import searched
from citelight.tasks.job import Job
from citelight.tasks.selection import by_name, documents_called, is_called

_MOST = 4


def compared(job: Job, request: Compare) -> list[Source]:
    """Return the documents, the earlier of two versions first. There are none unless at least two are clearly meant."""
    sources = _named(job, request.called)
    if len(sources) < 2 and len(job.sources) <= _MOST and (len(job.sources) == 2 or job.question.scope.documents):
        sources = by_name(job.sources.values())
    if not request.called and not sources:
        sources = [source for source in job.sources.values() if printable(source.path) == job.in_view]
    if len(sources) == 1:
        sources = [source for source in job.sources.values() if _family(source) == _family(sources[0])]
    if len(set(map(_family, sources))) == 1 and len(request.called) < 2:
        sources = _oldest_first(sources)[-2:]
    return _oldest_first(sources) if 1 < len(sources) <= _MOST else []


def compare(job: Job, sources: Sequence[Source], request: Compare) -> Iterator[Event]:
    yield Status(tr("Comparing…"))
    if len(sources) == 2 and not request.topics:
        hits = ([Hit(source, p) for p in job.library.passages.of(source.document)] for source in sources)
        old, new = map(excerpts_of, hits)
        if are_versions([excerpt.text for excerpt in old], [excerpt.text for excerpt in new]):
            yield difference(job, old, new)
            return
    yield from by_topic(job, sources, request.topics)


def _named(job: Job, called: Sequence[str]) -> list[Source]:
    """Return the documents that these names mean.

    One name may mean several documents. Of several names, each means one: "v2" the one that is like the others.
    """
    if len(called) < 2:
        found = documents_called(job.sources, called[0]) if called else []
        versions = [source for source in found if sum(_family(source) == _family(other) for other in found) > 1]
        return versions or found
    sides = [[s for s in job.sources.values() if is_called(name, s.path, s)] for name in called]
    shared = set.intersection(*({_family(source) for source in side} for side in sides))
    chosen: list[Source] = []
    for name, side in zip(called, sides, strict=True):
        own = [source for source in side if source not in chosen and (not shared or _family(source) in shared)]
        if len(own) != 1:
            hits = searched(job, job.question.text, [name]).hits
            own = [hit.source for hit in hits if hit.source in own] or ([] if side else _about(job, name, chosen))
        chosen += own[:1]
    return chosen


def _about(job: Job, name: str, taken: Sequence[Source]) -> list[Source]:
    gathered = searched(job, job.question.text, [name])
    return [hit.source for hit in gathered.hits if gathered.limit and hit.source not in taken]


def _family(source: Source) -> str:
    return parsed(source.title).family


def _oldest_first(sources: Sequence[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: sum(is_older(other, source) for other in sources))
