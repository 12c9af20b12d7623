"""The thread that indexes while the window is open."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager

from citelight.domain.events import Progress

Report = Callable[[Progress | Exception | None], None]
"""This is called on the indexing thread with each step, with a failure, and with None when all is done."""


class BackgroundIndexer:
    def __init__(self, work: Callable[[], Generator[Progress, None, None]]) -> None:
        self._work = work
        self._change = threading.Condition()
        self._wanted = False
        self._busy = False
        self._holds = 0
        self._restart = False
        self._closing = False
        self.is_paused = False
        self._thread: threading.Thread | None = None

    @property
    def is_working(self) -> bool:
        return self._thread is not None and not self.is_paused and (self._wanted or self._busy)

    def start(self, report: Report) -> None:
        self._thread = threading.Thread(target=self._run, args=(report,), name="indexing", daemon=True)
        self._thread.start()
        self.wake()

    def wake(self) -> None:
        with self._change:
            self._wanted = True
            self._change.notify_all()

    def pause(self, is_paused: bool) -> None:
        """Pause or resume indexing. Pausing drops the work under way, readers and all."""
        with self._change:
            self.is_paused, self._wanted = is_paused, True
            self._change.notify_all()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Leave the processor to something else, from the end of the current step."""
        with self._change:
            self._holds += 1
        try:
            yield
        finally:
            with self._change:
                self._holds -= 1
                self._change.notify_all()

    @contextmanager
    def interrupted(self) -> Iterator[None]:
        """Have no work under way at all, and start afresh afterwards."""
        with self.held():
            with self._change:
                self._restart = self._wanted = True  # already, so that a question goes on waiting for what is unread
                self._change.notify_all()
                self._change.wait_for(lambda: not self._busy)
                self._restart = False
            yield

    def close(self) -> None:
        with self._change:
            self._closing = True
            self._change.notify_all()
        if self._thread:
            self._thread.join()

    def _run(self, report: Report) -> None:
        while True:
            with self._change:
                self._change.wait_for(
                    lambda: self._closing or (self._wanted and not self._holds and not self.is_paused)
                )
                if self._closing:
                    return
                self._wanted, self._busy = False, True
            failure = None
            try:
                with closing(self._work()) as steps:
                    for progress in steps:
                        report(progress)
                        if not self._may_go_on():
                            break
            except Exception as error:
                failure = error
            with self._change:
                self._busy = False
                self._change.notify_all()
            report(failure)

    def _may_go_on(self) -> bool:
        with self._change:
            self._change.wait_for(lambda: self._must_stop() or not self._holds)
            return not self._must_stop()

    def _must_stop(self) -> bool:
        return self._closing or self._restart or self.is_paused
