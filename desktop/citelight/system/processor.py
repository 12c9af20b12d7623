"""The processor's cores and memory, and how to leave them to other programs."""

import ctypes
import functools
import os
import sys
import threading
from contextlib import suppress


@functools.cache
def cores() -> int:
    """Return the number of physical cores that this process may use."""
    import psutil

    allowed = 64
    if sys.platform == "linux":
        allowed = len(os.sched_getaffinity(0))
    return min(psutil.cpu_count(logical=False) or 2, allowed)


def lower_thread_priority() -> None:
    if sys.platform == "win32":
        this_thread, lowest = ctypes.c_void_p(-2), -2
        ctypes.windll.kernel32.SetThreadPriority(this_thread, lowest)
    elif sys.platform == "darwin":
        utility = 0x11
        ctypes.CDLL(None).pthread_set_qos_class_self_np(utility, 0)
    else:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


def give_memory_back() -> None:
    """Make glibc return freed memory to the system.

    Otherwise it keeps, for each thread, what it needed only once: to load a model, or to store a long file.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold, arenas = -1, -3, -8
        for option, value in ((trim_threshold, 4 * 2**20), (mmap_threshold, 2**20), (arenas, 2)):
            mallopt(option, value)
