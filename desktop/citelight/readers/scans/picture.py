"""Photos and scanned images. Each frame of a TIFF is a page."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageOps

from citelight.domain.blocks import Document
from citelight.readers.original import Original
from citelight.readers.printed_document import Page, document_of
from citelight.system import limits

Image.MAX_IMAGE_PIXELS = None  # ours is checked instead, for every frame
_SIDEWAYS = (5, 6, 7, 8)


@contextmanager
def _opened(original: Original) -> Iterator[Image.Image]:
    # Whatever the name says: one of Pillow's other formats would start a program to draw it.
    with Image.open(original.stream, formats=("JPEG", "PNG", "TIFF", "WEBP")) as image:
        yield image


def read(original: Original) -> Document:
    return document_of(original, [Page(needs_scan=True) for _ in page_sizes(original)])


def page_sizes(original: Original) -> list[tuple[float, float]]:
    """Return the size of each page as it is shown, without decoding a pixel."""
    with _opened(original) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        limits.PAGES.check(count)
        sizes = []
        for number in range(1, count + 1):
            _turn_to(image, number)
            limits.PIXELS.check(image.width * image.height)
            sizes.append(_shown_size(image))
        return sizes


def _turn_to(image: Image.Image, page: int) -> None:
    """Go to a page of a TIFF. Other formats open at their main picture."""
    if image.format == "TIFF":
        image.seek(page - 1)


def _shown_size(image: Image.Image) -> tuple[float, float]:
    # A fax's dots are twice as tall as they are wide.
    across, down = map(float, image.info.get("dpi", (1, 1)))
    stretch = across / down if image.format == "TIFF" and down and 1.5 < across / down < 2.5 else 1
    exif = Image.Exif()
    exif.load(image.info.get("exif", b""))  # asking a PNG for it would decode the picture
    width, height = image.width, image.height * stretch
    return (height, width) if exif.get(ExifTags.Base.Orientation) in _SIDEWAYS else (width, height)


def render(original: Original, number: int, pixels: int) -> Image.Image:
    """Draw a page upright, on white, and with at most so many pixels."""
    with _opened(original) as image:
        _turn_to(image, number)
        width, height = _shown_size(image)
        scale = min((pixels / width / height) ** 0.5, 1)
        image.draft("RGB", (round(image.width * scale) + 1, round(image.height * scale) + 1))
        ImageOps.exif_transpose(image, in_place=True)
        small = _eight_bits(image).resize((max(round(width * scale), 1), max(round(height * scale), 1)), reducing_gap=2)
    paper = Image.new("RGB", small.size, "white")
    paper.paste(small, mask=small if small.mode == "RGBA" else None)
    return paper


def _eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    opaque = "L" if image.mode in ("1", "L") else "RGB"
    mode = "RGBA" if image.has_transparency_data else opaque
    return image if image.mode == mode else image.convert(mode)
