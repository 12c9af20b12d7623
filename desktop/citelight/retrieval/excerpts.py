"""Score the sentences of the passages found, to choose the ones to quote."""

import math
from dataclasses import dataclass

import regex

from citelight.domain.answer import Quote
from citelight.domain.blocks import CELL, Span
from citelight.models.search_models import SearchModels
from citelight.retrieval.hit import Hit
from citelight.retrieval.search import Results
from citelight.text.language import language_of

_PASSAGE = 0.5
"""How much a sentence gains from the score of its passage."""
_COVERAGE = 4.0
_COVERAGE_ALONE = 20.0
_LIKENESS_ALONE = 20.0
_MOST_JUDGED = 36
_NEEDS_WHAT_CAME_BEFORE = regex.compile(
    r"(\w+, )?(he|she|it|they|this|these|that|those|such|his|her|its|their|there|both|the latter|however"
    r"|er|sie|dies\w*|él|ella|est[aeo]s?)\b|\(\w{1,4}\)|[他她它这该]",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Excerpt:
    """One sentence or table row of a hit."""

    hit: Hit
    number: int
    score: float = -math.inf
    """Only the sentences of a search's hits have one."""
    relevance: float | None = None
    coverage: float = 0.0

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        """Treat the same sentence as the same excerpt, whichever search found it."""
        return isinstance(other, Excerpt) and self._identity == other._identity

    @property
    def _identity(self) -> tuple[int, int]:
        return self.hit.source.document, self.hit.passage.start + self.span[0]

    @property
    def span(self) -> Span:
        return self.hit.passage.sentences[self.number]

    @property
    def text(self) -> str:
        return self.hit.passage.text[slice(*self.span)]

    @property
    def line(self) -> str:
        """The whole line of the passage that it stands in."""
        text, (start, end) = self.hit.passage.text, self.span
        return text[text.rfind("\n", 0, start) + 1 : end] + text[end:].partition("\n")[0]

    @property
    def quote(self) -> Quote:
        return Quote.of(self.hit.source, self.hit.passage, self.span)

    @property
    def place(self) -> tuple[int, int]:
        return self.hit.passage.id, self.number

    @property
    def heading(self) -> str:
        """The nearest heading above the sentence."""
        return self.hit.passage.heading.rpartition(" > ")[2]

    @property
    def before(self) -> "Excerpt | None":
        return Excerpt(self.hit, self.number - 1) if self.number else None

    def language(self, likely: str) -> str:
        """Return the document's language, or the likely one if this sentence of a bilingual document is in that."""
        own = self.hit.source.language
        return likely if own == likely or language_of(self.text, {own, likely}) == likely else own

    @property
    def is_label(self) -> bool:
        """Whether this is a heading or a table's header, which the sentences under it carry anyway.

        A line with figures above the columns' names, such as an invoice's date, says something of its own.
        """
        *above, names = self.hit.passage.columns.split("\n")
        is_header = self.text == names or (self.text in above and not any(map(str.isdigit, self.text)))
        return is_header or self.text in self.hit.passage.heading.split(" > ")

    @property
    def is_title(self) -> bool:
        """Whether this is the document's first line, and that line is no sentence."""
        return self.hit.passage.start + self.span[0] == 0 and not self.text.endswith((".", "。"))

    @property
    def column_names(self) -> list[str]:
        """The names in the last row of the table's header."""
        return self.hit.passage.columns.rpartition("\n")[2].split(CELL)

    @property
    def readable(self) -> str:
        """The text on one line. In a row of several values, each is followed by the name of its column."""
        cells = [" ".join(cell.split()) for cell in self.text.split(CELL)]
        names = self.column_names
        if len(cells) == 1:
            return cells[0]
        if self.hit.passage.rows:  # a sheet's cells carry their names
            return ", ".join(cells) + "."
        if len(cells) - len(names) in (0, 1) and len(names) > 1 and len(cells) > 2 and not self.is_label:
            values = zip(names[1 - len(cells) :], cells[1:], strict=True)
            named = ", ".join(f"{cell} ({name})" if name else cell for name, cell in values if cell)
            return f"{cells[0]}: {named}." if cells[0] else f"{named}."
        return " | ".join(cells).strip(" |") + "."


def scored(results: Results, models: SearchModels) -> list[Excerpt]:
    """Return the sentences of the hits with their scores, best first."""
    current = [hit for hit in results.hits if not hit.is_superseded]
    excerpts = [Excerpt(hit, i) for hit in current for i in range(len(hit.passage.sentences))]
    excerpts = [e for e in excerpts if not e.is_label or len(e.hit.passage.sentences) == 1]
    return sorted(_scored(excerpts, results.asked, results, models), key=lambda excerpt: -excerpt.score)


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
    title = excerpt.hit.source.title
    subject = title if excerpt.heading in title else f"{title}, {excerpt.heading}"
    return f"{subject}: {excerpt.readable}"


def needs_previous_sentence(text: str) -> bool:
    """Return whether a sentence needs the one before it, as one that opens with a pronoun does."""
    return CELL not in text and (text[0].islower() or bool(_NEEDS_WHAT_CAME_BEFORE.match(text)))
