"""Define the open file that a reader is given, and turn its bytes into text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from citelight.domain.blocks import PageId
from citelight.readers.scans.scan import Scan
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_TERMINAL_CODES = r"(?:\x1b\(B)?\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
"""A log holds these for its colours, links and cursor movements. Many would make it look like a binary file."""
_UNSEEN = re.compile(rf"{_TERMINAL_CODES}|\x00")  # and an export's padding
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
"""Only a line with such bytes can be garbled UTF-8, and mending no other keeps a long sheet quick."""
_SIGNS = re.compile(rb"(?<![\x80-\xffA-Za-z])\xa3(?= ?\d)|(?<=[ \d]m)[\xb2\xb3](?![\x80-\xffA-Za-z])")
"""The signs in £5 and 5 m² are no evidence of an alphabet, but would be taken for Thai or Polish letters."""


class Address(NamedTuple):
    """An address holds what is needed to open a file, or an attachment in one."""

    path: Path
    member: tuple[int, ...] = ()
    passwords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Original:
    """An original is a file or an attachment that is open for reading."""

    name: str
    stream: BinaryIO
    size: int
    member: tuple[int, ...] = ()
    passwords: tuple[str, ...] = field(default=(), repr=False)
    scans: Mapping[PageId, Scan] = field(default_factory=dict)
    """These pages of the whole file have been through text recognition."""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def data(self, most: int = -1) -> bytes:
        self.stream.seek(0)
        data = self.stream.read(most)
        self.stream.seek(0)
        return data

    def text(self) -> str:
        limits.TEXT_FILE.check(self.size)
        return decoded(self.data())


def decoded(data: bytes) -> str:
    """Return the text of a file whose encoding is not stated.

    One stray byte makes chardet take UTF-8 for an older encoding, and ftfy undoes the garbling that follows.
    """
    import chardet
    import ftfy

    sample = re.sub(_TERMINAL_CODES.encode(), lambda code: b" " * len(code[0]), _SIGNS.sub(b" ", data))
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(sample, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError(tr("This is not a text file, although its name says so. Save it again as text or PDF."))
    text = data.decode(encoding, "replace")
    if not encoding.lower().startswith("utf") and _UTF8_CHARACTER.search(data):
        lines = zip(text.split("\n"), data.split(b"\n"), strict=False)
        text = "\n".join(ftfy.fix_encoding(line) if _UTF8_CHARACTER.search(raw) else line for line, raw in lines)
    return _UNSEEN.sub("", text).replace("\u00a0", " ")
