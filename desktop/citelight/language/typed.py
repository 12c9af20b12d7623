"""Match what is typed into a filter, whatever its letter case and accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def has_words(text: str, typed: str) -> bool:
    folded = _folded(text)
    return all(word in folded for word in _folded(typed).split())


def _folded(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
