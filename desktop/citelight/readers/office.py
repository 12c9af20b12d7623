"""Read what Word, PowerPoint and Excel files share: their package, and their charts and diagrams."""

import functools
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from citelight.domain.blocks import Block
from citelight.readers import archive, drawingml
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.original import Original
from citelight.readers.tables import Cell, table_blocks
from citelight.readers.visibility import Colour

_TYPES, _RELATIONS = "[Content_Types].xml", "_rels/.rels"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# Templates, shows and files with macros differ from ordinary ones in this name alone.
_ORDINARY = {
    rb"application/vnd\.[\w.-]*word[\w.-]*\.(macroEnabled|template)\.main\+xml": b"wordprocessingml.document",
    rb"application/vnd\.[\w.-]*(slideshow|presentationml\.template)\.main\+xml": b"presentationml.presentation",
}
_REFERENCE = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def package(original: Original, *, is_streamed: bool = False) -> BinaryIO:
    """Return the file in the one dialect that the libraries know, rewriting Strict files, templates and shows."""
    packed = archive.opened(original, is_streamed=is_streamed)
    types = given = packed.read(_TYPES)
    for pattern, name in _ORDINARY.items():
        types = re.sub(pattern, b"application/vnd.openxmlformats-officedocument.%b.main+xml" % name, types)
    mended = _without_dead_links(packed)
    if types == given and not mended and not _STRICT.search(packed.read(_RELATIONS)):
        return original.stream
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as rewritten:
        for member in packed.namelist():
            data = types if member == _TYPES else mended.get(member) or packed.read(member)
            if member.endswith((".xml", ".rels")):
                data = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
            rewritten.writestr(member, data)
    return copy


def _without_dead_links(packed: zipfile.ZipFile) -> dict[str, bytes]:
    """Return the relationship lists that name a missing part, without it. Word allows that, and python-docx not."""
    names, mended = set(packed.namelist()), {}
    for name in (name for name in names if name.endswith(".rels")):
        root, folder = parsed(packed.read(name)), posixpath.dirname(posixpath.dirname(name))
        for link in [link for link in root if link.get("TargetMode") != "External"]:
            if posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:] not in names:
                root.remove(link)
                mended[name] = etree.tostring(root)
    return mended


def graphic_blocks(element: Element, part: Any) -> Iterator[Block]:
    """Yield the words of the diagrams in an element, and the figures of its charts."""
    for graphic in element.iter("{*}chart", "{*}relIds"):
        if found := target(part, graphic) or target(part, graphic, "dm"):
            root = parsed(found.blob)
            yield from drawingml.paragraphs_in(root)
            for plot in (plot for area in root.iter("{*}plotArea") for plot in area):
                yield from _figures(plot.findall("{*}ser"))


def related(part: Any, *kinds: str) -> list[Any]:
    """Return the parts inside the package that a part refers to as one of these kinds, such as "header"."""
    relations = (relation for relation in part.rels.values() if not relation.is_external)
    return [relation.target_part for relation in relations if relation.reltype.rpartition("/")[2] in kinds]


def reference(element: Element, attribute: str = "id") -> str | None:
    """Return the name of the relationship by which an element refers to another part."""
    name: str | None = element.get(f"{_REFERENCE}{attribute}")
    return name


def target(part: Any, element: Element, attribute: str = "id") -> Any:
    """Return the part inside the package that an element of a part refers to, or None if there is none."""
    relation = part.rels.get(reference(element, attribute))
    return None if relation is None or relation.is_external else relation.target_part


def theme_of(part: Any) -> dict[str, Colour]:
    """Return the colours of the theme of a document or a slide master."""
    return next((dict(_theme(theme.blob)) for theme in related(part, "theme")), {})


@functools.lru_cache(maxsize=4)
def _theme(markup: bytes) -> drawingml.Theme:
    return drawingml.theme_of(parsed(markup))


def _figures(series: list[Element]) -> Iterator[Block]:
    from citelight.readers.sheets.display import displayed

    def points(one: Element, *names: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for holder in (child for child in one if name_of(child) in names):
            code = holder.findtext(".//{*}formatCode")
            for point in holder.iter("{*}pt"):
                text = point.findtext("{*}v") or ""
                is_number = code and re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d\d?)?", text)
                found.setdefault(point.get("idx"), displayed(float(text), code)[0] if is_number else text)
        return found

    values = [points(one, "val", "yVal") for one in series]
    labels = points(series[0], "cat", "xVal") if series else {}
    indexes = dict.fromkeys(index for found in values for index in found)
    header = ["", *(" ".join(one.xpath("*[local-name()='tx']//*[local-name()='v']/text()")) for one in series)]
    rows = [header, *([labels.get(index, ""), *(found.get(index, "") for found in values)] for index in indexes)]
    yield from table_blocks([[Cell(text) for text in row] for row in rows], has_header=True)
