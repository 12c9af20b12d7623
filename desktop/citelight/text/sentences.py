"""Cut text into sentences, as offsets."""

import re
from collections.abc import Iterator

import sentencex

from citelight.domain.blocks import Span

_BREAKS = [re.compile(pattern) for pattern in (r"\t+", r"[;:；：]\s*(?=\D)", r",\s+|[，、]", r"\s+")]
_FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹⁻,]*")
"""One that touches a full stop belongs to the sentence before it."""
_UNLISTED_TITLE = re.compile(r"\bM[sx]\.\s*$")
"""The library knows Mr. and Mrs., but not these."""


def sentence_spans(text: str, language: str) -> list[Span]:
    """Return the span of each sentence. Every character that is not white space lies in exactly one span."""
    # A line break of its own would end a sentence, and the library drops some control characters.
    plain = re.sub(r"[\x00-\x1f]", " ", text)
    cuts = [0]
    for boundary in sentencex.get_sentence_boundaries(language, plain):
        cut = boundary["start_index"]
        if cuts[-1] < cut < len(text) and _ends_sentence(text[max(cuts[-1], cut - 200) : cut], text[cut : cut + 20]):
            mark = None if text[cut - 1].isspace() else _FOOTNOTE_MARK.match(text, cut)
            cuts.append(mark.end() if mark else cut)
    spans = (trimmed(text, span) for span in zip(cuts, [*cuts[1:], len(text)], strict=True))
    return [(start, end) for start, end in spans if start < end]


def _ends_sentence(before: str, after: str) -> bool:
    """Return whether a boundary that the library found ends a sentence.

    Clause numbers ("4.2.", "a.") and abbreviations before a lower-case word end nothing.
    """
    if sum(map(str.isalpha, before)) < 2 or _UNLISTED_TITLE.search(before):
        return False
    return not (before.rstrip().endswith(".") and (after.lstrip()[:1].islower() or after[:1] in ",:;"))


def trimmed(text: str, span: Span) -> Span:
    piece = text[span[0] : span[1]]
    start = span[0] + len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def pieces(text: str, span: Span, longest: int) -> Iterator[Span]:
    """Cut an overlong span between cells, or else at semicolons, or else commas, or else spaces."""
    start, end = span
    while end - start > longest:
        window = (start + longest // 3, min(start + longest, end - longest // 5))
        found = ([match.end() for match in pattern.finditer(text, *window)] for pattern in _BREAKS)
        cut = next((cuts[-1] for cuts in found if cuts), max(window[1], start + 1))
        yield trimmed(text, (start, cut))
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end
