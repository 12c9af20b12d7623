"""Notice by its arithmetic that a figure is a gross one, as the cash on a receipt is before the change."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from citelight.retrieval.excerpts import Excerpt
from citelight.text.numbers import figures

_LONGEST_LINE = 60


@dataclass(frozen=True)
class Balance:
    deducted: Excerpt
    net: Excerpt
    working: str


def balance_at(line: Excerpt, excerpts: Sequence[Excerpt]) -> Balance | None:
    """Return the lines around this one, if its figure less the next line's is the figure of the line before."""
    lines = [e for e in excerpts if e.hit.source == line.hit.source and _amount(e) is not None]
    at = lines.index(line) if line in lines else 0
    if not 0 < at < len(lines) - 1:
        return None
    net, gross, deducted = map(_amount, lines[at - 1 : at + 2])
    if not (net and gross and deducted) or gross - deducted != net:
        return None
    return Balance(lines[at + 1], lines[at - 1], f"{gross} - {deducted} = {net}")


def _amount(line: Excerpt) -> Decimal | None:
    found = [figure for figure in figures(line.text, line.hit.source.language) if not figure.spelled]
    return found[-1].value if found and len(line.text) <= _LONGEST_LINE else None
