"""Bring a collection's list of files up to date with the disk."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from citelight.domain.files import Absence, File, Sighting, Stamp
from citelight.indexing.missing_files import Peers, fate_of, renamed_in
from citelight.indexing.pictures import to_hold
from citelight.indexing.walk import Focus, Walk, is_under, path_and_parents
from citelight.storage.library import Library


@dataclass
class _Findings:
    found: dict[str, Sighting]
    absent: dict[str, Absence] = field(default_factory=dict)
    deleted: list[File] = field(default_factory=list)
    moved: list[tuple[File, str]] = field(default_factory=list)


def sync(library: Library, collection: int, own: Iterable[Path], stop: Event, focus: Focus | None = None) -> bool:
    """Update a collection's files from the disk, and return whether anything changed.

    If the user changes a collection meanwhile, the disk is looked at again.
    """
    focus = focus or Focus()
    while True:
        with library.database.transaction():  # which waits for a change that is under way
            edits = library.edits
        known = {file.location: file for file in library.files.of(collection)}
        folders = set(map(str, library.folders.of(collection)))
        excluded = library.exclusions.stamps(collection)
        findings = _look_at_disk(known, folders, Walk({*excluded, *map(str, own)}, focus, stop))
        stamps = {path: _stamp(path) for path, stamp in excluded.items() if stamp}
        with library.database.transaction():
            if library.edits == edits:
                _keep_excluded(library, collection, findings, known, excluded, stamps)
                return _apply(library, collection, findings, known)


def _look_at_disk(known: Mapping[str, File], folders: Collection[str], walk: Walk) -> _Findings:
    def root_of(path: str) -> str | None:
        return next((place for place in reversed(list(path_and_parents(path))) if place in folders), None)

    for folder in sorted(filter(walk.focus.reaches_into, folders), key=len):
        walk.enter(folder, root_of(folder) or folder)
    findings = _Findings(dict(walk.files))
    peers = Peers(known.values())
    # Where letter case does not count, a file whose name changed only in that is still there under the old one.
    new = {path.casefold(): seen.stamp for path, seen in walk.files.items() if path not in known}
    for path in (path for path in known if path not in walk.files and walk.focus.includes(path)):
        if is_under(path, walk.online_folders):
            findings.absent[path] = "online"
            continue
        fate = fate_of(known[path], root_of(path) or os.path.dirname(path), peers)
        if fate == "deleted" or (isinstance(fate, Sighting) and new.get(path.casefold()) == fate.stamp):
            findings.deleted.append(known[path])
        elif isinstance(fate, Sighting):
            findings.found[path] = fate
        else:
            findings.absent[path] = fate
    dropped = [file for file in findings.deleted if not root_of(file.location)]
    stamps = {file.stamp for file in dropped}
    nearby = {path: seen for p in {f.path.parent for f in dropped} for path, seen in renamed_in(str(p), stamps).items()}
    _pair_moves(findings, {path: seen for path, seen in (nearby | findings.found).items() if path not in known})
    return findings


def _pair_moves(findings: _Findings, new: Mapping[str, Sighting]) -> None:
    """Take a new file with the size and time of one that has gone for a move, until its bytes are compared."""
    by_stamp: dict[Stamp, dict[str, list[str]]] = {}
    for path, seen in new.items():
        by_stamp.setdefault(seen.stamp, {}).setdefault(os.path.basename(path), []).append(path)
    gone, findings.deleted = findings.deleted, []
    for file in sorted(gone, key=lambda file: file.path.name not in by_stamp.get(file.stamp, ())):
        if names := by_stamp.get(file.stamp):
            name = file.path.name if file.path.name in names else next(iter(names))
            path = names[name].pop()
            if not names[name]:
                del names[name]
            findings.moved.append((file, path))
            findings.found[path] = new[path]
        else:
            findings.deleted.append(file)


def _stamp(path: str) -> Stamp | None:
    try:
        return Stamp.of(os.stat(path))
    except OSError:
        return None


def _keep_excluded(
    library: Library,
    collection: int,
    findings: _Findings,
    known: Collection[str],
    was: Mapping[str, Stamp | None],
    now: Mapping[str, Stamp | None],
) -> None:
    """Keep a file that the user removed out of the collection under a new name too."""
    for path in (path for path, stamp in now.items() if stamp not in (None, was[path])):
        library.exclusions.add(collection, Path(path), now[path])
    new = findings.found.keys() - known - {path for _, path in findings.moved}
    folded = {path.casefold() for path in new}
    gone = {was[path]: path for path, stamp in now.items() if stamp is None or path.casefold() in folded}
    for path in new:
        if old := gone.pop(findings.found[path].stamp, None):
            library.exclusions.discard(collection, Path(old))
            library.exclusions.add(collection, Path(path), findings.found.pop(path).stamp)


def _apply(library: Library, collection: int, findings: _Findings, known: Mapping[str, File]) -> bool:
    files = library.files
    changed = {p: seen for p, seen in findings.found.items() if p not in known or known[p].stamp != seen.stamp}
    same = ((known[path], seen) for path, seen in findings.found.items() if path not in changed)
    regrounded = [(f, s.ground, s.absence) for f, s in same if (f.ground, f.absence) != (s.ground, s.absence)]
    regrounded += [(known[p], known[p].ground, why) for p, why in findings.absent.items() if known[p].absence != why]
    if changed or regrounded or findings.deleted:
        library.forget(findings.deleted)
        files.move(findings.moved)
        library.documents.release(file.document for file, _ in findings.moved)
        new = changed.keys() - known.keys() - {path for _, path in findings.moved}
        files.queue(collection, changed, to_hold(new, known.values()))
        files.set_ground(regrounded)
    return bool(changed or regrounded or findings.deleted)
