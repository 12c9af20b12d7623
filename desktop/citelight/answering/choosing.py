"""Choose the sentences that the model reads. On a CPU, every one of them is waiting time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from citelight.answering.answer import Quote
from citelight.language.detect import language_of
from citelight.language.sentences import Span
from citelight.models.searchers import SearchModels
from citelight.reading.blocks import CELL
from citelight.search.finder import Results
from citelight.search.hit import Hit

_PASSAGE = 0.5
"""How much a sentence gains from the score of its passage."""
_COVERAGE = 4.0
_COVERAGE_ALONE = 20.0
_LIKENESS_ALONE = 20.0
_REACH = 7.0
"""How far below the best a sentence may score and still be read."""
_MOST_JUDGED = 36
_NEEDS_WHAT_CAME_BEFORE = regex.compile(
    r"(\w+, )?(he|she|it|they|this|these|that|those|such|his|her|its|their|there|both|the latter|however"
    r"|er|sie|dies\w*|él|ella|est[aeo]s?)\b|\(\w{1,4}\)|[他她它这该]",
    regex.IGNORECASE,
)
_WANTS_EXPLANATION = regex.compile(
    r"\b(why|how(?! (many|much|long|old|often|far|large|big)\b)|explain|describe|steps|list|what are|what happens"
    r"|warum|wieso|por qué|cómo|pourquoi|comment)\b|为什么|如何|怎么",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Excerpt:
    """One sentence or table row of a hit."""

    hit: Hit
    number: int
    score: float = -math.inf
    """Unscored when it only accompanies another."""
    relevance: float | None = None
    coverage: float = 0.0

    @property
    def span(self) -> Span:
        return self.hit.passage.sentences[self.number]

    @property
    def text(self) -> str:
        return self.hit.passage.text[slice(*self.span)]

    @property
    def quote(self) -> Quote:
        return Quote.of(self.hit.source, self.hit.passage, self.span)

    @property
    def place(self) -> tuple[int, int]:
        return self.hit.passage.id, self.number

    @property
    def before(self) -> "Excerpt | None":
        return Excerpt(self.hit, self.number - 1) if self.number else None

    def language(self, likely: str) -> str:
        """Its document's, unless it is one of a bilingual document's sentences in the question's language."""
        own = self.hit.source.language
        return likely if own == likely or language_of(self.text, {own, likely}) == likely else own

    @property
    def is_label(self) -> bool:
        """A heading or a table's header, which the sentences under it carry anyway."""
        passage = self.hit.passage
        return self.text in passage.heading.split(" > ") or self.text in passage.columns.split("\n")

    @property
    def column_names(self) -> list[str]:
        """From the last row of its table's header."""
        return self.hit.passage.columns.rpartition("\n")[2].split(CELL)

    @property
    def readable(self) -> str:
        """On one line, and a row with the name of its column after each value."""
        cells = self.text.split(CELL)
        names = self.column_names
        if len(cells) == 1:
            return " ".join(self.text.split())
        if self.hit.passage.rows:  # a sheet's cells carry their names
            return ", ".join(cells) + "."
        if len(cells) - len(names) in (0, 1) and len(names) > 1 and not self.is_label:
            values = zip(names[1 - len(cells) :], cells[1:], strict=True)
            named = ", ".join(f"{cell} ({name})" if name else cell for name, cell in values if cell)
            return f"{cells[0]}: {named}." if cells[0] else f"{named}."
        return " | ".join(cells).strip(" |") + "."


def scored(results: Results, models: SearchModels) -> list[Excerpt]:
    """Every sentence of the hits, best first."""
    current = [hit for hit in results.hits if not hit.is_superseded]
    excerpts = [Excerpt(hit, i) for hit in current for i in range(len(hit.passage.sentences))]
    excerpts = [e for e in excerpts if not e.is_label or len(e.hit.passage.sentences) == 1]
    leaders = {passage: part for part, passage in results.parts}
    found: list[Excerpt] = []
    for asked in dict.fromkeys([results.asked, *leaders.values()]):
        own = [e for e in excerpts if leaders.get(e.hit.passage.id, results.asked) == asked]
        found += _scored(own, asked, results, models)
    return sorted(found, key=lambda excerpt: -excerpt.score)


