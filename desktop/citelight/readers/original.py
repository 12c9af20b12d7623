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

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|\x00")  # a log's colour codes, and an export's padding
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
    import chardet

    sample, era = _SIGNS.sub(b" ", data), chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(sample, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError(tr("This is not a text file, although its name says so. Save it again as text or PDF."))
    return _UNSEEN.sub("", data.decode(encoding, "replace")).replace("\u00a0", " ")
