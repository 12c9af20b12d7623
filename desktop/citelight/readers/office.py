"""Read what Word, PowerPoint and Excel files share: their package, and their charts and diagrams."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from citelight.domain.blocks import Block, Kind, one_line
from citelight.readers import archive
from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.original import Original
from citelight.readers.tables import Cell, table_blocks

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
        relation = part.rels.get(graphic.get(f"{_REFERENCE}id") or graphic.get(f"{_REFERENCE}dm"))
        if relation is not None and not relation.is_external:
            root = parsed(relation.target_part.blob)
            yield from drawn_text(root)
            for plot in (plot for area in root.iter("{*}plotArea") for plot in area):
                yield from _figures(plot.findall("{*}ser"))


def drawn_text(root: Element) -> Iterator[Block]:
    for paragraph in root.iter("{*}p"):
        yield Block(Kind.PARAGRAPH, one_line("".join(e.text or " " for e in paragraph.iter("{*}t", "{*}br"))))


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
