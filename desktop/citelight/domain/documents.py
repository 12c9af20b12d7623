"""Describe a document that has been read, and the passages that it was cut into."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from citelight.domain.blocks import Span
from citelight.domain.files import Stamp
from citelight.system.paths import printable
from citelight.system.translation import tr


@dataclass(frozen=True, slots=True)
class Source:
    """A document, seen through one of the files that hold it."""

    document: int
    collection: int
    digest: str
    language: str
    opening: str
    pages: int | None
    passages: int
    path: Path
    stamp: Stamp
    """Its size is -1 where the file may have changed since this was read from it."""
    folders: tuple[str, ...] = ()
    """In a search, these name the folders that the file lies in, from the linked one down."""

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def title(self) -> str:
        return " ".join(printable(self.path.stem).replace("_", " ").split())

    @property
    def title_in_folder(self) -> str:
        """The title after its folders, but for the linked one, which seldom tells one document from another."""
        return ", ".join([*self.folders[1:], self.title])


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    page: int | None
    heading: str
    """This holds the headings above the passage, joined by " > "."""
    columns: str
    """This is the header of the table that the passage's rows belong to, if any."""
    sentences: tuple[Span, ...]
    """These are the spans within `text` of its sentences, rows and headings."""
    text: str
    place: str = ""
    """This names its sheet, slide, page or attachment, in words."""
    rows: tuple[tuple[int, int], ...] = ()
    """In a sheet, each pair gives where a row starts in the document's text, and that row's number."""
    id: int = 0
    document: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def within(self, start: int, end: int) -> "Passage | None":
        """Return the passage with only the sentences that begin in a span of the document, or None if none do."""
        kept = tuple(span for span in self.sentences if start <= self.start + span[0] < end)
        return replace(self, sentences=kept) if kept else None

    def place_of(self, start: int, end: int) -> str:
        """Return in words where a span of the document's text lies: its place and rows, or else its heading."""
        numbers = [number for at, number in self.rows if at <= start][-1:]
        numbers += [number for at, number in self.rows if start < at < end]
        rows = ""
        if len(numbers) > 1:
            rows = tr("rows {first}–{last}", first=numbers[0], last=numbers[-1])
        elif numbers:
            rows = tr("row {number}", number=numbers[0])
        return ", ".join(filter(None, (self.place, rows))) or self.heading.rpartition(" > ")[2]

    @property
    def in_context(self) -> str:
        """The text that the encoder reads. The file's name is left out, so that a rename changes no vector."""
        context = [part for part in (self.heading, self.columns) if part and part not in self.text]
        return "\n".join([*context, self.text])

    @property
    def key(self) -> bytes:
        return hashlib.blake2b(self.in_context.encode(), digest_size=16).digest()
