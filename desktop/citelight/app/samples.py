"""Install the built-in collection, so that a first question needs no documents of one's own."""

import shutil
import tomllib

from citelight.indexing import linking
from citelight.storage.library import Library
from citelight.system import paths

NAME = "Samples"
QUESTIONS: list[str] = tomllib.loads((paths.resources() / "samples.toml").read_text("utf-8"))["questions"]


def count() -> int:
    return len(list((paths.resources() / "samples").iterdir()))


def install(library: Library) -> None:
    """Create the collection from copies in the library's folder, where an upgrade of the app does not move them."""
    folder = library.home / "samples"
    folder.mkdir(exist_ok=True)
    copies = [folder / original.name for original in sorted((paths.resources() / "samples").iterdir())]
    for copy in copies:
        shutil.copyfile(paths.resources() / "samples" / copy.name, copy)
    with library.database.transaction():
        if not library.collections.has_had_any():
            linking.add(library, library.collections.create(NAME), copies)
