"""The thread that keeps collections true to the disk while the window is open.

A notice from the system is only ever a reason to look. What changed is then read from the disk itself.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from citelight.indexing.walk import Focus, is_clutter, is_under, path_and_parents
from citelight.storage.library import Library
from citelight.system.process import Stopped

if TYPE_CHECKING:
    from citelight.indexing.file_events import Folder, Watches

QUIET_SECONDS = 1.0
"""A path that has been left alone for so long is done being saved or copied."""
_TICK_SECONDS = 0.25
_CHECK_SECONDS = 2.0
# Between two looks at everything: the least seconds, and how many times as long as the last look took.
_WHEN_POLLED = (3, 15)
_WHEN_WATCHED = (300, 500)


class Watcher:
    def __init__(
        self, library: Library, sync: Callable[[int, Focus], None], own: Iterable[Path], stop: threading.Event
    ) -> None:
        self._library, self._sync, self._stop = library, sync, stop
        self._own = set(map(str, own))
        self.changed = threading.Event()
        """Set it after any change to a collection's files or folders."""
        self.changed.set()
        self._touched: dict[str, float] = {}
        self._lock = threading.Lock()
        self._folders: dict[int, set[Folder]] = {}
        self._linked: dict[int, set[str]] = {}
        self._dropped: dict[int, set[str]] = {}
        self._looked: dict[int, tuple[float, float]] = {}
        """When each collection was last looked at whole, and how long that took."""
        self._thread: threading.Thread | None = None

    def start(self, report: Callable[[Exception | None], None]) -> None:
        """Start watching. `report` is called on the watching thread after each change, and with each failure."""
        self._thread = threading.Thread(target=self._run, args=(report,), name="watching", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Wait briefly for the thread to end, once the stop event is set. A share that hangs keeps no app open."""
        if self._thread:
            self._thread.join(5)

    def _run(self, report: Callable[[Exception | None], None]) -> None:
        from citelight.indexing.file_events import Watches

        checked = 0.0
        with closing(Watches(self._touch)) as watches, suppress(Stopped):
            while not self._stop.is_set():
                try:
                    if has_changed := self.changed.is_set():
                        self.changed.clear()
                        report(None)
                        self._plan()
                    if has_changed or time.monotonic() - checked > _CHECK_SECONDS:
                        watches.keep(set().union(*self._folders.values()))
                        checked = time.monotonic()
                    self._look(watches)
                except Stopped:
                    raise
                except Exception as error:
                    report(error)
                    self._looked.clear()  # what was touched has been forgotten
                    self._stop.wait(5 * _CHECK_SECONDS)
                    self.changed.set()
                self._stop.wait(_TICK_SECONDS)

    def _touch(self, path: str) -> None:
        with self._lock:
            self._touched[path] = time.monotonic()

    def _plan(self) -> None:
        """Work out which folders to watch.

        A dropped file is watched through its folder, since saving may replace it.
        """
        from citelight.indexing.file_events import Folder

        self._folders, self._dropped = {}, {}
        for collection in (collection.id for collection in self._library.collections.all()):
            linked = self._linked[collection] = set(map(str, self._library.folders.of(collection)))
            paths = [file.location for file in self._library.files.of(collection)]
            loose = {folder for folder in set(map(os.path.dirname, paths)) if not is_under(folder, linked)}
            outermost = (folder for folder in linked if not linked.intersection(list(path_and_parents(folder))[1:]))
            self._folders[collection] = {Folder(f, True) for f in outermost} | {Folder(f, False) for f in loose}
            self._dropped[collection] = loose.union(path for path in paths if os.path.dirname(path) in loose)

    def _look(self, watches: "Watches") -> None:
        with self._lock:
            quiet = time.monotonic() - QUIET_SECONDS
            settled = {path for path, when in self._touched.items() if when < quiet}
            self._touched = {path: when for path, when in self._touched.items() if when >= quiet}
            unsettled = set(self._touched)
        for collection, folders in self._folders.items():
            least, times = _WHEN_POLLED if any(map(watches.needs_polling, folders)) else _WHEN_WATCHED
            started = time.monotonic()
            when, took = self._looked.get(collection, (-math.inf, 0))
            if started - when > max(least, times * took):
                self._sync(collection, Focus(None, unsettled))
                self._looked[collection] = time.monotonic(), time.monotonic() - started
                continue
            if within := {path for path in settled if self._matters(path, collection)}:
                self._sync(collection, Focus(within, unsettled))

    def _matters(self, path: str, collection: int) -> bool:
        for place in path_and_parents(path):
            if place in self._linked[collection] or (place == path and path in self._dropped[collection]):
                return True
            if place in self._own or is_clutter(os.path.basename(place)):
                break
        return False
