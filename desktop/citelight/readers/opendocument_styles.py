"""Work out from an OpenDocument file's styles whether text is visible, struck out, raised, bold or italic."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from citelight.domain.blocks import Run, Style
from citelight.readers.archive import Element, name_of
from citelight.readers.visibility import MICROSCOPIC, WHITE, Colour, blanked, blends_in, from_hex

Properties = dict[str, str]
"""These are a style's attributes by their names without a namespace, and "paper" for whatever fills it."""

_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_EMPHASIS: dict[tuple[str, str], Style] = {("font-weight", "bold"): "bold", ("font-style", "italic"): "italic"}
_SLIDE = f"{_DRAWING}page"
_TEXT_HOLDERS = ("span", "a", "p", "h", "list", "list-item", "text-box")
"""On a slide, these let the background show through unless their style fills them."""
_NOT_KNOWN = "unknown"


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        """Collect the styles under these elements. Of two with the same name, the later one holds."""
        roots = list(roots)
        self._styles = {style.get(f"{_STYLE}name"): style for root in roots for style in root.iter(f"{_STYLE}style")}
        self._known: dict[str | None, Properties] = {}
        layouts = [_own(layout) for root in roots for layout in root.iter(f"{_STYLE}page-layout")]
        papers = {layout.get("paper", "none").replace("none", "#ffffff") for layout in layouts} or {"#ffffff"}
        self._page = from_hex(papers.pop()) if len(papers) == 1 else None
        self._roots = roots

    def named(self, name: str | None) -> Properties:
        """Return a style's properties, with those that it inherits."""
        if name not in self._known:
            self._known[name] = {}
            if (style := self._styles.get(name)) is not None:
                self._known[name] = self.named(style.get(f"{_STYLE}parent-style-name")) | _own(style)
        return self._known[name]

    def of(self, element: Element) -> Properties:
        """Return the properties of the style that an element names."""
        return self.named(_attributes(element).get("style-name"))

    def emphasis(self, text: Properties, element: Element | None = None) -> Sequence[Style] | None:
        """Return the styles of text with these properties, or None if it is struck out or cannot be seen.

        The elements around `element` give the background if the properties do not.
        """
        line = {text.get("text-line-through-style"), text.get("text-line-through-type")} - {None}
        size = text.get("font-size", "")
        is_tiny = size.endswith("pt") and float(size.removesuffix("pt")) <= MICROSCOPIC
        if (line and "none" not in line) or is_tiny or self._blends_in(text, element):
            return None
        styles = [style for (key, wanted), style in _EMPHASIS.items() if text.get(key) == wanted]
        if text.get("text-position", "0").startswith(("super", *"123456789")):
            styles.append("raised")
        return styles

    def _blends_in(self, text: Properties, element: Element | None) -> bool:
        is_automatic = text.get("use-window-font-color") == "true"
        has_effect = text.get("text-outline") == "true" or text.get("text-shadow", "none") != "none"
        ink = None if is_automatic or has_effect else from_hex(text.get("color"))
        return ink is not None and blends_in(ink, next(self._papers(text, element)))

    def _papers(self, text: Properties, element: Element | None) -> Iterator[Colour]:
        """Yield the colours that lie behind text, nearest first."""
        holders = [] if element is None else list(element.iterancestors())
        is_on_slide = any(holder.tag == _SLIDE for holder in holders)
        if _is_filled(text):
            yield from_hex(text["paper"])
        for holder in holders:
            is_clear = self._is_clear(holder) if is_on_slide else not holder.tag.startswith(_DRAWING)
            if holder.tag == _SLIDE:
                yield self._slide_colour(holder)
            elif _is_filled(self.of(holder)):
                yield from_hex(self.of(holder)["paper"])
            elif not is_clear:
                yield None
        yield None if self._has_backdrop else self._page

    def _is_clear(self, element: Element) -> bool:
        """Say whether an element on a slide paints nothing but text."""
        properties = self.of(element)
        if name_of(element) == "frame":
            return element.find(f"{_DRAWING}text-box") is not None and not _is_filled(properties)
        if name_of(element) in ("custom-shape", "rect"):
            return properties.get("paper") == "none"
        return name_of(element) in _TEXT_HOLDERS

    def _slide_colour(self, slide: Element) -> Colour:
        """Return the colour of a slide, which is known only if nothing but text lies on it and on its master."""
        masters = (master for root in self._roots for master in root.iter(f"{_STYLE}master-page"))
        layers = [slide, *(m for m in masters if m.get(f"{_STYLE}name") == slide.get(f"{_DRAWING}master-page-name"))]
        if not all(self._is_clear(shape) for layer in layers for shape in layer.iterchildren(f"{_DRAWING}*")):
            return None
        return next((from_hex(self.of(layer)["paper"]) for layer in layers if _is_filled(self.of(layer))), WHITE)

    @functools.cached_property
    def _has_backdrop(self) -> bool:
        """Say whether any shape or picture is set to lie behind the text."""
        shapes = (shape for root in self._roots for shape in root.iter(f"{_DRAWING}*"))
        return any(self.of(shape).get("wrap") == "run-through" for shape in shapes)


def run_of(text: str | None, emphasis: Sequence[Style] | None) -> Run:
    """Return the run for text that has the given result of `Styles.emphasis`."""
    return (blanked(text or ""), ()) if emphasis is None else (text or "", emphasis)


def _is_filled(properties: Properties) -> bool:
    return properties.get("paper", "none") != "none"


def _attributes(element: Element) -> Properties:
    return {name.rpartition("}")[2]: text for name, text in element.items()}


def _own(style: Element) -> Properties:
    """Return the text properties that a style states itself, and the colour that it is filled with."""
    own: Properties = {}
    for child in sorted(style, key=lambda child: name_of(child) == "text-properties"):
        attributes = _attributes(child) if name_of(child) else {}
        if name_of(child) in ("text-properties", "graphic-properties"):
            own |= attributes
        if name_of(child) == "text-properties" and "color" in attributes:
            own.setdefault("use-window-font-color", "false")
        has_picture = any(len(picture.attrib) or len(picture) for picture in child.findall("{*}background-image"))
        is_conditional = name_of(child) == "map"
        if has_picture or is_conditional or attributes.get("fill") in ("gradient", "bitmap", "hatch"):
            own["paper"] = _NOT_KNOWN
        elif attributes.get("fill") == "none":
            own.setdefault("paper", "none")
        elif attributes.get("opacity", "100%") != "100%" or attributes.get("background-transparency", "0%") != "0%":
            own["paper"] = _NOT_KNOWN
        elif attributes.get("fill") == "solid":
            own["paper"] = attributes.get("fill-color", _NOT_KNOWN)
        elif attributes.get("background-color", "transparent") != "transparent":
            own["paper"] = attributes["background-color"]
    return own
