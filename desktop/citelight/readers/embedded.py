"""Read the pictures and the other files that are packed inside an Office or OpenDocument file.

Each is a member, numbered by its place in the ZIP archive. Their text follows the document's own, which therefore
stays where it is while pictures are recognised in the background.
"""

import functools
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from citelight.domain.blocks import Block, Box, Document, Kind, PageId, Part
from citelight.readers import formats
from citelight.readers.archive import parsed
from citelight.readers.file_types import READERS, is_picture
from citelight.readers.members import Member, joined, read_member
from citelight.readers.original import Original
from citelight.readers.scans.scan import ScanLine
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

WHOLE = Box(0, 0, 1, 1)

_TYPES = "[Content_Types].xml"
_SUFFIXES = {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/rtf": ".rtf",
    "application/rtf": ".rtf",
    "message/rfc822": ".mht",
    "multipart/related": ".mht",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml": ".docx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
_CONVERTED = (".gif", ".bmp")
_ICON_SIDE, _ICON_AREA = 100, 5000
"""A picture is an icon or a logo if it is shown with no side, or no area, above this many points."""
_LEAST_LENGTH, _LEAST_HEIGHT = 100, 12
"""A picture of fewer pixels is a gradient, a rule or a bullet, however far it is stretched."""
_POINTS = {"pt": 1, "pc": 12, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_VECTOR = tr("Text in this kind of drawing is not read. Save the document as a PDF to have it read.")
_OBJECT = tr("It was made in another program, and is not read. Save the document as a PDF to have what it shows read.")


class Figure(NamedTuple):
    """A figure is one use of a picture in a document."""

    path: str
    size: tuple[float, float] | None = None
    """This is its width and height on the page in points, if they are stated."""
    crop: Box = WHOLE


@dataclass
class _Item:
    number: int
    noun: str
    place: str
    heading: str
    crops: list[Box] = field(default_factory=list)


def members(original: Original) -> list[Member]:
    """List every file in the package. Each has the extension that its stated type calls for."""
    packed = zipfile.ZipFile(original.stream)
    entries = parsed(packed.read(_TYPES)).iter("{*}Default", "{*}Override") if _TYPES in packed.namelist() else ()
    types = {entry.get("PartName") or f".{entry.get('Extension')}": entry.get("ContentType") for entry in entries}
    found = []
    for entry in packed.infolist():
        stem, suffix = posixpath.splitext(posixpath.basename(entry.filename))
        suffix = _SUFFIXES.get(types.get(f"/{entry.filename}") or types.get(suffix, ""), suffix)
        if suffix.lower() in _CONVERTED:
            found.append(Member(f"{stem}.png", functools.partial(_as_png, packed, entry), entry.file_size))
        else:
            found.append(Member(stem + suffix, functools.partial(packed.read, entry), entry.file_size))
    return found


def size_in_points(width: str, height: str) -> tuple[float, float] | None:
    """Convert two lengths such as "4.5cm", or return None if either is not one."""
    lengths = [re.fullmatch(r"(\d*\.?\d+)(pt|pc|px|in|cm|mm)", text.strip()) for text in (width, height)]
    sides = [float(length[1]) * _POINTS[length[2]] for length in lengths if length]
    return (sides[0], sides[1]) if len(sides) == 2 else None


class Embedded:
    """Collects what a document shows of its package, while a reader walks it.

    A `place` such as "slide 3" goes into citations, and a `heading` is the one that the picture stands under.
    """

    def __init__(self, original: Original) -> None:
        self._original, self._members = original, members(original)
        self._entries = zipfile.ZipFile(original.stream).infolist()
        self._numbers = {entry.filename: number for number, entry in enumerate(self._entries)}
        self._items: dict[tuple[int, int], _Item] = {}
        self._inserted: list[Document] = []

    def add_picture(self, figure: Figure, place: str = "", heading: str = "") -> None:
        is_icon = figure.size and (max(figure.size) <= _ICON_SIDE or figure.size[0] * figure.size[1] < _ICON_AREA)
        if not is_icon and (item := self._add(figure.path, "picture", place, heading)):
            item.crops.append(figure.crop)

    def add_file(self, path: str, place: str = "", heading: str = "") -> None:
        self._add(path, "embedded file", place, heading)

    def inserted(self, path: str, level: int) -> tuple[Block, ...]:
        """Return the blocks of a file whose content stands in the running text, its headings `level` levels down."""
        number = self._numbers[path]
        content = read_member(self._original, number, self._members[number], "", level)
        self._inserted.append(replace(content, text="", blocks=()))
        return content.blocks

    def after(self, document: Document) -> Document:
        """Return a document followed by the text of its pictures and embedded files, with what could not be read."""
        if not (self._items or self._inserted):  # which spares a long sheet from being assembled twice
            return document
        inserted = ((tr("A part inserted from another file"), content) for content in self._inserted)
        return joined(document, (*inserted, *self._contents()))

    def _add(self, path: str, noun: str, place: str, heading: str) -> _Item | None:
        """Note a member once, however often it is used or packed."""
        if (number := self._numbers.get(path)) is None:
            return None
        entry = self._entries[number]
        return self._items.setdefault((entry.CRC, entry.file_size), _Item(number, noun, place, heading))

    def _contents(self) -> Iterator[tuple[str, Document]]:
        counts: dict[tuple[str, str], int] = {}
        for item in self._items.values():
            count = counts[item.place, item.noun] = counts.get((item.place, item.noun), 0) + 1
            place = ", ".join(filter(None, (item.place, f"{item.noun} {count}")))
            if content := self._picture(item, place) if item.crops else self._file(item, place):
                name = place[0].upper() + place[1:]
                title = ": ".join(filter(None, (name, item.heading)))
                part = Part("text", place, (*self._original.member, item.number))
                blocks = (Block(Kind.HEADING, title, level=1, part=part), *content.blocks) if content.blocks else ()
                yield name, replace(content, blocks=blocks)

    def _file(self, item: _Item, place: str) -> Document:
        member = self._members[item.number]
        if posixpath.splitext(member.name)[1].lower() not in READERS:
            return Document("", (), gaps=(_OBJECT,))
        return read_member(self._original, item.number, member, place, 1)

    def _picture(self, item: _Item, place: str) -> Document | None:
        """Read the part of a picture that is not cropped away, or return None if it holds no text."""
        member, original = self._members[item.number], self._original
        if not is_picture(member.name):
            return Document("", (), gaps=(_VECTOR,))
        page = PageId((*original.member, item.number), 1)
        if scan := original.scans.get(page):
            lines = tuple(line for line in scan.lines if _is_shown(line, item.crops))
            if not (lines or scan.trouble):
                return None
            original = replace(original, scans={**original.scans, page: replace(scan, lines=lines)})
        elif _has_few_pixels(member):
            return None
        return read_member(original, item.number, member, place, 1)


def _is_shown(line: ScanLine, crops: list[Box]) -> bool:
    centres = [((word.box.left + word.box.right) / 2, (word.box.top + word.box.bottom) / 2) for word in line.words]
    return any(crop.left <= x <= crop.right and crop.top <= y <= crop.bottom for crop in crops for x, y in centres)


def _has_few_pixels(member: Member) -> bool:
    from citelight.readers.scans.picture import page_sizes

    try:
        with formats.explained():
            data = member.load()
            size = page_sizes(Original(member.name, io.BytesIO(data), len(data)))[0]
    except UnreadableError:  # which reading it will report
        return False
    return max(size) < _LEAST_LENGTH or min(size) < _LEAST_HEIGHT


def _as_png(packed: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    from PIL import Image

    with Image.open(io.BytesIO(packed.read(entry)), formats=("GIF", "BMP")) as image:
        limits.PIXELS.check(image.width * image.height)
        image.save(data := io.BytesIO(), "PNG", compress_level=1)
    return data.getvalue()
