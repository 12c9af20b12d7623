"""Look at what a linked folder holds. No file is opened. Paths are strings, of which there can be very many."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from citelight.domain.files import Ground, Sighting, Stamp
from citelight.system.cloud import is_placeholder
from citelight.system.process import Stopped

_CLUTTER = frozenset(
    {"thumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "node_modules", "_darcs", "_svn"}
    | {"$recycle.bin", "system volume information", "lost+found"}
)
_TEMPORARY = (
    ".tmp",
    ".swp",
    ".lock",
    ".part",
    ".partial",
    ".crdownload",
    ".download",
    "~",
    "___jb_tmp___",
    "___jb_old___",
)


def path_and_parents(path: str) -> Iterator[str]:
    """Yield the path, and then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:
        path = parent
        yield path


def is_under(path: str, roots: Collection[str]) -> bool:
    return bool(roots) and any(place in roots for place in path_and_parents(path))


def is_clutter(name: str) -> bool:
    """Return whether a name is that of a hidden file, a program's own, or an editor's lock or temporary file."""
    lower = name.lower()
    is_autosave = (name.startswith("#") and name.endswith("#")) or ".sb-" in name
    return (
        name == "CVS" or is_autosave or name.startswith((".", "~$")) or lower.endswith(_TEMPORARY) or lower in _CLUTTER
    )


@dataclass
class Focus:
    """The part of the disk to look at."""

    within: Collection[str] | None = None
    """None stands for the whole disk."""
    unsettled: Collection[str] = ()
    """These paths are still changing, so they are left as they are for now."""

    def __post_init__(self) -> None:
        self._above = {place for path in self.within or () for place in path_and_parents(path)}

    def includes(self, path: str) -> bool:
        return (self.within is None or is_under(path, self.within)) and not is_under(path, self.unsettled)

    def reaches_into(self, folder: str) -> bool:
        return folder in self._above or self.includes(folder)


@dataclass
class Walk:
    skipped: Collection[str]
    focus: Focus
    stop: Event
    files: dict[str, Sighting] = field(default_factory=dict)
    online_folders: set[str] = field(default_factory=set)
    _entered: set[str] = field(default_factory=set)

    def enter(self, root: str, outermost: str) -> None:
        """Note every file under a folder. `outermost` is the linked folder that holds all others around this one."""
        with suppress(OSError):
            if root not in self._entered:
                top = os.stat(outermost)
                waiting = [root]
                while waiting:
                    with suppress(OSError):  # its files are then looked for one by one
                        waiting += self._list(waiting.pop(), top)

    def _list(self, folder: str, top: os.stat_result) -> list[str]:
        """Note a folder's files, and return its folders."""
        if self.stop.is_set():
            raise Stopped
        self._entered.add(folder)
        about = os.stat(folder)
        if sys.platform == "darwin" and is_placeholder(about):
            self.online_folders.add(folder)
            return []
        ground, folders = Ground(top.st_dev, top.st_ino, about.st_dev), []
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_clutter(entry.name) or entry.path in self.skipped or not self.focus.reaches_into(entry.path):
                    continue
                with suppress(OSError):  # deleted just now, or a link to nothing
                    # Windows' listing can be out of date about a file that is open.
                    if _is_hidden(found := os.stat(entry.path)):
                        continue
                    if stat.S_ISREG(found.st_mode) and self.focus.includes(entry.path):
                        self.files[entry.path] = Sighting(Stamp.of(found), ground, is_placeholder(found))
                    elif stat.S_ISDIR(found.st_mode) and not _is_link(entry):
                        folders.append(entry.path)
        return folders


def _is_hidden(about: os.stat_result) -> bool:
    on_windows = getattr(about, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(about, "st_flags", 0) & stat.UF_HIDDEN)


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Return whether a folder is a link or a Windows junction. Neither is followed, so there are no loops."""
    junction = 0xA0000003
    return entry.is_symlink() or getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == junction
