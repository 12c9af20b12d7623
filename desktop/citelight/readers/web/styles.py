"""Apply as much of CSS as tells whether text can be seen. Style sheets that a page links to are never fetched."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import cssselect
import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

_HIDING = {"display", "visibility", "opacity", "font-size", "color", "background", "background-color"}
_HIDING |= {"background-image", "left", "top", "text-indent", "height", "max-height", "overflow"}
_HIDING |= {"font", "position", "animation", "animation-name", "transition"}
_NOUGHT = re.compile(r"0+(\.0*)?([a-z]+|%)?")
_FAR_AWAY = re.compile(r"-\d{4,}.*|-999.*")
_INLINE = (1, 0, 0, 0)

Colour = tuple[float, ...] | None
"""A colour is None where it is not known."""


@dataclass(frozen=True)
class Look:
    """A look holds the properties that an element passes on to those inside it."""

    is_visible: bool = True
    has_size: bool = True
    ink: Colour = None
    paper: Colour = None

    @property
    def shows_text(self) -> bool:
        return self.is_visible and self.has_size and not (self.ink and (self.ink == self.paper or not self.ink[3]))


class Styles:
    def __init__(self, page: LexborHTMLParser, sheets: Iterable[str]) -> None:
        self._declared: defaultdict[int, list[tuple[tuple[object, ...], str, str]]] = defaultdict(list)
        own = (style.text() for style in page.css("style") if style.attributes.get("media") in (None, "all", "screen"))
        for sheet in (*sheets, *own):
            for rule in _rules(tinycss2.parse_stylesheet(sheet)):
                self._apply(page, tinycss2.serialize(rule.prelude), list(_declarations(rule.content)))
        # With no style sheet to say otherwise, a page is white.
        self.top = Look(paper=None if page.css_first("link[rel~=stylesheet]") else (1, 1, 1, 1))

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
        style |= {name: text for _, name, text in ranked}
        if node.tag in ("html", "body"):  # which a script reveals once the page has loaded
            style = {name: text for name, text in style.items() if name.startswith(("color", "background"))}
        if not style:
            return outer
        return None if _is_gone(style) else _inherited(style, outer)


_OLD = {"color": "color", "text": "color", "bgcolor": "background-color", "background": "background-image"}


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
        look = replace(look, ink=_colour(style["color"]))
    for name in ("background", "background-color", "background-image"):
        if style.get(name, "none") not in ("none", "transparent", "inherit", "initial"):
            look = replace(look, paper=_colour(style[name]))
    return look


def _colour(text: str) -> Colour:
    colour = parse_color(text)
    return tuple(colour) if isinstance(colour, tuple) else None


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
        if found.type == "declaration" and found.lower_name in _HIDING:
            yield found.important, found.lower_name, tinycss2.serialize(found.value).strip().lower()
