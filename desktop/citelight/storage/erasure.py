"""Erase what was deleted from every file that the library keeps. Triggers note in `erasures` that this is due."""

from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.system.translation import tr


def is_removal_due(library: Library) -> bool:
    """Return whether a removed document is still to be erased, which may throw away what Chroma is given now."""
    return bool(library.database.value("SELECT 1 FROM erasures WHERE reason = 'removed'"))


def erase(library: Library, *, closing: bool = False) -> None:
    """Erase what was deleted. Nothing may be indexing meanwhile.

    This rewrites the whole database, so after a mere edit it waits for the app to close.
    """
    database = library.database
    with database.transaction():
        if library.scans.delete_unused():
            database.run("INSERT INTO erasures (reason, collection_id) VALUES ('deleted', 0)")
    due = database.rows("SELECT id, reason, collection_id FROM erasures")
    removed = {collection for _, reason, collection in due if reason == "removed"}
    # Chroma keeps a deleted vector in its files, so those are made anew.
    library.index.drop(removed)
    done = ((id_,) for id_, reason, _ in due if reason == "removed")
    database.run_many("UPDATE erasures SET reason = 'unindexed' WHERE id = ?", done)
    if deleted := library.vectors.deleted():
        library.index.delete({c: ids for c, ids in deleted.items() if c not in removed})
        library.vectors.drop_unused([id_ for ids in deleted.values() for id_ in ids])
    if any(closing or reason != "edited" for _, reason, _ in due):
        library.copies.delete_unused()
        for backup in database.backups():
            backup.unlink()
        try:
            if any(reason != "deleted" for _, reason, _ in due):
                database.run("INSERT INTO keywords (keywords) VALUES ('optimize')")  # its segments keep deleted words
            if database.rewrite():
                database.run_many("DELETE FROM erasures WHERE id = ?", ((id_,) for id_, _, _ in due))
        except CitelightError as error:
            if closing:  # until then, a disk too full for this must not hold up the rest
                raise CitelightError(
                    tr("What was deleted could not be erased for good yet. {reason}", reason=error)
                ) from error
