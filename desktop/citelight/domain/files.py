"""Describe the files of a collection, and how far each has been read."""

import os
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple


class Status(StrEnum):
    READY = "ready"
    WAITING = "waiting"
    SKIPPED = "skipped"
    FAILED = "failed"
    UNAVAILABLE = "unavailable"


class Stamp(NamedTuple):
    """A file's size and time of change, one of which differs once the file has changed."""

    size: int
    modified_ns: int

    @classmethod
    def of(cls, about: os.stat_result) -> "Stamp":
        return cls(about.st_size, about.st_mtime_ns)

    @property
    def day(self) -> date:
        return date.fromtimestamp(max(self.modified_ns / 1e9, 86_400))  # Windows refuses times before 1970


class Ground(NamedTuple):
    """The drive and folder that a file lay in, by which its deletion can be told from its drive's absence."""

    root_device: int
    root_inode: int
    """The root is the file's outermost linked folder, or else its own folder."""
    device: int
    """This is the device of the file's own folder."""

    @property
    def root(self) -> tuple[int, int]:
        return self.root_device, self.root_inode

    @property
    def stored(self) -> str:
        return " ".join(map(str, self))  # Windows' numbers can be too large for SQLite


Absence = Literal["unreachable", "online"]


Outcome = Literal["read", "scanning", "locked", "skipped", "failed"]


class Sighting(NamedTuple):
    stamp: Stamp
    ground: Ground
    is_placeholder: bool

    @property
    def absence(self) -> Absence | None:
        return "online" if self.is_placeholder else None


@dataclass(frozen=True, slots=True)
class File:
    id: int
    collection: int
    location: str
    """This is its path, as text, since a collection can have so many files that making a Path for each is slow."""
    name: str
    stamp: Stamp
    ground: Ground
    status: Status
    reason: str | None
    absence: Absence | None
    document: int | None
    digest: str | None
    is_locked: bool
    """Whether the file, or an attachment of it, needs a password."""
    is_held: bool
    """Whether it is one of many pictures, which are read only if the user agrees."""
    pages: int | None

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def has_problem(self) -> bool:
        return self.reason is not None and self.status is not Status.WAITING
