"""Run slow things off the GUI thread, and bring their results back to it."""

import functools
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from citelight.system.errors import CitelightError
from citelight.system.process import Stopped
from citelight.system.translation import tr

T = TypeVar("T")


def explain(error: BaseException) -> str:
    """Return a failure in the user's words. Of an unexpected one only the kind is told, as it may quote a document."""
    if isinstance(error, CitelightError):
        return str(error)
    return tr(
        "Something unexpected went wrong ({name}). Your documents and chats are safe. Try again, and "
        "restart Citelight if it keeps happening.",
        name=type(error).__name__,
    )


def report_if_unexpected(error: BaseException) -> None:
    if not isinstance(error, CitelightError | Stopped):
        sys.excepthook(type(error), error, error.__traceback__)


def only_if(is_wanted: Callable[[], bool], function: Callable[[T], object]) -> Callable[[T], None]:
    """Wrap a callback so that it drops a result that arrives after the user has moved on."""

    def call(value: T) -> None:
        if is_wanted():
            function(value)

    return call


class Worker(QObject):
    """One thread, which does its jobs in order."""

    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        job: Callable[[], T],
        then: Callable[[T], object] | None = None,
        otherwise: Callable[[Exception], object] | None = None,
    ) -> None:
        def work() -> None:
            try:
                result = job()
            except Exception as error:
                self.post(otherwise or self.failed.emit, error)
                if otherwise:
                    self.post(report_if_unexpected, error)
            else:
                if then:
                    self.post(then, result)

        if not self._closed:
            self._pool.submit(work)

    def post(self, function: Callable[[T], object], value: T) -> None:
        """Have a function called on the GUI thread. Any thread may call this."""
        self._posted.emit(functools.partial(function, value))

    def close(self) -> None:
        """Finish what was asked for, and deliver nothing more."""
        self._closed = True
        self._pool.shutdown()

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()
