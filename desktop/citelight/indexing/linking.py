"""What the user does to a collection's files: add, remove and relink them."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from citelight.domain.files import File, Ground, Status
from citelight.indexing.missing_files import sighting
from citelight.indexing.pictures import to_hold
from citelight.indexing.walk import is_under
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.filesystem import resolved
from citelight.system.paths import printable
from citelight.system.translation import tr


def existing(paths: Iterable[Path]) -> list[Path]:
    """Return the paths absolute and without links, or raise an error if one is not there."""
    found = [path.expanduser() for path in paths]
    if missing := [path for path in found if not (path.is_file() or path.is_dir())]:
        raise CitelightError(tr("There is no file or folder at {missing}.", missing=printable(missing[0].absolute())))
    return list(map(resolved, found))


def add(library: Library, collection: int, paths: Collection[Path]) -> None:
    """Link the folders, list the files, and try again what failed among them. A sync finds the folders' files."""
    seen = {str(path): sighting(str(path), str(path.parent)) for path in paths}
    with library.database.transaction():
        library.edits += 1
        for path in paths:
            library.exclusions.discard(collection, path)
            if not seen[str(path)]:
                library.folders.add(collection, path)
        files = {file.location: file for file in library.files.of(collection)}
        new = {path: found for path, found in seen.items() if found and path not in files}
        held = to_hold([path for path, found in seen.items() if found], ())
        library.files.queue(collection, new, held)
        library.files.retry(
            file
            for path, file in files.items()
            if file.status in (Status.FAILED, Status.SKIPPED)
            and (path in seen and not held if file.is_held else is_under(path, seen))
        )


def chosen(library: Library, collection: int, paths: Iterable[Path]) -> tuple[set[Path], list[File]]:
    """Return these paths as the collection knows them, and its files at or under them."""
    files = library.files.of(collection)
    places = {*library.folders.of(collection), *(file.path.parent for file in files)}
    known = {parent for place in places for parent in place.parents}.union(places, (file.path for file in files))
    roots = {path if path in known else resolved(path) for path in paths}
    if strangers := roots - known:
        raise CitelightError(tr("{strangers} is not in this collection.", strangers=printable(min(strangers))))
    names = set(map(str, roots))
    return roots, [file for file in files if is_under(file.location, names)]


def remove(library: Library, collection: int, paths: Iterable[Path]) -> None:
    """Forget files or folders. What lies in a folder that stays linked is not added again."""
    with library.database.transaction():
        library.edits += 1
        roots, files = chosen(library, collection, paths)
        stamps = {file.path: file.stamp for file in files}
        names = set(map(str, roots))
        for listed in (library.folders, library.exclusions):
            for path in (path for path in listed.of(collection) if is_under(str(path), names)):
                listed.discard(collection, path)
        linked = set(map(str, library.folders.of(collection)))
        for root in (root for root in roots if is_under(str(root), linked)):
            library.exclusions.add(collection, root, stamps.get(root))
        library.forget(files)


def move(library: Library, files: Sequence[File], target: int) -> None:
    """Move files to another collection, with what was read of them."""
    source = files[0].collection
    with library.database.transaction():
        _, files = chosen(library, source, [file.path for file in files])
        moving = {file.id for file in files}
        staying = {file.document for file in library.files.of(source) if file.id not in moving}
        for file in files:
            library.exclusions.discard(target, file.path)
            document = file.document and library.documents.move_to(
                file.document, target, is_held=file.document in staying
            )
            library.files.copy_to(target, file, document)
        remove(library, source, [file.path for file in files])
        library.database.run("INSERT INTO erasures (reason, collection_id) VALUES ('removed', ?)", source)


def relink(library: Library, collection: int, old: Path, new: Path) -> None:
    """Point what was under one folder at another. Its documents stay; a sync then compares them with the files."""
    (new,) = existing([new])
    with library.database.transaction():
        library.edits += 1
        (old,), files = chosen(library, collection, [old])
        moves = [(file, new / file.path.relative_to(old)) for file in files]
        if moves and not any(path.is_file() for _, path in moves):
            raise CitelightError(
                tr(
                    "None of the files of {old} is in {new}. Choose another folder.",
                    old=printable(old),
                    new=printable(new),
                )
            )
        if old == new:
            return
        taken = {path for _, path in moves} - {file.path for file in files}
        library.forget([file for file in library.files.of(collection) if file.path in taken])
        # In two steps, since one file's new path may be another's old one.
        library.files.move((file, f"{file.id}") for file, _ in moves)
        library.files.move((file, str(path)) for file, path in moves)
        about = new.stat()
        library.files.set_ground((file, Ground(about.st_dev, about.st_ino, about.st_dev), None) for file in files)
        library.documents.release(file.document for file in files)
        linked = library.folders.of(collection)
        for listed in (library.folders, library.exclusions):
            listed.move(collection, old, new)
        if any(folder in old.parents for folder in linked):
            library.folders.add(collection, new)


def lost_folder(library: Library, file: File) -> Path:
    """Return the folder to relink for a file that cannot be reached."""
    linked = [folder for folder in library.folders.of(file.collection) if folder in file.path.parents]
    return min(linked, default=file.path.parent)
