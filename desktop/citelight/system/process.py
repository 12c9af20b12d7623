"""Run functions in a child process, so that a crash or a hang there cannot take the app down.

A function is sent by reference, so its module must be light to import, and must import a heavy library only inside
the function. mypy then checks each call's name, arguments and result.

The window imports this before it opens, so the heavier modules are imported where they are used.
"""

import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from citelight.system.errors import CitelightError
from citelight.system.processor import give_memory_back, lower_thread_priority

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_POLL_SECONDS = 0.03


class ChildError(Exception):
    """The child crashed, or raised something that has no message for the user."""


class LimitError(ChildError):
    """The child took too long or too much memory, and was ended."""


class Stopped(Exception):
    """The caller's stop event was set."""


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_bytes: int


@contextmanager
def waited_for(lock: "threading.Lock", stop: threading.Event | None) -> Iterator[None]:
    while not lock.acquire(timeout=_POLL_SECONDS):
        if stop and stop.is_set():
            raise Stopped
    try:
        yield
    finally:
        lock.release()


class Child:
    """One process, started on first use and again after a crash. It serves one caller at a time."""

    def __init__(self, *, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._process: BaseProcess | None = None
        self._pipe: Any = None
        self._request = 0
        self._turn = threading.Lock()

    @property
    def is_running(self) -> bool:
        return bool((process := self._process) and process.is_alive())

    def call(
        self,
        function: Callable[[*Arguments], T],
        *arguments: *Arguments,
        stop: threading.Event | None = None,
        limits: Limits | None = None,
    ) -> T:
        (result,) = self.stream(_once, function, arguments, stop=stop, limits=limits)
        return result

    def stream(
        self,
        function: Callable[[*Arguments], Iterator[T]],
        *arguments: *Arguments,
        stop: threading.Event | None = None,
        limits: Limits | None = None,
    ) -> Generator[T, None, None]:
        """Yield what the function yields. Stopping returns at once; the child gives up at its next yield."""
        stop = stop or threading.Event()
        with waited_for(self._turn, stop):
            yield from self._stream(function, arguments, stop, limits)

    def _stream(
        self, function: Callable[..., Iterator[T]], arguments: object, stop: threading.Event, limits: Limits | None
    ) -> Iterator[T]:
        try:
            process, pipe = self._start()
            self._request += 1
            pipe.send((self._request, function, arguments))
            started = time.monotonic()
            while not stop.is_set():
                if not pipe.poll(_POLL_SECONDS):
                    if limits and _exceeds(process, limits, started):
                        self.close()
                        raise LimitError
                    continue
                request, kind, value = pipe.recv()
                if request != self._request:
                    continue  # left over from a call that was stopped
                if kind == "done":
                    return
                if kind == "error":
                    raise value
                yield value
            raise Stopped
        except (EOFError, OSError) as error:
            self.close()
            raise ChildError("The process ended unexpectedly.") from error
        finally:
            with suppress(OSError):
                if self._pipe:
                    self._pipe.send(None)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.join()

    def _start(self) -> tuple["BaseProcess", Any]:
        import multiprocessing

        process = self._process
        if not (process and process.is_alive()):
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._low_priority), daemon=True)
            process.start()
            theirs.close()
            self._process = process
        return process, self._pipe


def _exceeds(process: "BaseProcess", limits: Limits, started: float) -> bool:
    import psutil

    try:
        memory = psutil.Process(process.pid).memory_info().rss
    except psutil.Error:
        return False  # it has ended, which the pipe is about to tell
    return memory > limits.memory_bytes or time.monotonic() - started > limits.seconds


def _once(function: Callable[..., T], arguments: tuple[object, ...]) -> Iterator[T]:
    yield function(*arguments)


def _serve(pipe: Any, low_priority: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Native libraries chatter, and may quote a document.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    give_memory_back()
    if low_priority:
        lower_thread_priority()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        if (message := pipe.recv()) is None:
            continue
        request, function, arguments = message
        try:
            for item in function(*arguments):
                pipe.send((request, "item", item))
                if pipe.poll():
                    break
            pipe.send((request, "done", None))
        except CitelightError as error:
            pipe.send((request, "error", error))
        except Exception as error:
            failure = ChildError(type(error).__name__)
            failure.add_note("".join(traceback.format_tb(error.__traceback__)))
            pipe.send((request, "error", failure))


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
