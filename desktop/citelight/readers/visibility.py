"""Decide whether text stands out from what lies behind it, in any format that states its colours."""

import re

Colour = tuple[float, ...] | None
"""A colour is its red, green and blue from 0 to 1, or None where it is not known."""

WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
MICROSCOPIC = 1
"""Text of this many points or fewer cannot be read."""
_FAINTEST = 0.035
"""Colours that differ by no more than this in every channel look the same."""
_HEX = re.compile(r"#?(?:[\da-f]{2})?([\da-f]{6})", re.IGNORECASE)


def from_hex(text: str | None) -> Colour:
    """Read a colour such as "FFCC00" or "#ffcc00". Excel puts two more digits in front, which it ignores."""
    found = _HEX.fullmatch(text or "")
    return tuple(channel / 255 for channel in bytes.fromhex(found[1])) if found else None


def blends_in(ink: Colour, paper: Colour) -> bool:
    """Say whether text has the colour of its background. If either is not known, the text counts as visible."""
    if ink is None or paper is None:
        return False
    return all(abs(a - b) <= _FAINTEST for a, b in zip(ink, paper, strict=True))


def blanked(text: str) -> str:
    """Return what is kept of struck-out or invisible text: a space if it held one, to keep its neighbours apart."""
    return " " if any(map(str.isspace, text)) else ""
