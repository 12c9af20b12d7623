"""The most memory that this process and its children hold together."""

import threading
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil


class Size(NamedTuple):
    """In MB."""

    resident: float
    """Counts a shared library once for each process."""
    shared_once: float
    """Where the system tells; otherwise the same."""


@contextmanager
def watched(left_out=lambda: None):
    """Yields a list that grows by a Size a few times a second."""
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.4):
            sizes = []
            for process in [psutil.Process(), *psutil.Process().children()]:
                with suppress(psutil.Error):
                    if process.pid != left_out():
                        sizes.append(process.memory_full_info() if psutil.LINUX else process.memory_info())
            samples.append(Size(sum(s.rss for s in sizes) / 1e6, sum(getattr(s, "pss", s.rss) for s in sizes) / 1e6))

    (thread := threading.Thread(target=sample, daemon=True)).start()
    yield samples
    done.set()
    thread.join()
