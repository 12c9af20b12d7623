"""Back the library up, and put a backup in its place. The archive code is imported only when it is needed."""

from pathlib import Path

from citelight.app.saving import save_with
from citelight.storage.library import Library
from citelight.system import paths


class Backups:
    def __init__(self, library: Library) -> None:
        self._library = library

    def write(self, path: Path) -> None:
        from citelight.storage import backup

        save_with(self._library, path, lambda draft: backup.write(self._library, draft))

    def unpack(self, path: Path) -> None:
        """Check a backup and make it ready for `restore`, without touching the open library."""
        from citelight.storage import backup

        backup.unpack(self._library.home, path)


def restore(path: Path | None = None) -> None:
    """Replace the closed library with a backup or, given no path, with the one that was last unpacked."""
    from citelight.storage import backup

    if path:
        backup.unpack(paths.home(), path)
    backup.restore(paths.home())
