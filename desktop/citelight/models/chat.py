"""The chat model as the rest of the app sees it. It runs in a child process."""

import functools
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from citelight.models import chat_process
from citelight.models.chat_process import Request
from citelight.models.message import Message
from citelight.models.placement import Placement
from citelight.system.errors import LoadError, ModelError
from citelight.system.process import Child, ChildError, Stopped, waited_for
from citelight.system.translation import tr

T = TypeVar("T")

_LEAST_BYTES_TO_JUDGE = 700 * 10**6
"""A file of this size holds about a thousand million weights."""


class ChatModel:
    def __init__(self, path: Path, *, use_gpu: bool = True) -> None:
        self.path = path
        self.placement: Placement | None = None
        """This is known once the model has begun to load."""
        self.has_left_gpu = False
        self._use_gpu = use_gpu
        self._child = Child()
        self._turn = threading.Lock()
        self._is_closed = False
        self.tokens_read = 0
        """This counts the tokens of all prompts so far, without those that were cached."""

    @functools.cached_property
    def can_judge(self) -> bool:
        """Return whether its choices can be trusted. A very small model can word a quote, but chooses by chance."""
        return not self.path.is_file() or self.path.stat().st_size >= _LEAST_BYTES_TO_JUDGE

    def warm_up(self, opening: Sequence[Message], stop: threading.Event | None = None) -> None:
        """Load the model, and read the start that all prompts of one kind share."""
        list(self._ask(lambda: Request(chat_process.warm_up, opening), stop))

    def room_after(self, messages: Sequence[Message], stop: threading.Event | None = None) -> int:
        """Return how many tokens of the context this prompt leaves for the reply."""
        (room,) = self._ask(lambda: Request(chat_process.room_after, messages), stop)
        return room

    def write(
        self,
        messages: Sequence[Message],
        *,
        longest: int,
        begun: str = "",
        grammar: str = "",
        stop: threading.Event | None = None,
    ) -> Generator[str, None, None]:
        """Yield the reply that follows `begun`, a token at a time, kept within a GBNF grammar if there is one."""
        written: list[str] = []

        def request() -> Request[int | str]:
            return Request(chat_process.write, messages, begun, "".join(written), longest - len(written), grammar)

        for piece in self._counted(self._ask(request, stop)):
            written.append(piece)
            yield piece

    def odds(
        self, messages: Sequence[Message], begun: str, options: Sequence[str], stop: threading.Event | None = None
    ) -> list[float]:
        """Return the probability that the reply goes on from `begun` with each option, given that it does with one."""
        (odds,) = self._counted(self._ask(lambda: Request(chat_process.odds, messages, begun, options), stop))
        return odds

    def replies(
        self,
        messages: Sequence[Message],
        begun: str,
        *,
        longest: int,
        grammar: str,
        least: float,
        most: int,
        stop: threading.Event | None = None,
    ) -> dict[str, float]:
        """Return the likeliest replies within a grammar, each with its odds against the first, down to `least`."""
        found: dict[str, float] = {}
        request = Request(chat_process.replies, messages, begun, longest, grammar, least, most)
        for text, odds in self._counted(self._ask(lambda: request, stop)):
            found[text] = found.get(text, 0) + odds  # the same text may be spelt in other tokens
        return found

    def _counted(self, items: Iterator[int | T]) -> Iterator[T]:
        """Add the counts of tokens read to the total, and yield the other items."""
        for item in items:
            if isinstance(item, int):
                self.tokens_read += item
            else:
                yield item

    def close(self) -> None:
        self._is_closed = True
        self._child.close()

    def _ask(self, request: Callable[[], Request[T]], stop: threading.Event | None) -> Iterator[T]:
        with waited_for(self._turn, stop):
            yield from self._with_fallback(request, stop)

    def _with_fallback(self, request: Callable[[], Request[T]], stop: threading.Event | None) -> Iterator[T]:
        """Yield a request's results. If the GPU fails, make it again, as it then stands, on the processor."""
        while True:
            use_gpu = self._use_gpu
            if self._is_closed:
                raise Stopped
            try:
                for item in self._child.stream(chat_process.serve, self.path, use_gpu, request(), stop=stop):
                    if isinstance(item, Placement):
                        self.placement = item
                    else:
                        yield item
                return
            except (ChildError, LoadError) as error:
                self._child.close()
                placement, self.placement = self.placement, None
                if not use_gpu or (placement and not placement.gpu):
                    self.has_left_gpu = False  # the fault is not the GPU's
                    raise (error if isinstance(error, LoadError) else self._crashed()) from None
                self._use_gpu, self.has_left_gpu = False, True

    def _crashed(self) -> ModelError:
        return ModelError(
            tr(
                "The model {name} stopped working. It may be damaged, or too large for this computer. "
                "Download it again, or choose a smaller one.",
                name=self.path.name,
            )
        )
