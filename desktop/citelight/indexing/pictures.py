"""Hold back a great many new pictures, which are more likely holiday photos than documents, until the user agrees."""

from collections.abc import Iterable

from citelight.domain.files import File, Status
from citelight.readers.file_types import is_picture

MOST_UNASKED = 100


def to_hold(new: Iterable[str], known: Iterable[File]) -> set[str]:
    """Return the new pictures if there are too many to read unasked, and otherwise none.

    Those that are still waiting count too, since a folder that is being copied arrives in parts.
    """
    pictures = set(filter(is_picture, new))
    waiting = sum(file.status is Status.WAITING and is_picture(file.name) for file in known) if pictures else 0
    return pictures if len(pictures) + waiting > MOST_UNASKED else set()
