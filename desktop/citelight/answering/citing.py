"""Find the source of each sentence that the model writes. The model is never asked to cite."""

import itertools
from collections.abc import Sequence

import regex

from citelight.answering import checking
from citelight.answering.answer import Older, Quote, Sentence
from citelight.answering.calculating import calculation
from citelight.answering.checking import Ground
from citelight.answering.choosing import Excerpt
from citelight.answering.swapping import swapped
from citelight.language.figures import Figure, figures
from citelight.language.terms import content_terms, squeezed, terms
from citelight.models.searchers import SearchModels
from citelight.reading.blocks import CELL
from citelight.search.versions import dated

_MOST_CITATIONS = 3
_LEAST_SHARED = 0.5
"""Of the words that a sentence adds to the question, the share that its sources must hold."""
_PARAPHRASE = 0.6
"""Or else how near in meaning it must be to them, as a paraphrase is."""
_SAME_SUBJECT = 0.42
_LIST_MARKER = regex.compile(r"^\W*\d{1,2}[.)]\s+")
_FRAMING = regex.compile(
    r"\b(according to|based on|as stated in) the (provided |given )?(sources?|documents?|text|information)\b"
    r"|\bthe (sources?|documents?|text) (states?|says?|mentions?)\b|^\W*(yes|no|true|false)\b[,.!]",
    regex.IGNORECASE,
)


class Citer:
    def __init__(self, question: str, language: str, excerpts: Sequence[Excerpt], models: SearchModels) -> None:
        self._question, self._language, self._excerpts, self._models = question, language, excerpts, models
        self._grounds = {excerpt.place: _ground(excerpt) for excerpt in excerpts}
        self._terms = {excerpt.place: set(terms(excerpt.readable, language)) for excerpt in excerpts}
        self._context = " ".join(f"{ground.setting} {ground.text}" for ground in self._grounds.values())
        self._asked = set(content_terms(question, language))

    def cite(self, text: str, start: int) -> Sentence:
        claim = _FRAMING.sub("", _LIST_MARKER.sub("", text.replace("**", ""))).strip(" ,")
        if not content_terms(claim, self._language) and not any(map(str.isdigit, claim)):
            # A bare yes or no rests on the sentence that speaks of what was asked.
            return Sentence(text, start, True, tuple(e.quote for e in self._aligned(self._question)[:1]))
        cited = self._aligned(claim)
        if not cited or not self._is_borne_out(claim, cited):
            if text.rstrip("* ").endswith(":") and not figures(claim, self._language):
                return Sentence(text, start, True)  # it only leads into a list
            return Sentence(text, start, False, doubt="The sources do not say this.")
        grounds = [self._grounds[excerpt.place] for excerpt in cited]
        workings = []
        for figure in checking.missing_figures(claim, self._language, grounds, self._question):
            working, cited = self._worked_out(figure, claim, cited)
            if not working:
                return Sentence(text, start, False, doubt=f"The sources do not give the figure {figure.text} for this.")
            workings.append(working)
        if names := checking.missing_names(claim, self._language, grounds, self._question, self._context):
            return Sentence(text, start, False, doubt=f"The sources do not mention “{names[0]}” in this connection.")
        sources = [ground.text for ground in grounds]
        if not (workings and len(cited) > 1) and (words := swapped(claim, sources, self._language)):
            return Sentence(text, start, False, doubt=f"Where this says “{words[0]}”, the source says something else.")
        if checking.contradicts(claim, self._language, grounds):
            return Sentence(text, start, False, doubt="The sources seem to say the opposite.")
        return Sentence(text, start, True, tuple(e.quote for e in cited), calculation="; ".join(workings))

    def _aligned(self, claim: str) -> list[Excerpt]:
        """The fewest source sentences that hold the most of its words.

        Figures count least, or a wrong one would lead to the sentence that it was taken from.
        """
        wanted = set(content_terms(claim, self._language))
        cited: list[Excerpt] = []

        pairs = set(itertools.pairwise(terms(claim, self._language)))

        def gain(excerpt: Excerpt) -> tuple[float, float]:
            shared = wanted & self._terms[excerpt.place]
            weight = sum(0.4 if term[0].isdigit() else 0.7 if term in self._asked else 1 for term in shared)
            in_order = 0 if cited else len(pairs.intersection(itertools.pairwise(terms(excerpt.text, self._language))))
            return weight + 0.1 * in_order, excerpt.score

        while wanted and len(cited) < _MOST_CITATIONS:
            best = max(self._excerpts, key=gain)
            shared = wanted & self._terms[best.place]
            if not shared or (cited and not self._adds_support(shared, claim, cited)):
                break
            cited.append(best)
            wanted -= shared
        if self._models.is_multilingual and any(
            e.hit.source.language != self._language for e in cited or self._excerpts
        ):
            return [max(self._excerpts, key=lambda excerpt: self._likeness(claim, excerpt.readable))]
        return cited

    def _adds_support(self, shared: set[str], claim: str, cited: list[Excerpt]) -> bool:
        """One stray word from elsewhere lends no support, unless it fills a gap that the cited sentence leaves."""
        if not shared - self._asked:
            return False
        if len(shared) > 1 and not all(term[0].isdigit() for term in shared):
            return True
        grounds = [self._grounds[excerpt.place] for excerpt in cited]
        is_figure = any(term[0].isdigit() for term in shared)
        is_gap = is_figure and not checking.has_other_figures(claim, self._language, grounds)
        return is_gap and bool(checking.missing_figures(claim, self._language, grounds, self._question))

    def _is_borne_out(self, claim: str, cited: list[Excerpt]) -> bool:
        grounds = [self._grounds[excerpt.place] for excerpt in cited]
        source = " ".join(excerpt.readable for excerpt in cited)
        if any(ground.language != self._language for ground in grounds):
            return self._likeness(claim, source) >= _SAME_SUBJECT
        held = set(terms(" ".join([source, *(ground.setting for ground in grounds)]), self._language))
        # A figure that is not there may have been respelt or calculated, which is checked next.
        said = {term for term in content_terms(claim, self._language) if term in held or not term[0].isdigit()}
        added = said - self._asked or said
        if len(added & held) < _LEAST_SHARED * len(added):
            # A short answer can be near its source in meaning and still be wrong in the one word that matters.
            may_be_paraphrase = (added & held and len(added) > 2) or figures(claim, self._language)
            return bool(may_be_paraphrase) and self._likeness(claim, source) >= _PARAPHRASE
        if len(said & held) >= _LEAST_SHARED * len(said):
            return True
        # The answer's own words are there, but those it took from the question are not: is it about the same thing?
        return max(self._likeness(claim, text) for text in (source, f"{grounds[0].before} {source}")) >= _SAME_SUBJECT

    def _likeness(self, claim: str, source: str) -> float:
        vectors = self._models.embedder().embed([claim, source])
        return self._models.likeness(float(vectors[0] @ vectors[1]))

    def _worked_out(self, figure: Figure, claim: str, cited: list[Excerpt]) -> tuple[str, list[Excerpt]]:
        """The working, and the citations with any further sentence that it draws on."""
        unplaced = {term for term in content_terms(claim, self._language) if not term[0].isdigit()}
        unplaced = unplaced.difference(*(self._terms[excerpt.place] for excerpt in cited))
        others = [excerpt for excerpt in self._excerpts if unplaced & self._terms[excerpt.place]]
        for used in (cited, *([*cited, other] for other in others)):
            known = [f for e in used for f in figures(e.text, e.hit.source.language)]
            if working := calculation(figure, claim, known):
                return working, used
        return "", cited


