"""Write a summary as prose, from the opening, from what a reader of such a document looks for, and from all over."""

import itertools
from collections.abc import Generator, Sequence
from dataclasses import replace

from citelight.domain.answer import Answer, Sentence
from citelight.domain.documents import Passage, Source
from citelight.domain.events import Event, Status
from citelight.generation import context, prompt
from citelight.generation.writing import outcome, write
from citelight.models.completion import Completion
from citelight.retrieval.excerpts import Excerpt, scored
from citelight.retrieval.hit import Hit
from citelight.system.translation import tr
from citelight.tasks.gather import Gathered
from citelight.tasks.job import Job
from citelight.tasks.summarise import sampling
from citelight.tasks.summarise.points import quoted, without_bullet
from citelight.tasks.verify import verified
from citelight.text.language import NAMES, language_of
from citelight.verification.checker import Basis

BUDGET = 5200
"""Bytes of source text for one summary: about 1,200 tokens."""
_OPENING_SHARE, _SOUGHT_SHARE = 0.3, 0.4
_SEGMENTS = 6
_SOUGHT = {
    "a contract": (
        "Who are the parties?",
        "How much must be paid?",
        "When does it start, and how long does it last?",
        "What must each party do?",
        "How can it be ended?",
    ),
    "a research paper": ("What do the authors propose?", "What are the main results?", "What do they conclude?"),
    "a report": ("What are the main findings?", "What are the key figures?", "What does it conclude or recommend?"),
    "a guide": ("What is it for?", "What are the most important rules or steps?"),
    "a letter or minutes": ("What was decided?", "Who must do what, and by when?"),
    "something else": (),
}
"""What a reader wants to learn from each kind of document."""


def in_prose(job: Job, source: Source, passages: Sequence[Passage], budget: int) -> Generator[Event, None, Answer]:
    """Write one paragraph, and keep the sentences that pass the check. `is_sampled` says whether text went unread."""
    assert job.judge
    every = _excerpts(source, passages)
    sought = _SOUGHT[_kind(job, every)]
    is_whole = sampling.size_of(every) <= budget
    excerpts = every if is_whole else _chosen(job, source, passages, sought, budget)
    language = language_of(job.question.text, {source.language, "en"})
    sentences = max(2, min(7, sampling.size_of(excerpts) // 280, budget // 700))
    request = (
        f"Summarise this in {NAMES[language]}, as one paragraph of up to {sentences} short, plain sentences. "
        f"First say what it is. Then give its main points, with their names and figures. {' '.join(sought)}"
    )
    completion = Completion(job.judge, prompt.summarising(excerpts, request), job.stop)
    yield Status(tr("Reading {name}…", name=source.name))
    answer = yield from write(completion, language, most=sentences + 2)
    answer = yield from verified(job, answer, language, Basis(excerpts), corrects=False)
    kept = [sentence for sentence in answer.sentences if sentence.verdict == "supported"]
    if not answer.stopped:
        kept = _made_up_for(job, excerpts, language, answer.sentences, kept)
    return replace(_joined(answer, kept), context=context.quotes_of(excerpts), is_sampled=not is_whole)


def _made_up_for(
    job: Job, excerpts: Sequence[Excerpt], language: str, written: Sequence[Sentence], kept: list[Sentence]
) -> list[Sentence]:
    """Ask for plainer sentences where the first, or most of them, swept over too much of the text to pass the check."""

    def plainer(request: str, most: int) -> list[Sentence]:
        assert job.judge
        completion = Completion(job.judge, prompt.summarising(excerpts, f"In {NAMES[language]}: {request}"), job.stop)
        answer = outcome(write(completion, language, most=most))
        answer = outcome(verified(job, answer, language, Basis(excerpts), corrects=False))
        return [sentence for sentence in answer.sentences if sentence.verdict == "supported"]

    if 2 * len(kept) < len(written):
        facts = plainer("State its five most important facts or rules, each in one short sentence.", 5)
        kept = kept + [fact for fact in facts if all(fact.citations != other.citations for other in kept)]
    if kept and kept[0] != written[0]:
        kept = [*(plainer("Say what this document is, in at most twelve words.", 1) or [quoted(excerpts[0])]), *kept]
    return kept


def _excerpts(source: Source, passages: Sequence[Passage]) -> list[Excerpt]:
    return context.excerpts_of([Hit(source, passage) for passage in passages])


def _kind(job: Job, excerpts: Sequence[Excerpt]) -> str:
    assert job.judge
    opening = " ".join(excerpt.readable for excerpt in excerpts[:12])[:400]
    instructions = f"Say what a document is: {', '.join(_SOUGHT)}."
    return Completion.instructed(job.judge, instructions, opening, job.stop).choose(
        "This is", {kind: kind for kind in _SOUGHT}
    )


def _chosen(job: Job, source: Source, passages: Sequence[Passage], sought: Sequence[str], budget: int) -> list[Excerpt]:
    every = _excerpts(source, passages)
    chosen: list[Excerpt] = []

    def take(excerpts: Sequence[Excerpt], share: float) -> None:
        for excerpt in excerpts:
            if excerpt not in chosen and sampling.size_of([*chosen, excerpt]) <= share * budget:
                chosen.append(excerpt)

    take([*every[:2], *filter(sampling.is_prose, every[:60])][:14], _OPENING_SHARE)
    within = set(every)
    found = (Gathered(job).search(question, {source.name: {source.document}}) for question in sought)
    best = ([e for e in scored(own, job.models) if e in within and sampling.is_prose(e)][:3] for own in found)
    take(context.in_turn(best), _OPENING_SHARE + _SOUGHT_SHARE)
    groups = [sampling.excerpts_of(source, sampling.spread(part)) for part in sampling.segments(passages, _SEGMENTS)]
    typical = sampling.representative(groups[::-1], budget / _SEGMENTS)
    take(context.in_turn(typical), 1)
    return sorted(chosen, key=lambda excerpt: excerpt.quote.start)


def _joined(answer: Answer, sentences: Sequence[Sentence]) -> Answer:
    sentences = [replace(sentence, text=without_bullet(sentence.text)) for sentence in sentences]
    starts = itertools.accumulate((len(sentence.text) + 1 for sentence in sentences), initial=0)
    placed = tuple(replace(sentence, start=start) for sentence, start in zip(sentences, starts, strict=False))
    return replace(answer, text=" ".join(sentence.text for sentence in placed), sentences=placed)
