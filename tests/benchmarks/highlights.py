"""For random sentences of some PDFs, are the words under the highlight the cited words?

python tests/benchmarks/highlights.py FOLDER_OF_PDFS
"""

import argparse
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from citelight.readers import formats, page_process
from citelight.readers.geometry import characters_of
from citelight.readers.original import Address
from citelight.system.errors import UnreadableError
from citelight.text.sentences import sentence_spans
from citelight.text.terms import squeezed
from making import text_under


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=300)
    options = parser.parse_args()
    sentences = []
    for path in sorted(options.folder.rglob("*.pdf")):
        try:
            blocks = formats.read(path).blocks
        except UnreadableError:
            continue
        sentences += [
            (path, b, span)
            for b in blocks
            if b.anchors
            for span in sentence_spans(b.text, "en")
            if span[1] - span[0] > 30
        ]
    right = 0
    for path, block, (start, end) in random.Random(0).sample(sentences, options.sentences):
        characters = characters_of([block], block.start + start, block.start + end)
        under = text_under(path, block.page, page_process.boxes_of(Address(path), block.page, [characters])[0])
        if sorted(squeezed(under)) == sorted(squeezed(block.text[start:end])):
            right += 1
        else:
            print(f"{path.name}, page {block.page}\n  cited: {block.text[start:end]}\n  under: {under}")
    print(f"{right} of {options.sentences} highlights are exact")


if __name__ == "__main__":
    main()
