"""Have files read again when Citelight's reader for their format has changed."""

from citelight.domain.files import File
from citelight.indexing.pictures import to_hold
from citelight.readers.file_types import READERS, USES_OTHER_READERS, VERSIONS
from citelight.storage.library import Library


def queue_outdated(library: Library) -> None:
    """Queue the files that an older reader has read or refused. This does nothing a second time."""
    database = library.database
    stored = dict(database.rows("SELECT reader, version FROM reader_versions"))
    if not (changed := {reader for reader, version in VERSIONS.items() if stored.get(reader) != version}):
        return
    with database.transaction():
        with_members = library.layout.with_members()

        def is_affected(file: File) -> bool:
            reader = READERS.get(file.path.suffix.lower())
            return reader in changed or reader in USES_OTHER_READERS or file.document in with_members

        for collection in library.collections.all():
            files = list(filter(is_affected, library.files.of(collection.id)))
            library.files.mark_outdated(file for file in files if file.document)
            refused = [file for file in files if file.has_problem and not (file.document or file.is_held)]
            # Pictures of a kind that was not read before are as good as new.
            held = to_hold((file.location for file in refused if not file.digest), ())
            library.files.retry(file for file in refused if file.location not in held)
            library.files.hold(file for file in refused if file.location in held)
        database.run_many("INSERT OR REPLACE INTO reader_versions VALUES (?, ?)", VERSIONS.items())
