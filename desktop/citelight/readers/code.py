"""Read source code, line for line. The line that opens a class or a function is its heading."""

import itertools
import re
from collections.abc import Iterator

from citelight.domain.blocks import Block, Document, Kind, Mark, assemble
from citelight.readers.original import Original

_DEFINES = re.compile(
    r" {0,4}(?:(?:export|default|public|private|protected|internal|static|final|abstract|async|pub|local) )*"
    r"(?:def|class|function|fn|func|fun|struct|interface|trait|impl|enum|module|sub) [\w(]"
    r"| {0,4}(?:public|private|protected) [\w<>\[\], ]+\(|[A-Za-z][\w:<>*& ]+ \*?[\w:]+\([^;]*\) ?\{?$|\[[\w. -]+\]$"
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufdd0\ufdd1\ufeff]")
_MOST_LINES = 200


def read(original: Original) -> Document:
    return assemble(blocks_of(original.text()))


def blocks_of(source: str) -> Iterator[Block]:
    lines = [_CONTROL.sub(" ", line.expandtabs(4)).rstrip() for line in source.splitlines()]
    for kind, group in itertools.groupby(lines, _kind):
        run = list(group) if kind else []
        if kind is Kind.HEADING:
            for line in run:
                level = 4 if line.startswith(" ") else 3
                yield Block(kind, line, level=level, marks=(Mark(0, len(line), "code"),))
        else:
            yield from (Block(Kind.CODE, "\n".join(run[i : i + _MOST_LINES])) for i in range(0, len(run), _MOST_LINES))


def _kind(line: str) -> Kind | None:
    if len(line) <= 150 and _DEFINES.match(line):
        return Kind.HEADING
    return Kind.CODE if line else None
