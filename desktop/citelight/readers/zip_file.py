"""Read the files in a ZIP archive, in memory. Nothing is unpacked to disk."""

import functools
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress

import chardet

from citelight.domain.blocks import Document, assemble, one_line
from citelight.readers import archive
from citelight.readers.file_types import is_picture
from citelight.readers.members import Member, with_members
from citelight.readers.original import Original
from citelight.system import limits
from citelight.system.errors import LockedError, SkippedError
from citelight.system.translation import tr

_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ENCODINGS = ("utf-8", "cp850", "cp852", "cp866", "cp932", "gb18030", "cp949", "big5hkscs")
"""Windows writes names in its DOS code page, and other systems in UTF-8."""
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_LONGEST_NAME = 200


def read(original: Original) -> Document:
    files = members(original)
    document = with_members(assemble(()), original, files, "file", level=1)
    has_only_names = len(document.blocks) == len(files) and not document.unscanned
    if has_only_names and document.locked:
        raise LockedError(tr("It needs its password to be read."))
    return assemble((), gaps=document.gaps) if has_only_names else document


def members(original: Original) -> list[Member]:
    packed = archive.opened(original, is_streamed=True)
    entries = packed.infolist()
    named = [(name, entry) for name, entry in zip(_names(entries), entries, strict=True) if _is_document(name)]
    pictures = sum(is_picture(name) for name, _ in named)

    def load(name: str, entry: zipfile.ZipInfo) -> bytes:
        if is_picture(name):
            limits.PACKED_PICTURES.check(pictures)
        return _unpacked(packed, entry, original.passwords)

    return [
        Member(name[-_LONGEST_NAME:], functools.partial(load, name, entry), entry.file_size) for name, entry in named
    ]


def _names(entries: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Return each entry's path for display. Most programs do not say which encoding its name is in."""
    unstated = {entry: entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _NAME_IS_UTF8}
    sample = b"\n".join(name for name in unstated.values() if not name.isascii())
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="cp850", prefer_superset=True)
    encoding = found["encoding"] or "cp850"
    names = (unstated[entry].decode(encoding, "replace") if entry in unstated else entry.filename for entry in entries)
    return [
        "/".join(step for step in one_line(name).replace("\\", "/").split("/") if step not in (".", "..")).lstrip("/")
        for name in names
    ]


def _is_document(name: str) -> bool:
    """Return False for a folder, and for what a file manager hides."""
    steps = name.lower().split("/")
    return bool(steps[-1]) and not any(step.startswith((".", "~$")) or step in _CLUTTER for step in steps)


def _unpacked(packed: zipfile.ZipFile, entry: zipfile.ZipInfo, passwords: Sequence[str]) -> bytes:
    def read_with(password: bytes | None) -> bytes:
        with packed.open(entry, pwd=password) as file:
            return file.read(entry.file_size + 1)  # without a size, it would unpack far past the stated one

    if entry.compress_type not in _METHODS:
        raise SkippedError(tr("It is packed or encrypted in a way that Citelight cannot open. Unpack the archive."))
    if not entry.flag_bits & _ENCRYPTED:
        return read_with(None)
    for password in passwords:
        with suppress(RuntimeError, zipfile.BadZipFile, zlib.error):
            return read_with(password.encode())
    raise LockedError(tr("It needs its password to be read."))
