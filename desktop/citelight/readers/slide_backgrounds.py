"""Work out the colour that lies behind the text of a shape on a PowerPoint slide."""

from collections.abc import Iterator
from typing import Any

from citelight.readers import drawingml, office
from citelight.readers.archive import Element, name_of
from citelight.readers.visibility import WHITE, Colour

_PLAIN_BACKGROUND = "1001"
"""This is the number of a theme's first background, which is one solid colour."""


class Background:
    def __init__(self, slide: Any) -> None:
        self._layers = [slide, slide.slide_layout, slide.slide_layout.slide_master]
        colours = office.theme_of(self._layers[-1].part)
        paths = ("{*}clrMapOvr/{*}overrideClrMapping", "{*}clrMap")
        maps = (found for layer in self._layers for path in paths for found in layer.element.findall(path))
        self.theme = colours | {alias: colours.get(name) for alias, name in next(maps, {}).items()}

    def behind(self, shape: Any, outermost: Any) -> Colour:
        """Return the colour behind a shape's text. `outermost` is the group that it is in, or the shape itself."""
        if _is_filled(shape):
            fill = _own_fill(shape)
            return None if fill is None else drawingml.colour_of(fill, self.theme)
        others = (other for layer in self._layers for other in layer.shapes if self._is_drawn(other, layer))
        if any(_overlap(other, outermost) and _is_filled(other) for other in others):
            return None
        for layer in self._layers:
            if (stated := layer.element.find("{*}cSld/{*}bg/*")) is not None:
                if (fill := drawingml.fill_of(stated)) is not None:
                    return drawingml.colour_of(fill, self.theme)
                return drawingml.colour_in(stated, self.theme) if stated.get("idx") == _PLAIN_BACKGROUND else None
        return WHITE

    def _is_drawn(self, shape: Any, layer: Any) -> bool:
        return layer is self._layers[0] or not shape.is_placeholder


def with_templates(shape: Any) -> Iterator[Element]:
    """Yield a shape's element, and those of the placeholders on the layout and the master that it inherits from."""
    while shape is not None:
        yield shape.element
        shape = getattr(shape, "_base_placeholder", None)


def _own_fill(shape: Any) -> Element | None:
    fills = (drawingml.fill_of(element.find("{*}spPr")) for element in with_templates(shape))
    return next((fill for fill in fills if fill is not None), None)


def _is_filled(shape: Any) -> bool:
    """Say whether a shape paints anything but text. Pictures, tables, charts and lines all may."""
    if name_of(shape.element) == "grpSp":
        return any(map(_is_filled, shape.shapes))
    if name_of(shape.element) != "sp":
        return True
    if (fill := _own_fill(shape)) is not None:
        return name_of(fill) != "noFill"
    references = (found for element in with_templates(shape) for found in element.findall("{*}style/{*}fillRef"))
    return any(reference.get("idx") != "0" for reference in references)


def _overlap(first: Any, second: Any) -> bool:
    """Say whether two shapes may overlap. They may wherever either is turned, or its place is not stated."""
    for shape in (first, second):
        if None in (shape.left, shape.top, shape.width, shape.height) or getattr(shape, "rotation", None):
            return True
    across = first.left <= second.left + second.width and second.left <= first.left + first.width
    return bool(across and first.top <= second.top + second.height and second.top <= first.top + first.height)