def _ground(excerpt: Excerpt) -> Ground:
    passage, source = excerpt.hit.passage, excerpt.hit.source
    before = excerpt.before.text if excerpt.before else ""
    setting = f"{source.title} ; {passage.heading} ; {passage.columns}"
    # Of a row's figures, those under a year or a date hold for that time only.
    names = passage.columns.rpartition("\n")[2].split(CELL)
    cells = tuple(zip(reversed(names), reversed(excerpt.text.split(CELL)[1:]), strict=False))
    return Ground(excerpt.text, cells, setting, f"{source.opening} ; {passage.text}", before, source.language)


def older_versions(cited: Sequence[Quote], excerpts: Sequence[Excerpt]) -> list[Older]:
    """Where an earlier version of a cited sentence says something else."""
    found = []
    for excerpt in (excerpt for excerpt in excerpts if excerpt.quote in cited):
        language = excerpt.hit.source.language
        words = set(content_terms(excerpt.text, language))
        for old in excerpt.hit.older:
            candidates = [Excerpt(old, i) for i in range(len(old.passage.sentences))]
            if any(squeezed(candidate.text) == squeezed(excerpt.text) for candidate in candidates):
                continue
            same = max(
                candidates,
                key=lambda c: (
                    len(words & set(terms(c.text, language))) / len(words | set(terms(c.text, language)) or "1")
                ),
            )
            if len(words & set(terms(same.text, language))) >= len(words) / 3:
                found.append(Older(same.quote, dated(old.source), excerpt.quote, dated(excerpt.hit.source)))
    return found
