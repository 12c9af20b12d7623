"""Work out the numbers of lists and clauses, which Word displays but does not store as text."""

import re
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from citelight.readers.numerals import list_number
from citelight.readers.word.styles import Styles, value


class Numbering:
    def __init__(self, document: Any, styles: Styles) -> None:
        self._styles = styles
        try:
            root = document.part.part_related_by(RELATIONSHIP_TYPE.NUMBERING).element
        except KeyError:
            root = ()
        self._lists = {e.get(qn("w:numId")): e for e in root if e.tag == qn("w:num")}
        self._definitions = {e.get(qn("w:abstractNumId")): e for e in root if e.tag == qn("w:abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._restarted: set[tuple[str | None, int]] = set()

    def next(self, list_id: str | None, stated_depth: str | None, style: str | None) -> tuple[int, str]:
        """Count one more paragraph of a list, and return its depth from 0 and its label, such as "4.2" or "(b)"."""
        if list_id not in self._lists:
            return 0, ""
        definition_id, levels = self._levels(list_id)
        of_style = (depth for depth, level in levels.items() if style and value(level, "w:pStyle") == style)
        depth = int(stated_depth or next(of_style, 0))
        return depth, self._label(list_id, definition_id, levels, depth)

    def _levels(self, list_id: str | None) -> tuple[str | None, dict[int, Any]]:
        definition_id = value(self._lists[list_id], "w:abstractNumId")
        if shared := value(self._definitions.get(definition_id), "w:numStyleLink"):
            definition_id = value(
                self._lists.get(self._styles.value(shared, "w:pPr/w:numPr/w:numId")), "w:abstractNumId"
            )
        overrides = _by_depth(self._lists[list_id], "w:lvlOverride")
        own = {depth: level for depth, override in overrides.items() for level in override.findall(qn("w:lvl"))}
        return definition_id, _by_depth(self._definitions.get(definition_id), "w:lvl") | own

    def _label(self, list_id: str | None, definition_id: str | None, levels: dict[int, Any], depth: int) -> str:
        if depth not in levels or depth > 8:
            return ""
        if value(levels[depth], "w:numFmt") == "bullet":
            return "•"
        counts = self._counts.setdefault(definition_id, {})
        restart = value(_by_depth(self._lists[list_id], "w:lvlOverride").get(depth), "w:startOverride")
        if restart and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts[depth] = int(restart) - 1
        for above in range(depth + 1):
            if above not in counts:
                counts[above] = int(value(levels.get(above), "w:start") or 1)
            elif above == depth:
                counts[above] += 1
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]

        def number(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            is_legal = value(levels[depth], "w:isLgl") in ("", "1", "true")  # Article IV has Section 4.01
            style = value(levels.get(level), "w:numFmt") or ""
            return list_number(counts.get(level, 1), "" if is_legal and style != "decimalZero" else style)

        return re.sub(r"%(\d)", number, value(levels[depth], "w:lvlText") or "")


def _by_depth(parent: Any, tag: str) -> dict[int, Any]:
    return {} if parent is None else {int(e.get(qn("w:ilvl"), 0)): e for e in parent.findall(qn(tag))}
