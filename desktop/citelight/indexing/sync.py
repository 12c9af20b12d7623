"""Bring a collection's list of files up to date with the disk."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from citelight.domain.files import Absence, File, Sighting, Stamp
from citelight.indexing.missing_files import Peers, fate_of, renamed_in
from citelight.indexing.pictures import to_hold
from citelight.indexing.walk import Focus, Walk, is_under, lineage
from citelight.storage.library import Library


@dataclass
class _Survey:
    found: dict[str, Sighting]
    absent: dict[str, Absence] = field(default_factory=dict)
    deleted: list[File] = field(default_factory=list)
    moved: list[tuple[File, str]] = field(default_factory=list)


def sync(library: Library, collection: int, own: Iterable[Path], stop: Event, focus: Focus | None = None) -> bool:
    """Returns whether anything changed. If the user changes a collection meanwhile, the disk is looked at again."""
    focus = focus or Focus()
    while True:
        with library.database.transaction():  # which waits for a change that is under way
            edits = library.edits
        known = {file.location: file for file in library.files.of(collection)}
        folders = set(map(str, library.folders.of(collection)))
        excluded = library.exclusions.stamps(collection)
        survey = _survey(known, folders, Walk({*excluded, *map(str, own)}, focus, stop))
        stamps = {path: _stamp(path) for path, stamp in excluded.items() if stamp}
        with library.database.transaction():
            if library.edits == edits:
                _keep_excluded(library, collection, survey, known, excluded, stamps)
                return _apply(library, collection, survey, known)


def _survey(known: Mapping[str, File], folders: Collection[str], walk: Walk) -> _Survey:
    def root_of(path: str) -> str | None:
        return next((place for place in reversed(list(lineage(path))) if place in folders), None)

    for folder in sorted(filter(walk.focus.reaches_into, folders), key=len):
        walk.enter(folder, root_of(folder) or folder)
    survey = _Survey(dict(walk.files))
    peers = Peers(known.values())
    # Where letter case does not count, a file whose name changed only in that is still there under the old one.
    new = {path.casefold(): seen.stamp for path, seen in walk.files.items() if path not in known}
    for path in (path for path in known if path not in walk.files and walk.focus.includes(path)):
        if is_under(path, walk.online_folders):
            survey.absent[path] = "online"
            continue
        fate = fate_of(known[path], root_of(path) or os.path.dirname(path), peers)
        if fate == "deleted" or (isinstance(fate, Sighting) and new.get(path.casefold()) == fate.stamp):
            survey.deleted.append(known[path])
        elif isinstance(fate, Sighting):
            survey.found[path] = fate
        else:
            survey.absent[path] = fate
    dropped = [file for file in survey.deleted if not root_of(file.location)]
    stamps = {file.stamp for file in dropped}
    nearby = {path: seen for p in {f.path.parent for f in dropped} for path, seen in renamed_in(str(p), stamps).items()}
    _pair_moves(survey, {path: seen for path, seen in (nearby | survey.found).items() if path not in known})
    return survey


def _pair_moves(survey: _Survey, new: Mapping[str, Sighting]) -> None:
    """A new file with the size and time of one that has gone is taken for it, until its bytes are compared."""
    by_stamp: dict[Stamp, dict[str, list[str]]] = {}
    for path, seen in new.items():
        by_stamp.setdefault(seen.stamp, {}).setdefault(os.path.basename(path), []).append(path)
    gone, survey.deleted = survey.deleted, []
    for file in sorted(gone, key=lambda file: file.path.name not in by_stamp.get(file.stamp, ())):
        if names := by_stamp.get(file.stamp):
            name = file.path.name if file.path.name in names else next(iter(names))
            path = names[name].pop()
            if not names[name]:
                del names[name]
            survey.moved.append((file, path))
            survey.found[path] = new[path]
        else:
            survey.deleted.append(file)


def _stamp(path: str) -> Stamp | None:
    try:
        return Stamp.of(os.stat(path))
    except OSError:
        return None


def _keep_excluded(
    library: Library,
    collection: int,
    survey: _Survey,
    known: Collection[str],
    was: Mapping[str, Stamp | None],
    now: Mapping[str, Stamp | None],
) -> None:
    """A file that the user removed stays out under a new name too."""
    for path in (path for path, stamp in now.items() if stamp not in (None, was[path])):
        library.exclusions.add(collection, Path(path), now[path])
    new = survey.found.keys() - known - {path for _, path in survey.moved}
    folded = {path.casefold() for path in new}
    gone = {was[path]: path for path, stamp in now.items() if stamp is None or path.casefold() in folded}
    for path in new:
        if old := gone.pop(survey.found[path].stamp, None):
            library.exclusions.discard(collection, Path(old))
            library.exclusions.add(collection, Path(path), survey.found.pop(path).stamp)


def _apply(library: Library, collection: int, survey: _Survey, known: Mapping[str, File]) -> bool:
    files = library.files
    changed = {p: seen for p, seen in survey.found.items() if p not in known or known[p].stamp != seen.stamp}
    same = ((known[path], seen) for path, seen in survey.found.items() if path not in changed)
    regrounded = [(f, s.ground, s.absence) for f, s in same if (f.ground, f.absence) != (s.ground, s.absence)]
    regrounded += [(known[p], known[p].ground, why) for p, why in survey.absent.items() if known[p].absence != why]
    if changed or regrounded or survey.deleted:
        library.forget(survey.deleted)
        files.move(survey.moved)
        library.documents.release(file.document for file, _ in survey.moved)
        new = changed.keys() - known.keys() - {path for _, path in survey.moved}
        files.queue(collection, changed, to_hold(new, known.values()))
        files.set_ground(regrounded)
    return bool(changed or regrounded or survey.deleted)
