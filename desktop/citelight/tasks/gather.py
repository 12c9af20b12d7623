"""Search for a question's evidence, and keep account of what was searched for and what is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from citelight.domain.answer import Quote, Trace
from citelight.domain.question import LONGEST_QUESTION, Question
from citelight.generation import context, prompt
from citelight.retrieval.excerpts import Excerpt, scored
from citelight.retrieval.hit import Hit
from citelight.retrieval.parties import documents_about, is_mentioned
from citelight.retrieval.search import Results, search
from citelight.system.translation import tr
from citelight.tasks.job import Job

_PASSAGES = 6
_NEAREST = 3
_COVERAGE_UNJUDGED = 0.3
"""With no model to judge, a passage that is not near in meaning must hold this share of the question's words."""
_ROOM_TO_WRITE = 1000
"""Tokens for the model's notes and its answer."""


@dataclass
class Gathered:
    job: Job
    limit: tuple[str, ...] = ()
    """The names to whose documents every search is limited."""
    results: list[Results] = field(default_factory=list)
    sides: dict[str, set[int]] = field(default_factory=dict)
    """For each name that has documents: those."""
    to_read: list[Hit] = field(default_factory=list)
    ranked: list[Excerpt] = field(default_factory=list)
    """The sentences of the hits, best first."""
    steps: list[str] = field(default_factory=list)
    further_searches: int = 0
    unknown_names: tuple[str, ...] = ()
    """The proper names in the question that no document has."""

    @property
    def excerpts(self) -> list[Excerpt]:
        return context.excerpts_of(self.to_read)

    @property
    def hits(self) -> list[Hit]:
        return list({hit.passage.id: hit for results in self.results for hit in results.hits}.values())

    @property
    def named(self) -> set[int]:
        return set[int]().union(*self.sides.values())

    @property
    def nearest(self) -> tuple[Quote, ...]:
        """The best sentence of each of the best passages."""
        best: dict[int, Quote] = {}
        for excerpt in self.ranked:
            best.setdefault(excerpt.hit.passage.id, excerpt.quote)
        return tuple(best.values())[:_NEAREST]

    def trace(self, prompt: str = "") -> Trace:
        queries = dict.fromkeys(query for results in self.results for query in results.queries)
        passages = dict.fromkeys(Quote.of(hit.source, hit.passage) for found in self.results for hit in found.hits)
        return Trace(self.job.question.scope, tuple(queries), tuple(passages), prompt, tuple(self.steps))

    def search(self, text: str, about: Mapping[str, set[int]], history: tuple[str, ...] = ()) -> Results:
        """Search the documents of these names, or all if there are no names."""
        question = Question(text[:LONGEST_QUESTION], self.job.question.scope, history)
        job, within = self.job, frozenset[int]().union(*about.values())
        if (question, within) not in job.searches:
            job.searches[question, within] = search(job.library, job.models, question, _PASSAGES, within)
        self.results.append(results := job.searches[question, within])
        step = tr("Searched the documents about {names} for “{query}”.") if about else tr("Searched for “{query}”.")
        self.steps.append(step.format(query=results.asked, names=", ".join(about)))
        return results

    def add(self, searches: Sequence[Sequence[Hit]], budget: int) -> bool:
        """Add the best of these hits, as far as the model has room for them. Returns whether any was new."""
        writer, question = self.job.writer, self.job.question.text
        new = context.passages_to_read(self.job.library, searches, budget, self.to_read)
        leaders = {hit.passage.id for hits in searches for hit in hits[:1]}
        while writer and new and len(self.to_read) + len(new) > 1:
            messages = prompt.messages(context.excerpts_of([*self.to_read, *new]), question)
            if writer.room_after(messages, self.job.stop) >= _ROOM_TO_WRITE:
                break
            new.remove(min(reversed(new), key=lambda hit: (hit.passage.id in leaders, hit.score)))
        self.to_read += new
        if new and writer:
            self.steps.append(tr("Read {names}.", names=", ".join(dict.fromkeys(hit.source.name for hit in new))))
        return bool(new)


def gather(job: Job, text: str, names: Sequence[str]) -> Gathered:
    """Search, and rank the sentences of what was found."""
    gathered = searched(job, text, names)
    gathered.ranked = scored(replace(gathered.results[0], hits=gathered.hits), job.models)
    return gathered


def searched(job: Job, text: str, names: Sequence[str]) -> Gathered:
    """Search each named side by itself. The rest is searched too unless every name has documents."""
    sides = {name: set(found) for name in names if (found := documents_about(job.library, job.sources, name))}
    gathered = Gathered(job, tuple(sides) if len(sides) == len(names) else (), sides=sides)
    proper = (name for name in names if name.istitle())
    gathered.unknown_names = tuple(name for name in proper if not is_mentioned(job.library, job.sources, name))
    # A chat model has restated a follow-up. Without one, the search keeps the chat in mind.
    history = () if job.judge else job.question.history
    if not gathered.limit:
        gathered.search(text, {}, history)
    for name in {frozenset(documents): name for name, documents in sides.items()}.values():
        gathered.search(text, {name: sides[name]})
    return gathered


def related(gathered: Gathered) -> list[list[Hit]]:
    """Return the hits of each search that found something related. A judge reads whatever the user singled out."""
    job = gathered.job
    is_singled_out = job.judge and (gathered.sides or job.question.scope.documents or len(job.sources) == 1)
    least = 0 if job.judge else _COVERAGE_UNJUDGED
    return [r.hits for r in gathered.results if is_singled_out or any(r.is_related(hit, least) for hit in r.hits)]
