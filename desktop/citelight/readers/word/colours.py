"""Work out the colour of a run in a Word document, and the colour of what lies behind it."""

import functools
import itertools
import re
from typing import Any

from docx.oxml.ns import qn

from citelight.readers import office
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.visibility import BLACK, WHITE, Colour, blends_in, from_hex
from citelight.readers.word.styles import OFF, Properties, Styles, setting, value

_THEME_NAMES = {"background1": "lt1", "light1": "lt1", "text1": "dk1", "dark1": "dk1"}
_HIGHLIGHTS = {"white": WHITE, "black": BLACK}
_EFFECTS = ("outline", "shadow", "emboss", "imprint", "glow", "textFill")
"""Any of these can make letters visible whatever their colour."""
_NEARBY = 60
"""A floating shape may lie behind the text of this many paragraphs on either side of its anchor."""
_TALLEST_LOGO = 85
"""A shape in a header or footer may reach the body text if it is taller than this many points."""


class Colours:
    def __init__(self, document: Any, styles: Styles) -> None:
        self._document, self._styles = document, styles
        self._theme = office.theme_of(document.part)
        self._has_shape_behind = functools.cache(_has_shape_behind)
        self._blends_in = functools.lru_cache(maxsize=16)(self._blends_with_surroundings)

    def hide(self, run: Element, properties: Properties) -> bool:
        """Say whether a run has the colour of its background."""
        if "color" not in properties and "highlight" not in properties:
            return False
        outline = properties.get("textOutline")
        has_outline = outline is not None and outline.find("{*}noFill") is None
        if has_outline or any(setting(properties, effect) not in OFF for effect in _EFFECTS):
            return False
        ink = self._colour(properties.get("color"), "val", "themeColor")
        if (highlight := setting(properties, "highlight")) not in (None, "none"):
            is_automatic = setting(properties, "color") in (None, "auto")
            return blends_in(BLACK if is_automatic else ink, _HIGHLIGHTS.get(highlight or ""))
        if ink is None:
            return False
        if _is_shaded(properties.get("shd")):
            return blends_in(ink, self._shade(properties["shd"]))
        return self._blends_in(run.getparent(), ink)

    def _blends_with_surroundings(self, parent: Element, ink: Colour) -> bool:
        holders = [parent, *parent.iterancestors()]
        for holder in holders:
            if name_of(holder) == "txbxContent":
                return False
            if (shading := self._shading(holder)) is not None:
                return blends_in(ink, self._shade(shading))
            if name_of(holder) == "tbl" and self._styles.has_shading(value(holder, "w:tblPr/w:tblStyle")):
                return False
        page = self._document.element.find(qn("w:background"))
        paper = WHITE if page is None else self._colour(page, "color", "themeColor")
        if not blends_in(ink, paper) or (page is not None and len(page)) or self._has_backdrop:
            return False
        outer = [e for e in holders if name_of(e) not in ("document", "body", "hdr", "ftr")][-1]
        before, after = (itertools.islice(outer.itersiblings(preceding=side), _NEARBY) for side in (True, False))
        is_in_body = name_of(outer.getparent()) == "body"
        nearby = (outer, *before, *after)
        return not any(map(self._has_shape_behind if is_in_body else _floating_heights, nearby))

    def _shading(self, holder: Element) -> Element | None:
        """Return the shading that a paragraph, a cell, a row or a table has, if it has any."""
        shading = holder.find(f"*/{qn('w:shd')}") if name_of(holder) in ("p", "tc", "tr", "tbl") else None
        if shading is None and name_of(holder) == "p":
            shading = self._styles.properties(value(holder, "w:pPr/w:pStyle"), "w:pPr").get("shd")
        return shading if _is_shaded(shading) else None

    def _shade(self, shading: Element) -> Colour:
        pattern = shading.get(qn("w:val"), "clear")
        if pattern == "solid":
            return self._colour(shading, "color", "themeColor")
        return self._colour(shading, "fill", "themeFill") if pattern == "clear" else None

    def _colour(self, element: Element | None, plain: str, themed: str) -> Colour:
        if element is None:
            return None
        name = _THEME_NAMES.get(element.get(qn(f"w:{themed}"), ""), "")
        is_tinted = any(attribute.endswith(("Tint", "Shade")) for attribute in element.attrib)
        return (None if is_tinted else self._theme.get(name)) or from_hex(element.get(qn(f"w:{plain}")))

    @functools.cached_property
    def _has_backdrop(self) -> bool:
        """Say whether a header or footer holds a shape that is large enough to lie behind the body text."""
        parts = office.related(self._document.part, "header", "footer")
        return any(height > _TALLEST_LOGO for part in parts for height in _floating_heights(parsed(part.blob)))


def _is_shaded(shading: Element | None) -> bool:
    if shading is None or shading.get(qn("w:val")) == "nil":
        return False
    has_fill = shading.get(qn("w:fill"), "auto") != "auto" or shading.get(qn("w:themeFill")) is not None
    return has_fill or shading.get(qn("w:val"), "clear") != "clear"


def _has_shape_behind(element: Element) -> bool:
    if any(anchor.get("behindDoc") in ("1", "true") for anchor in element.iter(qn("wp:anchor"))):
        return True
    return any(re.search(r"z-index: *-", shape.get("style", "")) for shape in _old_shapes(element))


def _floating_heights(element: Element) -> list[float]:
    """Return the height in points of each floating shape in an element. A watermark of letters is no such shape."""
    heights = [
        int(size.get("cy", 0)) / office.POINT for size in element.findall(f".//{qn('wp:anchor')}/{qn('wp:extent')}")
    ]
    for shape in _old_shapes(element):
        style = shape.get("style", "")
        if "absolute" in style and shape.find("{*}textpath") is None:
            stated = re.search(r"(?<![\w-])height: *(\d+)[\d.]*pt", style)
            heights.append(int(stated[1]) if stated else float("inf"))
    return heights


def _old_shapes(element: Element) -> list[Element]:
    return [shape for picture in element.iter(qn("w:pict")) for shape in picture]
