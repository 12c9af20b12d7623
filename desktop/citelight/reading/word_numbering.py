"""The list and clause numbers that Word works out for display, and does not store as text."""

import functools
import re
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


@functools.cache
def _qualified(path: str) -> str:
    return "/".join(map(qn, path.split("/")))


def value(element: Any, path: str) -> str | None:
    """The `w:val` at a path: empty if the element has none, and None if it is absent."""
    found = None if element is None else element.find(_qualified(path))
    return None if found is None else str(found.get(qn("w:val"), ""))


class Numbering:
    def __init__(self, document: Any) -> None:
        try:
            root = document.part.part_related_by(RELATIONSHIP_TYPE.NUMBERING).element
        except KeyError:
            root = ()
        self._lists = {e.get(qn("w:numId")): e for e in root if e.tag == qn("w:num")}
        self._definitions = {e.get(qn("w:abstractNumId")): e for e in root if e.tag == qn("w:abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._restarted: set[tuple[str | None, int]] = set()

    def next_label(self, list_id: str | None, depth: int) -> str:
        """Count one more paragraph of a list, and return its label, such as "4.2" or "(b)"."""
        instance = self._lists.get(list_id)
        definition_id = value(instance, "w:abstractNumId")
        levels = _by_depth(self._definitions.get(definition_id), "w:lvl")
        if depth not in levels:
            return ""
        if value(levels[depth], "w:numFmt") == "bullet":
            return "•"
        counts = self._counts.setdefault(definition_id, {})
        restart = value(_by_depth(instance, "w:lvlOverride").get(depth), "w:startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = int(restart) - 1
        for above in range(depth + 1):
            first = int(value(levels.get(above), "w:start") or 1)
            counts[above] = counts[above] + (above == depth) if above in counts else first
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]

        def number(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            return _spelled(counts.get(level, 1), value(levels.get(level), "w:numFmt") or "")

        return re.sub(r"%(\d)", number, value(levels[depth], "w:lvlText") or "")


def _by_depth(parent: Any, tag: str) -> dict[int, Any]:
    return {} if parent is None else {int(e.get(qn("w:ilvl"), 0)): e for e in parent.findall(qn(tag))}


def _spelled(number: int, style: str) -> str:
    if style.endswith("Letter") and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 400:
        text = ""
        for letters, worth in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    else:
        return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
