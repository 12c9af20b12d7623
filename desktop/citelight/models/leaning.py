"""Nudge the model towards its sources' own words as it writes.

Small models drift in the middle of a name or a figure. Where the model hesitates, the nudge decides for what
the source says next. Where it is sure, nothing changes.
"""

from collections.abc import Sequence

Sources = Sequence[tuple[str, float]]
"""Each text with a weight from 0 to 1."""

_ANY_WORD = 2.0
_EACH_MATCHED = 1.0
"""Added to the logit of the source's next token, for each token before it that was just written."""
_LONGEST_MATCH = 3


def nudges(written: Sequence[int], sources: Sequence[tuple[Sequence[int], float]]) -> dict[int, float]:
    """Token -> what to add to its logit."""
    found: dict[int, float] = {}
    if not written:
        return found  # whether to answer at all is the model's own choice
    said = set(zip(written, written[1:], written[2:], strict=False))
    for tokens, weight in sources:
        for i, token in enumerate(tokens):
            matched = 0
            while matched < min(i, len(written), _LONGEST_MATCH) and tokens[i - 1 - matched] == written[-1 - matched]:
                matched += 1
            if (*written[-2:], token) not in said:  # or it would say the same again
                found[token] = max(found.get(token, 0), weight * (_ANY_WORD + _EACH_MATCHED * matched))
    return found
