"""Find the source of each sentence that the model writes. The model is never asked to cite."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from citelight.answering import checking
from citelight.answering.answer import Quote, Sentence
from citelight.answering.checking import Ground
from citelight.answering.choosing import Excerpt
from citelight.answering.swapping import swapped
from citelight.language.dates import days_in, without_days
from citelight.language.figures import UNITS, Figure, figures
from citelight.language.negation import contradicts
from citelight.language.terms import content_terms, terms
from citelight.models.searchers import SearchModels
from citelight.reading.blocks import CELL
from citelight.search.file_names import date_in_words
from citelight.search.versions import date_of

_NOT_SAID = "The sources do not say this."
_OPPOSITE = "The sources seem to say the opposite."
_MOST_CITATIONS = 3
_LEAST_SHARED = 0.5
"""Of the words that a sentence adds to the question, the share that its sources must hold."""
_PARAPHRASE = 0.6
"""Or else how near in meaning it must be to them, as a paraphrase is."""
_SAME_SUBJECT = 0.42
_MARKUP = regex.compile(r"^\W*\d{1,2}[.)]\s+|\[\d{1,2}\]|\*\*|^#+ ")
_LABEL = regex.compile(r"\*\*[^*]{1,60}(:\*\*|\*\*:)|^#+ .*|^\*\*[^*]+\*\*$")
_FRAMING = regex.compile(
    r"\b(according to|based on|as stated in) the (provided |given )?(sources?|documents?|text|information)\b"
    r"|\bthe (sources?|documents?|text) (states?|says?|mentions?)\b"
    r"|^\W*(yes|no|true|false|ja|nein|sí|oui|non)([,.!]|$)",
    regex.IGNORECASE,
)
_SAYS_NO = regex.compile(r"\W*(no|false|nein|non)\b", regex.IGNORECASE)
DECLINE = regex.compile(
    r"(\bnot (stated|mentioned|specified)\b(?=\W*$| in | explicitly)|\bI (do not|don't|cannot|can't) (know|find|answer)"
    r"|\b(sources?|documents?|text|context) (do|does)( not|n't) "
    r"(say|state|mention|provide|contain|specify|hold|include))"
    r".*?(, (but|however)\b|$)",
    regex.IGNORECASE,
)
"""The model says that the sources lack something, which is no claim to be checked."""


@dataclass(frozen=True)
class Calculation:
    """A figure or a date that code worked out, and that a sentence may therefore state."""

    result: str
    working: str
    citations: tuple[Quote, ...]
    language: str = "en"
    """Which says how the result's figures are written."""