def _scored(excerpts: list[Excerpt], asked: str, results: Results, models: SearchModels) -> list[Excerpt]:
    top = max((hit.score for hit in results.hits), default=0)

    def first_look(excerpt: Excerpt) -> Excerpt:
        coverage = results.weights.coverage(asked, _with_subject(excerpt), excerpt.hit.source.language)
        return Excerpt(excerpt.hit, excerpt.number, _PASSAGE * (excerpt.hit.score - top), None, coverage)

    looked = sorted(map(first_look, excerpts), key=lambda e: -(e.score + _COVERAGE_ALONE * e.coverage))[:_MOST_JUDGED]
    judged = [e for e in looked if e.hit.relevance is not None]
    others = [e for e in looked if e.hit.relevance is None]
    relevances = models.scores(asked, [_with_subject(e) for e in judged]).tolist() if judged else []
    likenesses = [0.0] * len(others)
    if others and models.is_multilingual:
        vectors = models.embed([asked, *(e.readable for e in others)])
        likenesses = [models.likeness(cosine) for cosine in (vectors[1:] @ vectors[0]).tolist()]
    return [
        Excerpt(e.hit, e.number, e.score + relevance + _COVERAGE * e.coverage, relevance, e.coverage)
        for e, relevance in zip(judged, relevances, strict=True)
    ] + [
        Excerpt(
            e.hit, e.number, 3 * e.score + _COVERAGE_ALONE * e.coverage + _LIKENESS_ALONE * likeness, None, e.coverage
        )
        for e, likeness in zip(others, likenesses, strict=True)
    ]


def _with_subject(excerpt: Excerpt) -> str:
    heading = excerpt.hit.passage.heading.rpartition(" > ")[2]
    subject = (
        excerpt.hit.source.title if heading in excerpt.hit.source.title else f"{excerpt.hit.source.title}, {heading}"
    )
    return f"{subject}: {excerpt.readable}"


def within_budget(excerpts: Sequence[Excerpt], results: Results, characters: int) -> list[Excerpt]:
    """The best sentences and what they need to make sense.

    The best passage comes last, next to the question, where a small model heeds it most.
    """
    explains = bool(_WANTS_EXPLANATION.search(results.asked))
    best_of = {excerpt.hit.passage.id: excerpt for excerpt in reversed(excerpts)}
    leaders = [best_of[passage] for _, passage in results.parts if passage in best_of]
    reach = _REACH * (1 + explains)
    room = characters * (2 if explains or leaders else 1)
    known = {excerpt.place: excerpt for excerpt in excerpts}
    chosen: dict[tuple[int, int], Excerpt] = {}
    for excerpt in [*excerpts[:1], *leaders, *(e for e in excerpts if e.score >= excerpts[0].score - reach)]:
        for wanted in [excerpt, *_companions(excerpt, explains and excerpt is excerpts[0])]:
            wanted = known.get(wanted.place, wanted)
            cost = len(wanted.readable.encode())
            if wanted.place not in chosen and (cost <= room or not chosen):
                chosen[wanted.place] = wanted
                room -= cost
            elif wanted is excerpt and wanted.place not in chosen:
                break
    order = list(dict.fromkeys(passage for passage, _ in chosen))[::-1]
    return sorted(chosen.values(), key=lambda e: (order.index(e.place[0]), e.number))


def _companions(excerpt: Excerpt, explains: bool) -> list[Excerpt]:
    """An explanation runs on after the sentence that names its subject, and so does a list after its colon."""
    count = len(excerpt.hit.passage.sentences)
    following = 8 if excerpt.text.endswith((":", "：", "?")) else 3 if explains else 0
    numbers = list(range(excerpt.number + 1, min(excerpt.number + 1 + following, count)))
    if excerpt.number and (explains or leans_back(excerpt.text)):
        numbers.insert(0, excerpt.number - 1)
    return [companion for number in numbers if not (companion := Excerpt(excerpt.hit, number)).is_label]


def leans_back(text: str) -> bool:
    return CELL not in text and (text[0].islower() or bool(_NEEDS_WHAT_CAME_BEFORE.match(text)))
