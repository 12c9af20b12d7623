"""Word recall of text recognition, on pages that are drawn from known text. It needs the Noto fonts.

python tests/benchmarks/scans.py ENGLISH.txt GERMAN.txt SPANISH.txt CHINESE.txt
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from PIL import Image, ImageDraw, ImageFont

from citelight.domain.blocks import PageId
from citelight.readers import formats, page_process
from citelight.readers.original import Address
from printing import holiday_photo, photographed, recall, worn

A4 = (1654, 2339)
"""At 200 dots an inch."""
LOOKS = {
    "clean": lambda page: page,
    "worn, sideways": lambda page: worn(page).rotate(90, expand=True),
    "photo": photographed,
}


def drawn(words, font):
    """A page with as many of the words as fit in 11-point type, which are taken off the list."""
    page, lines = Image.new("RGB", A4, "white"), []
    for top in range(180, A4[1] - 200, 46):
        line = ""
        while words and font.getlength(line + words[0].rstrip()) < A4[0] - 360:
            line += words.pop(0)
        ImageDraw.Draw(page).text((180, top), line, "black", font)
        lines.append(line)
    return page, "\n".join(lines)


def read(picture, path):
    picture.save(path, quality=80)
    started = time.perf_counter()
    scan = page_process.scan(Address(path), 1)
    seconds = time.perf_counter() - started
    return formats.read(path, scans={PageId((), 1): scan}).text if scan.lines else "", seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, default=2, help="for each text and look; serif and sans by turns")
    options = parser.parse_args()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "page.jpg"
        for source in options.texts:
            text = " ".join(source.read_text("utf-8").split())
            words = re.findall(r"[\u3000-\u9fff\uff00-\uffef] ?|[^ \u3000-\u9fff\uff00-\uffef]{1,40} ?", text)
            name = "Noto{}CJK-Regular.ttc" if len(words) > len(text) / 3 else "Noto{}-Regular.ttf"
            fonts = [ImageFont.truetype(name.format(kind), 30, index=2 * ("CJK" in name)) for kind in ("Serif", "Sans")]
            sheets = [drawn(words, fonts[number % 2]) for number in range(options.pages)]
            for look, change in LOOKS.items():
                found, seconds = zip(*(read(change(page), path) for page, _ in sheets), strict=True)
                times += seconds
                share = recall(" ".join(truth for _, truth in sheets), " ".join(found))
                print(f"{source.name:<30}{look:<16}{share:.1%}", flush=True)
        glances = [read(holiday_photo(seed, (4000, 3000)), path)[1] for seed in range(5)]
    page, glance = sum(times) / len(times), sum(glances) / len(glances)
    print(f"A full page takes {page:.1f} s, and a 12-megapixel picture without text {glance / page:.1%} of that")


if __name__ == "__main__":
    main()
