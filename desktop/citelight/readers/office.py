"""Read what Word, PowerPoint and Excel files share: their package, and their charts, diagrams and pictures."""

import functools
import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from lxml import etree

from citelight.domain.blocks import Block, Box
from citelight.readers import archive, drawingml
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.embedded import Embedded, Figure, size_in_points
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
# A whole document that is inserted in another has the type of a main part, which python-docx would parse as XML.
_INSERTED_DOCUMENT = re.compile(rb"<(?![^<>]*[.\"']xml[\"'])[^<>]*document\.main\+xml[^<>]*>", re.IGNORECASE)
POINT = 12_700
"""A point is this many of the units in which Office measures its drawings."""
_CROP_UNIT = 100_000
_REFERENCE = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def package(original: Original, *, is_streamed: bool = False) -> BinaryIO:
    """Return the file in the one dialect that the libraries know, rewriting Strict files, templates and shows."""
    packed = archive.opened(original, is_streamed=is_streamed)
    types = given = packed.read(_TYPES)
    for pattern, name in _ORDINARY.items():
        types = re.sub(pattern, b"application/vnd.openxmlformats-officedocument.%b.main+xml" % name, types)
    types = _INSERTED_DOCUMENT.sub(lambda entry: entry[0].replace(b".main+xml", b""), types)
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
    """Return the relationship lists that name a missing part, without it, or one in another letter case, put right.

    Office allows both, and the libraries do not.
    """
    names, mended = set(packed.namelist()), {}
    spellings = {name.lower(): name for name in names}
    for name in (name for name in names if name.endswith(".rels")):
        root, folder = parsed(packed.read(name)), posixpath.dirname(posixpath.dirname(name))
        for link in [link for link in root if link.get("TargetMode") != "External"]:
            path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            if path in names:
                continue
            if path.lower() in spellings:
                link.set("Target", f"/{spellings[path.lower()]}")
            else:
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


def path_of(part: Any, element: Element, attribute: str = "id") -> str:
    """Return the path in the package that an element of a part refers to, which is empty if there is none."""
    found = target(part, element, attribute)
    return "" if found is None else str(found.partname).lstrip("/")


def collect(
    drawing: Element, path: Callable[[Element, str], str], embedded: Embedded, place: str, heading: str
) -> None:
    """Add the embedded files or else the pictures of a drawing. `path` resolves an element's reference."""
    if any(about.get("hidden") in drawingml.ON for about in drawing.findall("*/{*}docPr")):
        return
    files = [path(found, "id") for found in drawing.iter("{*}OLEObject", "{*}oleObj", "{*}objectEmbed")]
    if any(files):  # its picture is only a preview
        embedded.add_file(next(filter(None, files)), place, heading)
        return
    for picture in drawing.iter("{*}blip"):
        embedded.add_picture(Figure(path(picture, "embed"), _size(picture), _crop(picture)), place, heading)
    for picture in drawing.iter("{*}imagedata"):
        style = dict(re.findall(r"([\w-]+) *:([^;]*)", picture.getparent().get("style", "")))
        size = size_in_points(style.get("width", ""), style.get("height", ""))
        embedded.add_picture(Figure(path(picture, "id"), size), place, heading)


def _size(picture: Element) -> tuple[float, float] | None:
    """Return the size in points at which a picture is shown, unless its shape leaves that to a layout or a group."""
    shape = next(picture.iterancestors("{*}pic", "{*}sp", "{*}wsp"), None)
    extent = None if shape is None else shape.find("{*}spPr/{*}xfrm/{*}ext")
    frame = next(picture.iterancestors("{*}inline", "{*}anchor"), None)
    extent = extent if frame is None else frame.find("{*}extent")
    if extent is None or not int(extent.get("cx", 0)):
        return None
    return int(extent.get("cx", 0)) / POINT, int(extent.get("cy", 0)) / POINT


def _crop(picture: Element) -> Box:
    stated = picture.getparent().find("{*}srcRect")
    texts = ("0" if stated is None else stated.get(side, "0") for side in "ltrb")
    left, top, right, bottom = (float(t[:-1]) / 100 if t.endswith("%") else float(t) / _CROP_UNIT for t in texts)
    return Box(left, top, 1 - right, 1 - bottom)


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
