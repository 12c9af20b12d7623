"""Decide how printed or wrapped lines join into paragraphs."""

import regex

LIST_MARKER = regex.compile(r"([•●○■□▪◦‣·*–\uf000-\uf0ff-]|\(?(\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]|\d+(\.\d+)+\.)(\s|$)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}，。、；：]{2}")


def without_marker(text: str) -> str:
    """Return a list item or a clause without its bullet or number."""
    marker = LIST_MARKER.match(text)
    return text[marker.end() :].lstrip() if marker else text


def continues(line: str, following: str) -> bool:
    """Tell whether the words alone show that a sentence runs on to the next line."""
    line, following = line.strip(), following.strip()
    return len(line) > 25 and following[:1].islower() and not line.endswith((".", "!", "?", ":", ";"))


def joiner(line: str, following: str) -> str:
    return "" if _UNSPACED.fullmatch(line.rstrip()[-1:] + following[:1]) else " "
