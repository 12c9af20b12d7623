"""The requests that the chat model's child process serves.

The app must not import llama.cpp, so it names a method of `Llama` by the function of the same name here.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar, TypeVarTuple

from citelight.models.message import Message
from citelight.models.placement import Placement

if TYPE_CHECKING:
    from citelight.models.llama import Llama

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# llama.cpp starts every driver that it finds even for no layers, and the driver may be what crashed.
_NO_GPU = {
    "CUDA_VISIBLE_DEVICES": "-1",
    "HIP_VISIBLE_DEVICES": "-1",
    "GGML_DISABLE_VULKAN": "1",
    "GGML_METAL_DEVICES": "0",
}


class Request(Generic[T]):
    """One of this module's methods, with the arguments that follow the model."""

    def __init__(self, method: Callable[["Llama", *Arguments], Iterator[T]], *arguments: *Arguments) -> None:
        self.method: Callable[..., Iterator[T]] = method
        self.arguments: tuple[object, ...] = arguments


def serve(path: Path, use_gpu: bool, request: Request[T]) -> Iterator[Placement | T]:
    """Yield where the model is placed, load it if need be, and then yield the request's results."""
    if not use_gpu:
        os.environ.update(_NO_GPU)
    from citelight.models import llama

    placement = llama.placed(path, use_gpu)
    yield placement
    yield from request.method(llama.loaded(path, placement), *request.arguments)


def warm_up(model: "Llama", opening: Sequence[Message]) -> Iterator[int]:
    return model.warm_up(opening)


def room_after(model: "Llama", messages: Sequence[Message]) -> Iterator[int]:
    return model.room_after(messages)


def write(
    model: "Llama", messages: Sequence[Message], begun: str, written: str, longest: int, grammar: str
) -> Iterator[int | str]:
    return model.write(messages, begun, written, longest, grammar)


def odds(
    model: "Llama", messages: Sequence[Message], begun: str, options: Sequence[str]
) -> Iterator[int | list[float]]:
    return model.odds(messages, begun, options)


def replies(
    model: "Llama", messages: Sequence[Message], begun: str, longest: int, grammar: str, least: float, most: int
) -> Iterator[int | tuple[str, float]]:
    return model.replies(messages, begun, longest, grammar, least, most)
