"""All that the window shows of the library, read in one go."""

from dataclasses import dataclass

from citelight.domain.files import File, Status
from citelight.domain.library import Chat, Collection
from citelight.storage.library import Library
from citelight.system.translation import tr, trn
from citelight.ui.editing import OWN_DOCUMENTS


@dataclass(frozen=True)
class Overview:
    collections: list[Collection]
    current: Collection
    files: list[File]
    troubled: list[File]
    chats: list[Chat]
    matching_chats: set[int] | None
    summary: str


def look_at(library: Library, wanted: int | None, chat_words: str) -> Overview:
    if not library.collections.all():
        library.collections.create(OWN_DOCUMENTS)
    collections = library.collections.all()
    current = next((collection for collection in collections if collection.id == wanted), collections[0])
    files = sorted(library.files.of(current.id), key=lambda file: file.name.casefold())
    troubled = [file for file in files if file.has_problem]
    matching = library.chats.matching(current.id, chat_words) if chat_words.strip() else None
    return Overview(collections, current, files, troubled, library.chats.of(current.id), matching, _summary(files))


def _summary(files: list[File]) -> str:
    ready = sum(file.status is Status.READY for file in files)
    waiting = sum(file.status is Status.WAITING for file in files)
    parts = [trn("{n:,} document ready", "{n:,} documents ready", ready)] if ready else []
    parts += [tr("{waiting:,} waiting to be read", waiting=waiting)] if waiting else []
    parts += (
        [tr("{absent:,} unavailable", absent=absent)] if (absent := sum(bool(file.absence) for file in files)) else []
    )
    parts += [tr("{others:,} not read", others=others)] if (others := len(files) - ready - waiting - absent) else []
    return ", ".join(parts)
