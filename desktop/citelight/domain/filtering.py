"""Match what is typed into a filter, whatever its letter case and accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def has_words(text: str, typed: str) -> bool:
    folded = _folded(text)
    return all(word in folded for word in _folded(typed).split())


def _folded(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def name_order(name: str) -> list[tuple[int, str]]:
    """Return a sort key that puts invoice 9 before invoice 10."""
    parts = re.findall(r"[^\W\d_]+|\d+", name[:200])
    return [(int(part), "") if part.isdecimal() else (-1, part.casefold()) for part in parts]
