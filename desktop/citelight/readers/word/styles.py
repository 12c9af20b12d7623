"""Look up the formatting of a Word document, whether it is stated on the spot or comes from a style."""

import functools
from collections.abc import Iterator, Mapping

from docx.oxml.ns import qn

from citelight.readers.archive import Element, name_of

Properties = Mapping[str, Element]
"""These are the elements that format a run or a paragraph, by their names without a namespace."""

OFF = (None, "0", "false", "off")
_VALUE = qn("w:val")


@functools.cache
def _qualified(path: str) -> str:
    return "/".join(map(qn, path.split("/")))


def value(element: Element, path: str) -> str | None:
    """Return the `w:val` at a path, which is empty if the element there has none, and None if there is no element."""
    found = None if element is None else element.find(_qualified(path))
    return None if found is None else str(found.get(_VALUE, ""))


def own_properties(element: Element, tag: str) -> dict[str, Element]:
    holder = element.find(_qualified(tag))
    return {} if holder is None else {name_of(child): child for child in holder}


def setting(properties: Properties, name: str) -> str | None:
    """Return a property's `w:val`, which is empty if it has none, and None if the property is absent."""
    return str(properties[name].get(_VALUE, "")) if name in properties else None


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in root}
        self.value = functools.cache(self._value)
        self.properties = functools.cache(self._properties)
        self.has_shading = functools.cache(self._has_shading)

    def _lineage(self, name: str | None) -> Iterator[Element]:
        """Yield a style, and then each style that it is based on."""
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "w:basedOn")

    def _value(self, name: str | None, path: str) -> str | None:
        """Return the `w:val` at a path in a style, or in the nearest style that it is based on."""
        values = (value(style, path) for style in self._lineage(name))
        return next((found for found in values if found is not None), None)

    def _properties(self, name: str | None, tag: str) -> dict[str, Element]:
        """Return a style's run or paragraph properties, with those that it inherits."""
        lineage = reversed(list(self._lineage(name)))
        return {key: found for style in lineage for key, found in own_properties(style, tag).items()}

    def _has_shading(self, name: str | None) -> bool:
        """Say whether a table style shades any of its cells."""
        return any(style.find(f".//{qn('w:shd')}") is not None for style in self._lineage(name))
