"""The whole library as one file. Linked documents are not in it, though what was read of them is."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from citelight.storage.database import Database
from citelight.storage.files import stored_path
from citelight.storage.library import DATABASE, SCRATCH, Library, locked
from citelight.system.errors import CitelightError, DamagedError
from citelight.system.paths import printable
from citelight.system.translation import tr

_OWN_FILES = "files.json"
"""This member lists where each of the library's own files lay, by its name in the archive."""
_OWN_FOLDERS = ("copies", "samples")


def write(library: Library, path: Path) -> None:
    with _scratch(library.home) as scratch:
        library.database.copy_to(scratch / DATABASE)
        with closing(Database(scratch / DATABASE)) as copy:
            copy.run("DELETE FROM scans WHERE digest NOT IN (SELECT digest FROM files WHERE digest NOT NULL)")
            copy.run("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM passages)")
            copy.run("INSERT INTO keywords (keywords) VALUES ('optimize')")
            copy.rewrite()  # so that nothing deleted travels along
            listed = {stored_path(stored) for (stored,) in copy.rows("SELECT path FROM files")}
        own = {
            printable(file.relative_to(library.home).as_posix()): file
            for file in listed
            if any(file.is_relative_to(library.home / folder) for folder in _OWN_FOLDERS) and file.is_file()
        }
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(scratch / DATABASE, DATABASE)
            archive.writestr(_OWN_FILES, json.dumps({name: os.fsencode(file).hex() for name, file in own.items()}))
            for name, file in own.items():
                archive.write(file, name)
    shutil.rmtree(scratch)


def unpack(home: Path, path: Path) -> None:
    """Check a backup and make it ready for `restore`. The library is not touched."""
    try:
        with _scratch(home) as scratch, zipfile.ZipFile(path) as archive:
            own: dict[str, str] = json.loads(archive.read(_OWN_FILES))
            if not all(_is_own(PurePosixPath(name)) for name in own):
                raise ValueError
            if sum(member.file_size for member in archive.infolist()) * 2 > shutil.disk_usage(home).free:
                raise CitelightError(tr("The disk is too full for this backup. Free some space and try again."))
            archive.extract(DATABASE, scratch)
            # Under the name that this system can give it.
            moved = [(home / Path(archive.extract(n, scratch)).relative_to(scratch), old) for n, old in own.items()]
            with closing(sqlite3.connect(scratch / DATABASE)) as raw:
                if raw.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise ValueError
                raw.execute("SELECT 1 FROM collections")
            with closing(Database(scratch / DATABASE)) as staged:
                for table in ("files", "copies"):
                    sql = f"UPDATE OR REPLACE {table} SET path = ? WHERE path = ?"
                    staged.run_many(sql, ((os.fsencode(new), bytes.fromhex(old)) for new, old in moved))
                dates = dict(staged.rows("SELECT path, modified_ns FROM files"))
            for new, _ in moved:  # a file's date decides which version is the newer
                date = dates[os.fsencode(new)]
                os.utime(scratch / new.relative_to(home), ns=(date, date))
    except (zipfile.BadZipFile, zlib.error, sqlite3.Error, KeyError, ValueError, TypeError, EOFError) as error:
        raise CitelightError(
            tr(
                "{name} is not a Citelight backup, or is damaged. Choose another. Nothing was changed.",
                name=printable(path.name),
            )
        ) from error
    except OSError as error:
        raise CitelightError(
            tr(
                "{name} could not be read: {reason}. Check its drive. Nothing was changed.",
                name=printable(path.name),
                reason=error.strerror,
            )
        ) from error


def restore(home: Path) -> None:
    """Put what was unpacked in the place of the closed library. The database changes in one transaction."""
    scratch = home / SCRATCH
    try:
        with locked(home), closing(Database(scratch / DATABASE)) as staged:
            for folder in _OWN_FOLDERS:
                if (scratch / folder).is_dir():
                    shutil.copytree(scratch / folder, home / folder, dirs_exist_ok=True)
            # What the old library leaves behind is erased like anything else that was deleted.
            staged.run_many("INSERT OR IGNORE INTO copies VALUES (?)", _copies_or_set_aside(home / DATABASE))
            staged.run("INSERT INTO erasures (reason, collection_id) VALUES ('deleted', 0)")
            for seal in (home / "chroma").glob("*.seal"):
                seal.unlink()
            staged.copy_to(home / DATABASE)
    except OSError as error:
        raise CitelightError(
            tr(
                "The backup could not be restored: {reason}. Check the disk's free space. Nothing was lost.",
                reason=error.strerror,
            )
        ) from error


def _copies_or_set_aside(path: Path) -> list[tuple[bytes]]:
    try:
        with closing(Database(path)) as live:
            return live.rows("SELECT path FROM copies")
    except DamagedError:
        aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=path.parent))  # it may hold what the backup lacks
        for part in list(path.parent.glob(f"{path.name}*")):
            part.replace(aside / part.name)
        return []


def _is_own(name: PurePosixPath) -> bool:
    return len(name.parts) > 1 and name.parts[0] in _OWN_FOLDERS and ".." not in name.parts


@contextmanager
def _scratch(home: Path) -> Iterator[Path]:
    """Provide an empty scratch folder, and delete it again if anything fails."""
    shutil.rmtree(folder := home / SCRATCH, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
