"""The chat model as the rest of the app sees it. It runs in a child process."""

import threading
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from citelight.errors import ModelError
from citelight.models.leaning import Sources
from citelight.models.template import Message
from citelight.process import Child, ChildError


class ChatModel:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._child = Child()
        self._speed: float | None = None

    def reading_speed(self, opening: Sequence[Message], stop: threading.Event | None = None) -> float:
        """Tokens a second, measured once, while the model loads and reads the start of every prompt."""
        if self._speed is None:
            try:
                self._speed = self._child.call(_warm_up, self.path, opening, stop=stop)
            except ChildError as error:
                raise self._crashed() from error
        return self._speed

    def write(
        self, messages: Sequence[Message], *, longest: int, sources: Sources = (), stop: threading.Event | None = None
    ) -> Generator[int | str, None, None]:
        """Yields counts of prompt tokens as they are read, then pieces of the reply."""
        try:
            yield from self._child.stream(_write, self.path, messages, longest, sources, stop=stop)
        except ChildError as error:
            raise self._crashed() from error

    def close(self) -> None:
        self._child.close()

    def _crashed(self) -> ModelError:
        return ModelError(
            f"The model {self.path.name} stopped working. It may be damaged, or too large for this computer. "
            "Download it again, or choose a smaller one."
        )


def _warm_up(path: Path, opening: Sequence[Message]) -> float:
    from citelight.models import llama

    return llama.warm_up(path, opening)


def _write(path: Path, messages: Sequence[Message], longest: int, sources: Sources) -> Iterator[int | str]:
    from citelight.models import llama

    return llama.write(path, messages, longest, sources)
