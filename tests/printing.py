"""Make pictures of pages, as scanners and phones do."""

import io
import re
from collections import Counter

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

from making import write_pdf


def scanned(paragraphs, dpi=200, **options):
    """Return each page as a picture."""
    with pypdfium2.PdfDocument(write_pdf(io.BytesIO(), paragraphs, **options).getvalue()) as pdf:
        return [page.render(dpi / 72).to_pil().convert("RGB") for page in pdf]


def strip(sentences):
    """Return the top of a page, which is quicker to read than all of it."""
    page = scanned(sentences)[0]
    return page.crop((0, 150, page.width, 330 + 75 * len(sentences)))


def as_pdf(path, pictures):
    pictures[0].save(path, "PDF", resolution=200, save_all=True, append_images=pictures[1:])
    return path


def worn(page, seed=0):
    """Make a page a little askew, blurred and grainy."""
    page = page.convert("L").rotate(1.2, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.7))
    grain = np.random.default_rng(seed).normal(0, 9, page.size[::-1])
    return Image.fromarray((np.asarray(page) * 0.9 + 12 + grain).clip(0, 255).astype(np.uint8))


def photographed(page):
    """Show a page on a desk, at an angle, and in uneven light."""
    width, height = page.size
    corners = np.array([-0.12, -0.04, -0.03, 1.1, 1.06, 1.04, 1.1, -0.1]) * np.tile([width, height], 4)
    photo = page.transform(page.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=(96, 70, 48))
    light = np.linspace(0.95, 0.55, width)[None, :, None] * [1, 0.96, 0.88]
    return Image.fromarray((np.asarray(photo.filter(ImageFilter.GaussianBlur(0.8))) * light).astype(np.uint8))


def holiday_photo(seed, size=(1200, 900)):
    shades = np.random.default_rng(seed).integers(0, 255, (9, 12, 3), np.uint8)
    return Image.fromarray(shades).resize(size, Image.Resampling.BICUBIC)


def recall(truth, found):
    """Return the share of words that were found with their case and accents. A Chinese character counts as a word."""
    wanted, read = (Counter(re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", text)) for text in (truth, found))
    return (wanted & read).total() / wanted.total()
