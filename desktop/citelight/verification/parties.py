"""Keep a sentence about one firm from being borne out by another firm's document."""

from collections.abc import Sequence

import regex

from citelight.domain.documents import Source
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.sources import Sources
from citelight.text.terms import terms
from citelight.verification.claims import Claim

_CAPITALISED = regex.compile(r"\b\p{Lu}\p{L}{2,}")
_LONGEST_LINE = 60


def about_its_parties(
    claim: Claim, excerpts: Sequence[Excerpt], quoted: Sequence[Excerpt], sources: Sources
) -> list[Excerpt]:
    """Return the sentences of the documents that mention a party of the claim, or all if it names none.

    A party is a name in some document's path or opening. Where one quote led to another, both documents count.
    """
    holders = list(filter(None, (_holders(name, excerpts, sources) for name in _names(claim, excerpts))))
    # "The Brisk NDA" is Brisk's, and not every NDA.
    narrowest = [documents for documents in holders if not any(other < documents for other in holders)]
    allowed, linked = set[int]().union(*narrowest), {excerpt.hit.source.document for excerpt in quoted}
    if not allowed:
        return list(excerpts)
    if allowed & linked:
        allowed |= linked
    return [excerpt for excerpt in excerpts if excerpt.hit.source.document in allowed]


def owner_line(claim: Claim, source: Source, evidence: Sequence[Excerpt]) -> str:
    """Return the line of a document's opening, such as a title or a sender, that says who "we" or "I" is."""
    shown = " ".join(f"{excerpt.hit.source.title_in_folder} {excerpt.heading} {excerpt.text}" for excerpt in evidence)
    names = [name for name in _CAPITALISED.findall(claim.text) if name.lower() not in shown.lower()]
    lines = (line[:_LONGEST_LINE] for line in source.opening.splitlines())
    return next((line for line in lines if set(names).intersection(_CAPITALISED.findall(line))), "")


def _names(claim: Claim, excerpts: Sequence[Excerpt]) -> set[str]:
    """Return the proper names in the claim.

    Any word may open a sentence, so the first is a name only if a source has its capital in mid-sentence.
    """
    return {
        match[0]
        for match in _CAPITALISED.finditer(claim.text)
        if match.start() or any(_is_written_as_name(match[0], excerpt) for excerpt in excerpts)
    }


def _is_written_as_name(word: str, excerpt: Excerpt) -> bool:
    text = f"{excerpt.hit.source.opening}\n{excerpt.text}"
    return bool(regex.search(rf"\p{{Ll}} {word}\b|\b{word} (& )?\p{{Lu}}", text)) and word.lower() not in text


def _holders(name: str, excerpts: Sequence[Excerpt], sources: Sources) -> set[int]:
    """Return the documents that mention the name, if any is called by it."""
    word = regex.compile(rf"\b{name}\b", regex.IGNORECASE)
    called = {
        document for document, source in sources.items() if name in source.opening and word.search(source.opening)
    }
    called.update(*(sources.by_name.get(term, ()) for term in terms(name, "en")[:1]))
    mentioning = (e.hit.source for e in excerpts if word.search(f"{e.text} {e.hit.source.title_in_folder}"))
    return called and called | {source.document for source in mentioning}
