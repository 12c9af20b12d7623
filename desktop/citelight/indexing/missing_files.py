"""Find out what became of a file that no walk came across. What cannot be reached is never taken for deleted."""

import errno
import os
import stat
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

from citelight.domain.files import Absence, File, Ground, Sighting, Stamp
from citelight.indexing.walk import is_clutter, path_and_parents
from citelight.system.cloud import is_placeholder

Fate = Sighting | Absence | Literal["deleted"]


def sighting(path: str, root: str) -> Sighting | None:
    """Return what is on the disk at a path, or None if something other than a file is there."""
    about, top = os.stat(path), os.stat(root)
    ground = Ground(top.st_dev, top.st_ino, os.stat(os.path.dirname(path)).st_dev)
    return Sighting(Stamp.of(about), ground, is_placeholder(about)) if stat.S_ISREG(about.st_mode) else None


class Peers:
    """Tells whether any other file that lay under the same root is still there. If one is, so is the drive."""

    def __init__(self, files: Collection[File]) -> None:
        self._files = files
        self._known: dict[tuple[object, bool], bool] = {}

    def any_left(self, ground: Ground, *, unchanged: bool) -> bool:
        def is_left(file: File) -> bool:
            try:
                return Stamp.of(os.stat(file.location)) == file.stamp or not unchanged
            except OSError:
                return False

        if (key := (ground.root, unchanged)) not in self._known:
            self._known[key] = any(is_left(file) for file in self._files if file.ground.root == ground.root)
        return self._known[key]


def fate_of(file: File, root: str, peers: Peers) -> Fate:
    """Return whether a file is there, deleted or out of reach. `root` is its outermost linked folder, or its own."""
    path = file.location
    try:
        return sighting(path, root) or "deleted"
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP) or _leads_to_no_folder(path):
            return "unreachable"
    if os.path.lexists(file.path.with_name(f".{file.path.name}.icloud")):  # how older macOS keeps one online
        return "online"
    with suppress(OSError):
        if _is_on_the_same_drive(path, root, file.ground, peers):
            return "deleted"
    return "unreachable"


def _leads_to_no_folder(path: str) -> bool:
    return os.path.islink(path) and not os.path.isdir(os.path.dirname(os.path.realpath(path)))


def _is_on_the_same_drive(path: str, root: str, was: Ground, peers: Peers) -> bool:
    """Return whether the drive that held a file is still there.

    An unplugged drive leaves no folder, an empty one where it was mounted, or its place to another drive.
    """
    top = os.stat(root)
    # Outside Windows, one stick after another gets the same numbers for its top folder.
    if not top.st_ino or (os.name == "posix" and os.path.ismount(root)):
        is_there = peers.any_left(was, unchanged=True)
    elif (top.st_dev, top.st_ino) == was.root:
        is_there = True
    elif top.st_ino == was.root_inode and not os.path.ismount(root):  # a drive can come back under another number
        is_there = not all(map(is_clutter, os.listdir(root)))
    else:
        is_there = peers.any_left(was, unchanged=top.st_dev != was.root_device)
    if is_there and was.device != was.root_device:  # it was on a drive that is mounted further down
        return os.stat(next(filter(os.path.isdir, path_and_parents(path)))).st_dev != top.st_dev
    return is_there


def renamed_in(folder: str, stamps: Collection[Stamp]) -> dict[str, Sighting]:
    """Return the files of an unlinked folder that could be renamed versions of those that have just gone from it."""
    found = {}
    with suppress(OSError):
        for path in (os.path.join(folder, name) for name in os.listdir(folder) if not is_clutter(name)):
            with suppress(OSError):
                if (seen := sighting(path, folder)) and seen.stamp in stamps:
                    found[path] = seen
    return found