class Citer:
    def __init__(
        self,
        question: str,
        language: str,
        excerpts: Sequence[Excerpt],
        models: SearchModels,
        calculations: Sequence[Calculation] = (),
        judge: Callable[[str], list[Excerpt]] | None = None,
    ) -> None:
        """`judge` finds what bears a claim out where no words match: in a paraphrase, or in another language."""
        self._calculations, self._judge = calculations, judge
        self.has_met_new_figure = False
        self._question, self._language, self._excerpts, self._models = question, language, excerpts, models
        self._grounds = {excerpt.place: _ground(excerpt, language) for excerpt in excerpts}
        self._terms = {excerpt.place: set(terms(excerpt.readable, language)) for excerpt in excerpts}
        self._context = " ".join(f"{ground.setting} {ground.text}" for ground in self._grounds.values())
        self._asked = set(content_terms(question, language))

    def cite(self, text: str, start: int) -> Sentence:
        if declined := DECLINE.search(text):
            claim = text[declined.end() :]
            if not claim.strip():
                return Sentence(text, start, True)
        else:
            # A label's capitals are not names.
            claim = _FRAMING.sub("", _MARKUP.sub("", _LABEL.sub(lambda label: label[0].lower(), text)))
        claim = regex.sub(r"(?i)\bcan(not|['’]t)\b", "can not", claim).strip(" ,")
        if text.endswith(("?", "？")) and self._asked.issuperset(content_terms(claim, self._language)):
            return Sentence(text, start, False, doubt="This only repeats the question.")
        if not content_terms(claim, self._language):
            return self._yes_or_no(text, start)
        checked = self._checked(claim, text, start)
        if not checked.supported and self._only_leads_in(claim, text):
            return Sentence(text, start, True)
        return checked

    def _checked(self, claim: str, text: str, start: int) -> Sentence:
        """The sentence with most words in common may be the wrong one, so the model's choices get a turn too."""
        if calculated := self._calculated(claim, text, start):
            return calculated
        cited = self._aligned(claim)
        cited = cited if cited and self._is_borne_out(claim, cited) else []
        checked = self._against(cited, claim, text, start)
        if cited and not checked.supported:
            words = {term for term in content_terms(claim, self._language) if term.isalpha()}
            for other in self._favourites(claim, cited):
                if words & self._terms[other.place] and (again := self._against([other], claim, text, start)).supported:
                    return again
        found = self._judge(claim) if self._judge and not checked.supported else []
        for cited in (found, [*found, *self._favourites(claim, found)]) if found else ():
            if (checked := self._against(cited, claim, text, start)).supported:
                break
        return checked

    def _favourites(self, claim: str, found: list[Excerpt]) -> list[Excerpt]:
        """Return the other sentences that the caller scored up, and that share a figure with the claim."""
        stated = figures(claim, self._language)
        others = (e for e in self._excerpts if e.score > 0 and all(e.place != other.place for other in found))
        return [e for e in others if _any_states(stated, figures(e.text, e.hit.source.language))][: _MOST_CITATIONS - 1]

    def _against(self, cited: list[Excerpt], claim: str, text: str, start: int) -> Sentence:
        def doubted(reason: str) -> Sentence:
            return Sentence(text, start, False, doubt=reason)

        language = self._language
        if not cited:
            return doubted(_NOT_SAID)
        grounds = [self._grounds[excerpt.place] for excerpt in cited]
        if missing := checking.missing_figures(claim, language, grounds, self._question):
            self.has_met_new_figure = True
            return doubted(f"The sources do not give the figure {missing[0].text} for this.")
        if checking.has_wrong_day(claim, grounds, self._question):
            self.has_met_new_figure = True
            return doubted("The sources do not give this date.")
        if self._is_about_another_row(claim, cited[0]):
            return doubted("These figures belong to another row of the table.")
        # Names, word order and denials cannot be compared across languages.
        if sources := [ground.text for ground in grounds if ground.language == language]:
            if names := checking.missing_names(claim, language, grounds, self._question, self._context):
                return doubted(f"The sources do not mention “{names[0]}” in this connection.")
            if words := swapped(_unlabelled(claim, cited), sources, language):
                return doubted(f"Where this says “{words[0]}”, the source says something else.")
            premise = self._question if self._question.lower().startswith("why") else ""
            if contradicts(claim, " ; ".join(sources), language, premise):
                return doubted(_OPPOSITE)
        return Sentence(text, start, True, tuple(e.quote for e in cited))

    def _is_about_another_row(self, claim: str, cited: Excerpt) -> bool:
        """Whether the sentence names none of the cited row's label, and all of another's."""
        said = set(terms(claim, self._language))

        def label(row: Excerpt) -> set[str]:
            return set(content_terms(row.text.partition(CELL)[0], self._language))

        if CELL not in cited.text or said & label(cited):
            return False
        others = (Excerpt(cited.hit, number) for number in range(len(cited.hit.passage.sentences)))
        labels = (label(row) for row in others if CELL in row.text and not row.is_label)
        return any(words and words <= said for words in labels)

    def _yes_or_no(self, text: str, start: int) -> Sentence:
        """Yes is right if the question, read as a statement, passes the check; no, if its source speaks against it."""
        checked = self._checked(self._question, text, start)
        if not _SAYS_NO.match(text) or checked.doubt == _NOT_SAID:
            return checked
        if checked.supported:
            return Sentence(text, start, False, doubt=_OPPOSITE)
        return Sentence(text, start, True, tuple(excerpt.quote for excerpt in self._aligned(self._question)[:1]))

    def _only_leads_in(self, claim: str, text: str) -> bool:
        """A heading, or "There are three rules:", states nothing of its own."""
        if not (text.rstrip("* ").endswith(":") or _LABEL.fullmatch(text)) or any(map(str.isdigit, claim)):
            return False
        grounds = list(self._grounds.values())
        new = set(content_terms(claim, self._language)).difference(self._asked, terms(self._context, self._language))
        return len(new) <= 4 and not checking.missing_names(
            claim, self._language, grounds, self._question, self._context
        )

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

        while wanted and self._excerpts and len(cited) < _MOST_CITATIONS:
            best = max(self._excerpts, key=gain)
            shared = wanted & self._terms[best.place]
            if not shared or (cited and not self._adds_support(shared, claim, cited)):
                break
            cited.append(best)
            wanted -= shared
        if (
            self._models.is_multilingual
            and not self._judge
            and any(self._grounds[e.place].language != self._language for e in cited or self._excerpts)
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
            return not self._judge and self._likeness(claim, source) >= _SAME_SUBJECT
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
        with_lead = f"{grounds[0].before} {source}"
        echoed = (said & self._asked).intersection(terms(with_lead, self._language)).difference(UNITS)
        needed = _SAME_SUBJECT if echoed else _PARAPHRASE
        return max(self._likeness(claim, text) for text in (source, with_lead)) >= needed

    def _likeness(self, claim: str, source: str) -> float:
        vectors = self._models.embed([claim, source])
        return self._models.likeness(float(vectors[0] @ vectors[1]))

    def _calculated(self, claim: str, text: str, start: int) -> Sentence | None:
        """Return the sentence as a calculation's, if it states a result and no figure beside those that went in."""
        language = self._language
        stated = [figure for figure in figures(without_days(claim), language) if not figure.spelled]
        for calculation in self._calculations:
            results = figures(without_days(calculation.result), calculation.language)
            days = days_in(calculation.result)
            if not (any(day in days for day in days_in(claim)) if days else _any_states(stated, results)):
                continue
            sources = " ; ".join([self._question, *(quote.text for quote in calculation.citations)])
            known = [*results, *figures(calculation.working, "en"), *figures(sources, language)]
            if all(_any_states([figure], known) for figure in stated):
                return Sentence(text, start, True, calculation.citations, calculation=calculation.working)
        return None


def _any_states(stated: Sequence[Figure], known: Sequence[Figure]) -> bool:
    return any(figure.states(other) for figure in stated for other in known)


def _unlabelled(claim: str, cited: Sequence[Excerpt]) -> str:
    """The model reads a row with the column's name after each value, and may repeat those."""
    for name in (name for excerpt in cited for name in excerpt.column_names if name):
        claim = claim.replace(f" ({name})", "")
    return claim


def _ground(excerpt: Excerpt, language: str) -> Ground:
    passage, source = excerpt.hit.passage, excerpt.hit.source
    before = excerpt.before.text if excerpt.before else ""
    setting = f"{source.title_in_folder} ; {date_in_words(date_of(source))} ; {passage.heading} ; {passage.columns}"
    cells = tuple(zip(reversed(excerpt.column_names), reversed(excerpt.text.split(CELL)[1:]), strict=False))
    return Ground(
        excerpt.text, cells, setting, f"{source.opening} ; {passage.text}", before, excerpt.language(language)
    )
