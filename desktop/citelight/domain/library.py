"""Describe the collections and chats that a library holds."""

from dataclasses import dataclass
from typing import Any

from citelight.domain.files import File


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
    """The rows of a deleted chat, held in memory only, so that the deletion can be undone."""

    chat: list[Any]
    turns: list[Any]


@dataclass(frozen=True)
class Overview:
    """All that the window shows of the library, with one collection in view."""

    collections: list[Collection]
    current: Collection
    files: list[File]
    problem_files: list[File]
    chats: list[Chat]
    matching_chats: set[int] | None
    """The chats that have the words searched for, or None if there is no search."""
    summary: str
    """A line that says how many of the files are ready, waiting, unavailable or not read."""
