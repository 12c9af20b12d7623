"""Describe the models that can be chosen, and how far a download has come."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["chat", "encoder", "reranker", "checker"]


@dataclass(frozen=True)
class ModelInfo:
    """A model of the catalogue, as it stands on this computer."""

    name: str
    role: Role
    summary: str
    megabytes: int
    """The size of the download."""
    is_installed: bool
    is_shipped: bool
    """Whether it came with the package, and so cannot be deleted."""


@dataclass(frozen=True)
class DownloadProgress:
    """The bytes of a model that have arrived. Once they are all there, the model is being prepared."""

    name: str
    role: Role
    done: int
    total: int


@dataclass(frozen=True)
class MemoryShortage:
    """The megabytes of memory that a model needs, beside the fewer that the computer has."""

    needed: float
    available: float


@dataclass(frozen=True)
class Devices:
    """The processor or graphics card on which each model runs."""

    chat: str
    """This is empty until the chat model is loaded."""
    search: str
    has_left_gpu: bool
