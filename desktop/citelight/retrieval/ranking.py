"""Put one wording of a question to the library, and rank what comes back."""

from dataclasses import dataclass

from citelight.domain.documents import Passage
from citelight.models.search_models import SearchModels
from citelight.retrieval.cross_references import referenced_passages
from citelight.retrieval.hit import Hit
from citelight.retrieval.hybrid import Match, matches
from citelight.retrieval.named_documents import Named, named_in
from citelight.retrieval.sources import Sources
from citelight.storage.library import Library
from citelight.storage.passages import document_of

RERANKED = 20
# A hit's score is on the reranker's scale of log-odds; these weigh the rest against it.
_FIRST_STAGE = 3.0
_VECTOR = 1.2
_VECTOR_OUTSIDE_ITS_LANGUAGE = 0.5
_VECTOR_WITHOUT_RERANKER = 2.0
_NAMED = 1.3
"""The bonus for a document, or a place in one, that the question names."""
_LIKENESS_AS_RELEVANCE = 30
_EVEN_ODDS_LIKENESS = 0.4


@dataclass(frozen=True)
class Wording:
    text: str
    weight: float = 1.0
    keywords: str = ""
    """Words that are searched for along with the text, but are no part of what is asked."""


@dataclass(frozen=True)
class Ranker:
    library: Library
    models: SearchModels
    sources: Sources
    is_all: bool
    """Whether the sources are whole collections."""
    language: str
    """The question's language."""

    def rank(self, wordings: list[Wording], depth: int = RERANKED) -> list[Hit]:
        """Fuse keyword and vector search over all wordings, then rerank the best."""
        found = [self._matches(wording) for wording in wordings]
        best_named = found[-1][1].best
        referenced = referenced_passages(self.library, wordings[0].text, self.sources.only(best_named) or self.sources)
        passages = self.library.passages.get(referenced.union(*(by_id for by_id, _ in found)))
        fused = {id_: _NAMED if id_ in referenced else 0.0 for id_ in passages}
        for wording, (by_id, named) in zip(wordings, found, strict=True):
            floor = Match(0, min((match.vector for match in by_id.values()), default=0))
            for id_, passage in passages.items():
                fused[id_] += wording.weight * self._fused(by_id.get(id_, floor), passage, named)
        best = [passages[id_] for id_ in sorted(fused, key=lambda id_: (-fused[id_], id_))[:depth]]
        relevance = self._relevance(wordings, [passage for passage in best if self._can_rerank(passage)])
        # Where the reranker cannot judge, the first stage stands in for it, so that it overrules nothing.
        top = max(relevance, key=fused.__getitem__, default=None)
        hits = []
        for passage in best:
            stand_in = 0 if top is None else max(relevance.values()) + 10 * (fused[passage.id] - fused[top])
            likeness = max((by_id[passage.id].vector for by_id, _ in found if passage.id in by_id), default=0)
            if top is not None and self._is_translated(passage):
                stand_in = max(stand_in, _LIKENESS_AS_RELEVANCE * (likeness - _EVEN_ODDS_LIKENESS))
            score = relevance.get(passage.id, stand_in) + _FIRST_STAGE * fused[passage.id]
            hits.append(Hit(self.sources[passage.document], passage, score, relevance.get(passage.id), likeness))
        return sorted(hits, key=lambda hit: -hit.score)

    def _matches(self, wording: Wording) -> tuple[dict[int, Match], Named]:
        named = named_in(wording.text, self.sources)
        text = f"{wording.text} {wording.keywords}".strip()
        found = matches(self.library, self.models, text, self.sources, is_all=self.is_all)
        if named.best and len(named.best) < len(self.sources):
            within = self.sources.only(named.best)
            inside = matches(self.library, self.models, f"{named.rest} {wording.keywords}", within, is_all=False)
            # Its best passage by the other words counts as much as its best did by all of them.
            scale = max((found[id_].keyword for id_ in found if document_of(id_) in within), default=0.5)
            found |= {id_: Match(match.keyword * scale, match.vector) for id_, match in inside.items()}
        return found, named

    def _fused(self, match: Match, passage: Passage, named: Named) -> float:
        weight = _VECTOR
        if self.language != "en":
            weight = _VECTOR_WITHOUT_RERANKER if self.models.is_multilingual else _VECTOR_OUTSIDE_ITS_LANGUAGE
        # Words cannot match across languages, so meaning has to stand in for them.
        keyword = max(match.keyword, match.vector) if self._is_translated(passage) else match.keyword
        return keyword + weight * match.vector + _NAMED * named.strength.get(passage.document, 0)

    def _is_translated(self, passage: Passage) -> bool:
        return self.models.is_multilingual and self.sources[passage.document].language != self.language

    def _can_rerank(self, passage: Passage) -> bool:
        return self.language == self.sources[passage.document].language == "en"

    def _relevance(self, wordings: list[Wording], passages: list[Passage]) -> dict[int, float]:
        if not passages:
            return {}
        texts = [f"{self.sources[passage.document].title_in_folder}\n{passage.in_context}" for passage in passages]
        scores = [wording.weight * self.models.scores(wording.text, texts) for wording in wordings]
        return {passage.id: float(sum(row[i] for row in scores)) for i, passage in enumerate(passages)}
