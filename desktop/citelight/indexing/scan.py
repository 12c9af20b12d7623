"""Keep a collection's list of files true to what is on disk."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from threading import Event

from citelight.errors import CitelightError
from citelight.folders import printable
from citelight.library.files import File, Stamp, Status
from citelight.library.store import Library

_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "node_modules", "$recycle.bin"})
_TEMPORARY = (".tmp", ".swp", ".part", ".partial", ".crdownload", ".download", "~")


def add(
    library: Library, collection: int, paths: Iterable[Path], own: Collection[Path] = (), stop: Event | None = None
) -> None:
    """Queue what is new, changed or failed before. A folder stays linked."""
    paths = [path.expanduser().resolve() for path in paths]
    if missing := [path for path in paths if not path.exists()]:
        raise CitelightError(f"There is no file or folder at {printable(missing[0])}.")
    found: dict[Path, Stamp] = {}
    for path in paths:
        found |= dict(_walk(path, own, stop)) if path.is_dir() else {path: Stamp.of(path.stat())}
    with library.database.transaction():
        for path in paths:
            library.exclusions.discard_under(collection, path)
            if path.is_dir():
                library.folders.add(collection, path)
        settled = {f.path: f.stamp for f in library.files.of(collection) if f.status in (Status.READY, Status.WAITING)}
        library.files.queue(collection, {path: stamp for path, stamp in found.items() if settled.get(path) != stamp})


def sync(library: Library, collection: int, own: Collection[Path], stop: Event) -> bool:
    """Catch up with what was added, changed and deleted on disk. What cannot be reached is never dropped.

    False if the user changed the collection meanwhile: that must not be undone, so call again.
    """
    files = library.files.of(collection)
    folders = library.folders.of(collection)
    excluded = set(library.exclusions.of(collection))
    found = {path: stamp for root in folders for path, stamp in _walk(root, own, stop) if not _is_under(path, excluded)}
    deleted: list[File] = []
    unreachable: list[File] = []
    for file in (file for file in files if file.path not in found):
        if stop.is_set():
            return True
        try:
            found[file.path] = Stamp.of(file.path.stat())
        except OSError as error:
            # A drive that is not plugged in leaves no folder, or an empty one where it was mounted.
            root = max((f for f in folders if f in file.path.parents), default=file.path.parent)
            is_deleted = isinstance(error, FileNotFoundError | NotADirectoryError) and _has_entries(root)
            (deleted if is_deleted else unreachable).append(file)
    known = {file.path: file.stamp for file in files}
    with library.database.transaction():
        if set(library.folders.of(collection)) != set(folders) or library.files.of(collection) != files:
            return False
        _forget(library, deleted)
        library.files.set_available(unreachable, False)
        library.files.set_available((f for f in files if f.status is Status.UNAVAILABLE and f.path in found), True)
        library.files.queue(collection, {path: stamp for path, stamp in found.items() if known.get(path) != stamp})
    return True


def _has_entries(folder: Path) -> bool:
    try:
        return any(folder.iterdir())
    except OSError:
        return False


def remove(library: Library, collection: int, paths: Iterable[Path]) -> None:
    """Forget files or folders. What lies in a folder that stays linked is not added again."""
    with library.database.transaction():
        files = library.files.of(collection)
        folders = library.folders.of(collection)
        known = {place for path in (*folders, *(file.path for file in files)) for place in (path, *path.parents)}
        roots = {path if path in known else path.expanduser().resolve() for path in paths}
        if strangers := roots - known:
            raise CitelightError(f"{printable(min(strangers))} is not in this collection.")
        for root in roots:
            library.folders.discard_under(collection, root)
            library.exclusions.discard_under(collection, root)
            if any(folder in root.parents for folder in folders):
                library.exclusions.add(collection, root)
        _forget(library, [file for file in files if _is_under(file.path, roots)])


def _forget(library: Library, files: list[File]) -> None:
    with library.database.transaction():
        library.files.forget(files)
        library.documents.release(file.document for file in files)


def _is_under(path: Path, roots: set[Path]) -> bool:
    return path in roots or not roots.isdisjoint(path.parents)


def _walk(root: Path, skipped: Collection[Path], stop: Event | None) -> Iterator[tuple[Path, Stamp]]:
    """Links to folders are not followed, so there are no loops."""
    for folder, folders, names in os.walk(root):
        if stop and stop.is_set():
            return  # the folder is linked, so the next sync finds the rest
        folders[:] = [name for name in folders if not _is_clutter(name) and Path(folder, name) not in skipped]
        for path in (Path(folder, name) for name in names if not _is_clutter(name)):
            try:
                about = path.stat()
            except OSError:
                continue  # deleted just now, or a link to nothing
            if stat.S_ISREG(about.st_mode):
                yield path, Stamp.of(about)


def _is_clutter(name: str) -> bool:
    name = name.lower()
    return name.startswith((".", "~$")) or name.endswith(_TEMPORARY) or name in _CLUTTER
