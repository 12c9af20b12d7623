"""Write a file that the user asked for, such as an export or a backup."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.filesystem import resolved
from citelight.system.paths import printable
from citelight.system.translation import tr


def save_bytes(library: Library, path: Path, data: bytes) -> None:
    save_with(library, path, lambda draft: draft.write_bytes(data))


def save_with(library: Library, path: Path, write: Callable[[Path], object]) -> None:
    """Write a draft and then move it to the path, so that no half file is left. A user's document is never replaced."""
    if library.files.lists(resolved(path)):
        raise CitelightError(tr("{name} is one of your documents. Choose another name.", name=printable(path.name)))
    draft = path.with_name(f".{path.name}.part")
    try:
        write(draft)
        draft.replace(path)
    except OSError as error:
        raise CitelightError(
            tr(
                "{name} could not be saved: {reason}. Close it if it is open elsewhere, or try another place.",
                name=printable(path.name),
                reason=error.strerror,
            )
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
