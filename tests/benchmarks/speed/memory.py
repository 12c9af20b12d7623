"""The most memory that this process and its children hold together."""

import threading
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def watched(left_out=lambda: None):
    """Yields a list of sums of resident sizes, in MB, which count a shared library once for each process."""
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.2):
            total = 0
            for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
                with suppress(psutil.Error):
                    total += process.memory_info().rss * (process.pid != left_out())
            samples.append(total / 1e6)

    (thread := threading.Thread(target=sample, daemon=True)).start()
    yield samples
    done.set()
    thread.join()
