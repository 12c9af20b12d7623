"""What text recognition found on one page. The library keeps it as JSON."""

import json
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from citelight.domain.blocks import Box, Patch


class ScanLine(NamedTuple):
    """One line of recognised text, measured in pixels of the page once it is upright and level."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    words: tuple[Patch, ...]


@dataclass(frozen=True)
class Scan:
    lines: tuple[ScanLine, ...] = ()
    quarters: int = 0
    """How far to turn the page anticlockwise for it to be read."""
    trouble: Literal["", "illegible", "damaged", "failed"] = ""

    def stored(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def of(cls, stored: str) -> "Scan":
        saved = json.loads(stored)
        lines = (
            ScanLine(text, left, right, middle, height, tuple(Patch(a, b, Box(*box)) for a, b, box in words))
            for text, left, right, middle, height, words in saved["lines"]
        )
        return cls(tuple(lines), saved["quarters"], saved["trouble"])
