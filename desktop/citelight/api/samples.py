"""The built-in collection, so that a first question needs no documents of one's own."""

import shutil
import tomllib

from citelight import folders
from citelight.indexing import linking
from citelight.library.store import Library

NAME = "Samples"
QUESTIONS: list[str] = tomllib.loads((folders.resources() / "samples.toml").read_text("utf-8"))["questions"]


def count() -> int:
    return len(list((folders.resources() / "samples").iterdir()))


def install(library: Library) -> None:
    """The files are copied into the library, where an upgrade of the app does not move them."""
    folder = library.home / "samples"
    folder.mkdir(exist_ok=True)
    copies = [folder / original.name for original in sorted((folders.resources() / "samples").iterdir())]
    for copy in copies:
        shutil.copyfile(folders.resources() / "samples" / copy.name, copy)
    with library.database.transaction():
        if not library.collections.has_had_any():
            linking.add(library, library.collections.create(NAME), copies)
