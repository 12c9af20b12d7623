"""Describe the collections and chats that a library holds."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    files: int


@dataclass(frozen=True)
class Chat:
    id: int
    title: str


@dataclass(frozen=True)
class SavedTurn:
    id: int
    question: str
    answer: str
    is_right: bool | None


@dataclass(frozen=True)
class Deleted:
    """A chat's rows, held in memory only."""

    chat: list[Any]
    turns: list[Any]
