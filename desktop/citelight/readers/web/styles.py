"""Apply as much of CSS as tells whether text is visible, struck out or raised. Linked sheets are never fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import cssselect
import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from citelight.readers.visibility import WHITE, Colour, blends_in

_PROPERTIES = {
    *("display", "visibility", "opacity", "font", "font-size", "color", "background", "background-color"),
    *("background-image", "position", "left", "top", "text-indent", "height", "max-height", "overflow"),
    *("animation", "animation-name", "transition", "text-decoration", "text-decoration-line", "vertical-align"),
    "text-shadow",
}
_IN_LINE = ("span", "a", "small", "font", "b", "i", "em", "strong")
_STRUCK = ("del", "s", "strike")
_UPWARDS = re.compile(r"[\d.]*[1-9][\d.]*([a-z]+|%)")
_SMALLER = re.compile(r"(x+-)?small(er)?|0?\.[0-8]\d*r?em|[1-8]\d(\.\d+)?%|[1-8](\.\d+)?pt|([1-9]|1[01])(\.\d+)?px")
_NOUGHT = re.compile(r"0+(\.0*)?([a-z]+|%)?")
_FAR_AWAY = re.compile(r"-\d{4,}.*|-999.*")
_INLINE = (1, 0, 0, 0)


@dataclass(frozen=True)
class Look:
    """A look holds the properties that an element passes on to those inside it."""

    is_visible: bool = True
    has_size: bool = True
    is_clear: bool = False
    is_struck: bool = False
    is_raised: bool = False
    has_shadow: bool = False
    ink: Colour = None
    paper: Colour = None

    @property
    def shows_text(self) -> bool:
        stands_out = self.has_shadow or not (self.is_clear or blends_in(self.ink, self.paper))
        return self.is_visible and self.has_size and stands_out and not self.is_struck


class Styles:
    def __init__(self, page: LexborHTMLParser, sheets: Sequence[str]) -> None:
        self._declared: defaultdict[int, list[tuple[tuple[object, ...], str, str]]] = defaultdict(list)
        own = (style.text() for style in page.css("style") if style.attributes.get("media") in (None, "all", "screen"))
        for sheet in (*sheets, *own):
            for rule in _rules(tinycss2.parse_stylesheet(sheet)):
                self._apply(page, tinycss2.serialize(rule.prelude), list(_declarations(rule.content)))
        # With no style sheet to say otherwise, a page is white.
        lacks_sheets = len(page.css("link[rel~=stylesheet]")) > len(sheets)
        self.top = Look(paper=None if lacks_sheets else WHITE)

    def _apply(self, page: LexborHTMLParser, selectors: str, declarations: list[tuple[bool, str, str]]) -> None:
        with suppress(cssselect.SelectorError, SelectolaxError):  # as a browser drops what it does not know
            for selector in cssselect.parse(selectors) if declarations else ():
                for node in () if selector.pseudo_element else page.css(selector.canonical()):
                    weight = (0, *selector.specificity())
                    self._declared[node.mem_id] += [((first, weight), name, text) for first, name, text in declarations]

    def look(self, node: LexborNode, outer: Look) -> Look | None:
        """Return how an element looks inside its parent, or None if it is not displayed at all."""
        attributes = node.attributes
        inline = [((first, _INLINE), name, text) for first, name, text in _declarations(attributes.get("style") or "")]
        ranked = sorted([*self._declared.get(node.mem_id, ()), *inline], key=lambda declaration: declaration[0])
        style = {name: attributes.get(old) or "" for old, name in _OLD.items() if old in attributes}
        if "hidden" in attributes and attributes["hidden"] != "until-found":
            style["display"] = "none"
        if node.tag in _STRUCK:
            style["text-decoration"] = "line-through"
        style |= {name: text for _, name, text in ranked}
        if node.tag == "sup" or _is_exponent(node) or _is_nudged_up(node, style):
            style["vertical-align"] = "super"
        elif node.tag not in _IN_LINE:  # it aligns a cell or a box
            style.pop("vertical-align", None)
        if node.tag in ("html", "body"):  # which a script reveals once the page has loaded
            style = {name: text for name, text in style.items() if name.startswith(("color", "background"))}
        if not style:
            return outer
        return None if _is_gone(style) else _inherited(style, outer)


_OLD = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}


def _is_exponent(node: LexborNode) -> bool:
    """Say whether an element is the raised part of a MathML formula."""
    if not (node.tag or "").startswith("m") or node.parent is None or node.parent.tag not in ("msup", "msubsup"):
        return False
    return list(node.parent.iter())[-1].mem_id == node.mem_id


def _is_nudged_up(node: LexborNode, style: dict[str, str]) -> bool:
    """Say whether an element is made to look like a superscript: it is small, lifted, and touches a word."""
    if node.tag not in _IN_LINE or not _SMALLER.fullmatch(style.get("font-size", "")):
        return False
    alignment = style.get("vertical-align", "")
    is_shifted = style.get("position") == "relative" and style.get("top", "").startswith("-")
    is_lifted = is_shifted or alignment in ("top", "text-top") or bool(_UPWARDS.fullmatch(alignment))
    return is_lifted and node.prev is not None and bool(node.prev.text()[-1:].strip())


def _is_gone(style: dict[str, str]) -> bool:
    is_flat = any(
        _NOUGHT.fullmatch(style.get(name, "")) or style.get(name) == "1px" for name in ("height", "max-height")
    )
    fades_in = any(name.startswith(("animation", "transition")) for name in style)
    return (
        style.get("display") == "none"
        or (bool(_NOUGHT.fullmatch(style.get("opacity", ""))) and not fades_in)
        or (is_flat and style.get("overflow") == "hidden")
        or any(_FAR_AWAY.fullmatch(style.get(name, "")) for name in ("left", "top", "text-indent"))
    )


def _inherited(style: dict[str, str], look: Look) -> Look:
    if style.get("visibility") in ("visible", "hidden", "collapse"):
        look = replace(look, is_visible=style["visibility"] == "visible")
    if (size := style.get("font-size") or style.get("font")) and size != "inherit":
        is_tiny = _NOUGHT.fullmatch(size.partition("/")[0]) or size in ("1px", "1pt")
        look = replace(look, has_size=not is_tiny and (look.has_size or not re.fullmatch(r"[\d.]+(em|%)", size)))
    if style.get("position") in ("absolute", "fixed"):  # it may lie over a picture
        look = replace(look, paper=None)
    if style.get("color", "inherit") != "inherit":
        colour = parse_color(style["color"])
        look = replace(look, ink=_colour(style["color"]), is_clear=isinstance(colour, tuple) and not colour[3])
    if "line-through" in style.get("text-decoration", ""):
        look = replace(look, is_struck=True)
    if style.get("vertical-align") == "super":
        look = replace(look, is_raised=True)
    if "text-shadow" in style:
        look = replace(look, has_shadow=style["text-shadow"] != "none")
    for name in ("background", "background-color", "background-image"):
        if style.get(name, "none") not in ("none", "transparent", "inherit", "initial"):
            look = replace(look, paper=_colour(style[name]))
    return look


def _colour(text: str) -> Colour:
    colour = parse_color(text)
    return colour[:3] if isinstance(colour, tuple) and colour[3] == 1 else None


def _rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports") and rule.content:
            # The page as a wide screen shows it.
            media = tinycss2.serialize(rule.prelude).lower()
            if not re.search(r"max-|print|speech|prefers|not ", media):
                yield from _rules(tinycss2.parse_rule_list(rule.content))


def _declarations(source: Any) -> Iterator[tuple[bool, str, str]]:
    for found in tinycss2.parse_blocks_contents(source) if source else ():
        if found.type == "declaration" and found.lower_name in _PROPERTIES:
            yield (
                found.important,
                found.lower_name.removesuffix("-line"),
                tinycss2.serialize(found.value).strip().lower(),
            )
