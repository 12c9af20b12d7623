"""Work out the colour that lies behind the text of a shape on a PowerPoint slide."""

import functools
import math
from collections.abc import Iterator
from typing import Any

from citelight.domain.blocks import Box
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
        own = _bounds(outermost)
        return None if any(_overlap(own, other) for other in self._painted) else self._colour

    @functools.cached_property
    def _painted(self) -> list[Box]:
        """Return the bounds of all that is painted on the slide, its layout and its master."""
        slide, *templates = self._layers
        shapes = [*slide.shapes, *(shape for layer in templates for shape in layer.shapes if not shape.is_placeholder)]
        return [_bounds(shape) for shape in shapes if _is_filled(shape)]

    @functools.cached_property
    def _colour(self) -> Colour:
        for layer in self._layers:
            if (stated := layer.element.find("{*}cSld/{*}bg/*")) is not None:
                if (fill := drawingml.fill_of(stated)) is not None:
                    return drawingml.colour_of(fill, self.theme)
                return drawingml.colour_in(stated, self.theme) if stated.get("idx") == _PLAIN_BACKGROUND else None
        return WHITE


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


def _bounds(shape: Any) -> Box:
    """Return a shape's edges in the slide's units. One that is turned, or has no stated place, may lie anywhere."""
    left, top, width, height = shape.left, shape.top, shape.width, shape.height
    if None in (left, top, width, height) or getattr(shape, "rotation", None):
        return Box(-math.inf, -math.inf, math.inf, math.inf)
    return Box(left, top, left + width, top + height)


def _overlap(a: Box, b: Box) -> bool:
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom
