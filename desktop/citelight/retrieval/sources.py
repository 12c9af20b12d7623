"""Find the documents that a search looks in. They are kept between questions, until any file changes."""

import functools
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path

import regex

from citelight.domain.documents import Source
from citelight.domain.files import File
from citelight.domain.question import Scope
from citelight.retrieval.file_names import parsed
from citelight.storage.library import Library
from citelight.system.errors import QuestionError
from citelight.system.filesystem import resolved
from citelight.system.paths import printable
from citelight.system.translation import tr
from citelight.text.terms import ENGLISH_FUNCTION_WORDS, terms

NAME_PART = regex.compile(r"(?V1)\p{Lu}?[\p{L}--\p{Lu}]+|\p{Lu}+(?!\p{Ll})|\d+")


class Sources(dict[int, Source]):
    """Some documents, by their ids. The mapping is never changed once it is made."""

    @functools.cached_property
    def languages(self) -> list[str]:
        return sorted({source.language for source in self.values()})

    @functools.cached_property
    def collections(self) -> set[int]:
        return {source.collection for source in self.values()}

    @functools.cached_property
    def passages(self) -> int:
        return sum(source.passages for source in self.values())

    @functools.cached_property
    def by_name(self) -> dict[str, list[int]]:
        """For each word, year, day or code in the names of files and their folders, its documents."""
        found: dict[str, list[int]] = {}
        for document, source in self.items():
            for key in _name_keys(source.title).union(*map(_name_keys, source.folders)):
                found.setdefault(key, []).append(document)
        return found

    @functools.cached_property
    def by_party(self) -> dict[str, "Sources"]:
        """The documents about each name that `parties.documents_about` has looked up so far."""
        return {}

    def only(self, documents: Iterable[int]) -> "Sources":
        return Sources({document: self[document] for document in documents})


def sources_in(library: Library, scope: Scope) -> Sources:
    """Return the documents in scope. Identical copies count once."""
    return _sources_in(library, scope, library.collections.revisions())


@functools.lru_cache(maxsize=2)
def _sources_in(library: Library, scope: Scope, _revisions: object) -> Sources:
    sources = [source for collection in scope.collections for source in library.documents.sources(collection)]
    is_chosen = _chooser(library, scope)
    distinct: dict[str, Source] = {}
    for source in filter(is_chosen, sources):
        distinct.setdefault(source.digest, source)
    linked = {folder for collection in scope.collections for folder in library.folders.of(collection)}
    folders = functools.cache(lambda parent: _folder_names(parent, linked, library.home))
    return Sources({s.document: replace(s, folders=folders(s.path.parent)) for s in distinct.values()})


def _folder_names(parent: Path, linked: Collection[Path], home: Path) -> tuple[str, ...]:
    """Return the names of the folders from the linked one down to this one.

    A file that was added by itself has its own folder's name, unless it is a copy inside the library.
    """
    if parent.is_relative_to(home):
        return ()
    top = next((folder for folder in (*reversed(parent.parents), parent) if folder in linked), parent)
    return tuple(map(printable, parent.relative_to(top.parent).parts))


def files_in(library: Library, scope: Scope) -> list[File]:
    """Return the files in scope, including copies and those that could not be read."""
    files = (file for collection in scope.collections for file in library.files.of(collection))
    return list(filter(_chooser(library, scope), files))


def _chooser(library: Library, scope: Scope) -> Callable[[Source | File], bool]:
    paths = [file.path for file in library.files.of(scope.collections[0])] if scope.documents else []
    whole = {printable(path): [path] for path in paths}
    chosen = {path for wanted in scope.documents for path in whole.get(wanted) or _meant(wanted, paths)}
    types = {kind.lower().lstrip(".") for kind in scope.types}
    days = (scope.changed_from or date.min, scope.changed_to or date.max)

    def is_chosen(one: Source | File) -> bool:
        return (
            (not chosen or one.collection != scope.collections[0] or one.path in chosen)
            and (not types or one.path.suffix.lower()[1:] in types)
            and (days == (date.min, date.max) or days[0] <= one.stamp.day <= days[1])
        )

    return is_chosen


def _meant(wanted: str, paths: list[Path]) -> list[Path]:
    """Return the files with this name or path, or else all those under the folders with it."""

    def folded(parts: tuple[str, ...]) -> list[str]:
        return [unicodedata.normalize("NFC", part).casefold() for part in parts]

    tail = Path(wanted).parts
    whole = resolved(Path(wanted)) if len(tail) > 1 or wanted in (".", "..") else None
    folders = {folder for parent in {path.parent for path in paths} for folder in (parent, *parent.parents)}
    named: set[Path] = set()
    for places in (paths, folders):
        named = named or {p for p in places if p == whole or (tail and Path(printable(p)).parts[-len(tail) :] == tail)}
        named = named or {p for p in places if tail and folded(p.parts[-len(tail) :]) == folded(tail)}
    if not named:
        raise QuestionError(
            tr("There is no document or folder “{wanted}” in this collection.", wanted=printable(wanted))
        )
    return [path for path in paths if path in named or not named.isdisjoint(path.parents)]


@functools.lru_cache(maxsize=50_000)
def _name_keys(title: str) -> frozenset[str]:
    parts = [part.casefold() for part in NAME_PART.findall(title)]
    words = [part for part in parts if len(part) > 2 and part not in ENGLISH_FUNCTION_WORDS]
    codes = regex.findall(r"(?<![a-z])[a-z]\d(?!\d)|(?<!\d)\d{1,2}[a-z](?![a-z\d])", title.casefold())  # Q2, 10K
    dated = parsed(title).date
    days = [day_key(*dated[1:])] if len(dated) == 3 else []
    return frozenset([*(term for word in words for term in terms(word, "en")[:1]), *codes, *days])


def day_key(month: int, day: int) -> str:
    return f"day {month}-{day}"
