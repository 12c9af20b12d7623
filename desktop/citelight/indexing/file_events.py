"""The system's notices of changes in folders, through watchdog."""

import logging
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

import psutil
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from citelight.indexing.walk import path_and_parents

_MOST_WATCHES = 200
"""At most this many folders are watched, since each takes a thread."""
_EVENT_TYPES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    *(events.FileAttribEvent, events.EventsLostEvent),
]
_SHARES = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "vboxsf", "virtiofs", "fuse.", "macfuse", "ceph")


class Folder(NamedTuple):
    path: str
    recursive: bool


class _Handler(events.FileSystemEventHandler):
    def __init__(self, touched: Callable[[str], None]) -> None:
        self._touched = touched

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Report the event's paths. When events were lost, the path is the watched folder's, so all is looked at."""
        for path in filter(None, (event.src_path, event.dest_path)):
            self._touched(os.fsdecode(path))


class _WatchLimitHandler(logging.Handler):
    """Notices when the system runs out of watches for new folders, which watchdog only logs."""

    was_reached = False

    def emit(self, record: logging.LogRecord) -> None:
        self.was_reached = self.was_reached or str(record.msg).startswith("Unable")


class Watches:
    def __init__(self, touched: Callable[[str], None]) -> None:
        self._touched = touched
        self._handler = _Handler(touched)
        self._watch_limit = _WatchLimitHandler()
        logging.getLogger("watchdog").addHandler(self._watch_limit)
        self._identities: dict[Folder, tuple[int, int] | None] = {}
        self._watches: dict[Folder, ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def keep(self, folders: Collection[Folder]) -> None:
        """Watch just these folders. One that has come, gone or been replaced counts as touched."""
        for folder in self._identities.keys() - folders:
            self._drop(folder)
            del self._identities[folder]
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for folder in folders:
            identity = _identity(folder.path)
            has_died = folder in self._watches and self._watches[folder] not in alive
            if has_died or self._identities.get(folder, ()) != identity:
                self._drop(folder)
                self._identities[folder] = identity
                if identity and len(self._watches) < _MOST_WATCHES and _can_be_watched(folder.path):
                    with suppress(OSError):  # past the system's limit, or gone again
                        self._watches[folder] = self._observer.schedule(
                            self._handler, folder.path, recursive=folder.recursive, event_filter=_EVENT_TYPES
                        )
                self._touched(folder.path)

    def needs_polling(self, folder: Folder) -> bool:
        """Return whether a folder is there but sends no events, so that its changes have to be looked for."""
        return bool(self._identities.get(folder)) and (folder not in self._watches or self._watch_limit.was_reached)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
        logging.getLogger("watchdog").removeHandler(self._watch_limit)

    def _drop(self, folder: Folder) -> None:
        if watch := self._watches.pop(folder, None):
            self._observer.unschedule(watch)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        about = os.stat(path)
    except OSError:
        return None
    return about.st_dev, about.st_ino


def _can_be_watched(path: str) -> bool:
    """Return whether a folder is on a drive that can be watched.

    A share tells nothing of other computers' changes, and Windows will not eject a drive that is being watched.
    """
    drives = {drive.mountpoint: drive for drive in psutil.disk_partitions(all=True)}
    drive = next((drives[place] for place in path_and_parents(path) if place in drives), None)
    if drive is None:
        return not path.startswith("\\\\")
    return not (drive.fstype.startswith(_SHARES) or {"remote", "removable"} & set(drive.opts.split(",")))
