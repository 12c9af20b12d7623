"""List, create and rename collections, and look at what they hold."""

from collections.abc import Iterable
from pathlib import Path

from citelight.app import samples
from citelight.domain.files import File, Status
from citelight.domain.library import Collection, Overview
from citelight.indexing.walk import is_under
from citelight.storage.library import Library
from citelight.system.translation import tr, trn

_OWN_DOCUMENTS = tr("My documents")


class Collections:
    def __init__(self, library: Library) -> None:
        self._library = library

    def all(self) -> list[Collection]:
        return self._library.collections.all()

    def named(self, name: str) -> int:
        """Return the id of the collection with this name, or raise an error if there is none."""
        return self._library.collections.named(name)

    def create(self, name: str) -> int:
        return self._library.collections.create(name)

    def find_or_create(self, name: str) -> int:
        return self._library.collections.find(name) or self.create(name)

    def for_own_documents(self, in_view: int | None) -> int:
        """Return the collection that takes dropped files: the one in view, unless that holds the samples."""
        for collection in self.all():
            if collection.id == in_view and collection.name != samples.NAME:
                return collection.id
        return self.find_or_create(_OWN_DOCUMENTS)

    def rename(self, collection: int, name: str) -> None:
        self._library.collections.rename(collection, name)

    def files(self, collection: int) -> list[File]:
        return self._library.files.of(collection)

    def files_under(self, collection: int, paths: Iterable[Path]) -> list[File]:
        """Return the collection's files that are among these paths, or lie in a folder among them."""
        roots = set(map(str, paths))
        return [file for file in self.files(collection) if is_under(file.location, roots)]

    def overview(self, wanted: int | None, chat_words: str) -> Overview:
        """Read what the window shows of the wanted collection, or else of the first. An empty library is given one."""
        if not self.all():
            self.create(_OWN_DOCUMENTS)
        collections, chats = self.all(), self._library.chats
        current = next((collection for collection in collections if collection.id == wanted), collections[0])
        files = sorted(self.files(current.id), key=lambda file: file.name.casefold())
        problem_files = [file for file in files if file.has_problem]
        matching = chats.matching(current.id, chat_words) if chat_words.strip() else None
        return Overview(collections, current, files, problem_files, chats.of(current.id), matching, _summary(files))


def _summary(files: list[File]) -> str:
    ready = sum(file.status is Status.READY for file in files)
    waiting = sum(file.status is Status.WAITING for file in files)
    absent = sum(bool(file.absence) for file in files)
    others = len(files) - ready - waiting - absent
    parts = []
    if ready:
        parts.append(trn("{n:,} document ready", "{n:,} documents ready", ready))
    if waiting:
        parts.append(tr("{waiting:,} waiting to be read", waiting=waiting))
    if absent:
        parts.append(tr("{absent:,} unavailable", absent=absent))
    if others:
        parts.append(tr("{others:,} not read", others=others))
    return ", ".join(parts)
