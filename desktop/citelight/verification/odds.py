"""What one model thinks of a claim."""

import math
from dataclasses import dataclass

_SUREST = 7.0
"""No model is believed beyond these log-odds, so that one that always sounds sure cannot overrule the other."""
_TINY = 1e-9


@dataclass(frozen=True)
class Odds:
    """Probabilities that add up to 1."""

    supported: float
    unknown: float
    contradicted: float

    @property
    def log_odds(self) -> float:
        """That the claim is borne out."""
        ratio = (self.supported + _TINY) / (self.unknown + self.contradicted + _TINY)
        return max(-_SUREST, min(math.log(ratio), _SUREST))
