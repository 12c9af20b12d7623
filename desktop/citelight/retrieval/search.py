"""Run a whole search, from a question in its chat to the passages that answer it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from citelight.domain.question import Question, Scope
from citelight.models.search_models import SearchModels
from citelight.retrieval.follow_ups import FollowUp, follow_up_of
from citelight.retrieval.hit import Hit
from citelight.retrieval.named_documents import Named, named_in
from citelight.retrieval.query_expansion import feedback_words, spell_corrected
from citelight.retrieval.ranking import RERANKED, Ranker, Wording
from citelight.retrieval.sentence_window import widened
from citelight.retrieval.sources import Sources, sources_in
from citelight.retrieval.term_weights import TermWeights, weights_in
from citelight.retrieval.versions import newest_first
from citelight.storage.library import Library
from citelight.text.language import language_of
from citelight.text.terms import terms

_WEAK_RELEVANCE = -1.0
_WEAK_COVERAGE = 0.3
_SECOND_DEPTH = 15
"""Passages reranked where that is done twice."""
_SIDE_DEPTH = 10
_RELATED_LIKENESS, _RELATED_LOG_ODDS = 0.35, -9
_TRIES = 3


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    asked: str
    """The question, after its subject if it relies on that."""
    queries: list[str]
    language: str
    weights: TermWeights
    mended: str = ""
    """The question with its spelling mended, if that was searched for too."""

    def is_related(self, hit: Hit, least_coverage: float = 0) -> bool:
        """Return whether the hit has some of the question's words or meaning. A search always has a nearest passage."""
        is_near = hit.likeness >= _RELATED_LIKENESS if hit.relevance is None else hit.relevance >= _RELATED_LOG_ODDS
        text = hit.labelled(hit.passage.in_context)
        return is_near or self.weights.coverage(self.mended or self.asked, text, hit.source.language) > least_coverage

    def is_strong(self, hit: Hit) -> bool:
        return not _is_weak([hit], self.asked, self.weights)


def search(
    library: Library, models: SearchModels, question: Question, limit: int, within: Collection[int] = ()
) -> Results:
    """Return the best passages for a question. `within` limits the search to those documents of the question's scope.

    If a document is replaced meanwhile, neither of its versions would be found, so the search is made again.
    """
    for _ in range(_TRIES):
        deletions = library.documents.deletions()
        results = _search(library, models, question, limit, within)
        if library.documents.deletions() == deletions:
            break
    return results


def _search(library: Library, models: SearchModels, question: Question, limit: int, within: Collection[int]) -> Results:
    in_scope = sources_in(library, question.scope)
    sources = in_scope.only(sorted(in_scope.keys() & within)) if within else in_scope
    weights = weights_in(library)
    text = question.text
    language = language_of(text, {*in_scope.languages, "en"})
    if not sources or not terms(text, language):
        return Results([], text, [text], language, weights)
    is_all = question.scope == Scope(question.scope.collections) and len(sources) == len(in_scope)
    ranker = Ranker(library, models, sources, is_all, language)
    follow_up = follow_up_of(text, question.history, models, lambda old, new: _unnamed(old, new, sources))
    wordings = _wordings(text, follow_up)
    hits = ranker.rank(wordings, max(limit, _SECOND_DEPTH if follow_up.reliance else RERANKED))
    queries = [wording.text for wording in wordings]
    mended = ""

    if _is_weak(hits, queries[-1], weights):
        mended = spell_corrected(text, language, library.passages, weights)
        # Across languages no word can match, so those borrowed from a passage would lift it above a better one.
        is_translated = models.is_multilingual and any(hit.source.language != language for hit in hits[:1])
        lenders = [] if is_translated else hits
        again = _wordings(mended, follow_up) if mended != text else _in_other_words(text, follow_up, lenders, weights)
        if again != wordings:
            hits = _merged(ranker.rank(again, max(limit, _SECOND_DEPTH)), hits)
            queries.append(f"{again[-1].text} {again[-1].keywords}".strip())

    asked = max(wordings, key=lambda wording: wording.weight).text
    named = named_in(asked, sources)
    if not named.sides:
        hits = newest_first(hits, asked, named.strength)
    hits = widened(library, _ordered(hits, _best_of_each_side(named, ranker)), limit)
    return Results(hits, asked, queries, language, weights, mended)


def _in_other_words(text: str, follow_up: FollowUp, hits: list[Hit], weights: TermWeights) -> list[Wording]:
    if follow_up.subject and not follow_up.reliance:  # it may have been no change of topic after all
        return _wordings(text, replace(follow_up, reliance=0.4))
    keywords = feedback_words(text, sorted(hits, key=lambda hit: -hit.likeness)[:4], weights)
    return [replace(wording, keywords=keywords) for wording in _wordings(text, follow_up)]


def _best_of_each_side(named: Named, ranker: Ranker) -> list[Hit]:
    rankers = (replace(ranker, sources=ranker.sources.only(side), is_all=False) for side in named.sides)
    return [hit for within in rankers for hit in within.rank([Wording(named.rest)], _SIDE_DEPTH)[:1]]


def _ordered(hits: list[Hit], leaders: list[Hit]) -> list[Hit]:
    """Return the best hit, then each side's best, then the rest, and older versions last."""
    older = {old.passage.id: replace(old, is_superseded=True) for hit in hits for old in hit.older}
    first = [*hits[:1], *(hit for hit in leaders if hit.passage.id not in older)]
    return [*_merged(first, hits, by_score=False), *older.values()]


def _wordings(text: str, follow_up: FollowUp) -> list[Wording]:
    if not follow_up.reliance:
        return [Wording(text)]
    return [Wording(text, 1 - follow_up.reliance), Wording(f"{follow_up.subject} {text}", follow_up.reliance)]


def _unnamed(earlier: str, later: str, sources: Sources) -> str:
    """Take the document's name out of the earlier question, if the later one names another.

    "What about PepsiCo?" puts another document in the place of the one named before.
    """
    words = "".join(character for character in later if not character.isdigit())
    if not named_in(words, sources).strength:
        return earlier
    years = [word for word in terms(earlier, "en") if word.isdigit()]
    rest = named_in(earlier, sources).rest
    return " ".join([rest, *(year for year in years if year not in rest)])


def _is_weak(hits: list[Hit], text: str, weights: TermWeights) -> bool:
    for hit in hits[:3]:
        if hit.relevance is not None and hit.relevance > _WEAK_RELEVANCE:
            return False
        if hit.relevance is None and weights.coverage(text, hit.passage.text, hit.source.language) > _WEAK_COVERAGE:
            return False
    return True


def _merged(first: list[Hit], second: list[Hit], *, by_score: bool = True) -> list[Hit]:
    """Return the hits of both lists. A passage in both lists keeps what the first says of it."""
    hits = {hit.passage.id: hit for hit in [*first, *second]} | {hit.passage.id: hit for hit in first}
    return sorted(hits.values(), key=lambda hit: -hit.score) if by_score else list(hits.values())
