"""The nouns by which people speak of their documents: files, PDFs, invoices."""

from dataclasses import dataclass
from pathlib import Path

from citelight.library.documents import Source
from citelight.reading.kinds import PICTURE, READERS
from citelight.search.sources import Sources
from citelight.surveying.words import Word, Words, pattern, stem, stems, vocabulary

ANY = vocabulary(
    "document doc file source text upload attachment dokument dokumente datei dateien documento archivo fichier"
)
COLLECTION = vocabulary("collection library folder corpus database knowledge base workspace archive everything")
USUAL = vocabulary(
    """invoice receipt bill contract agreement lease nda report statement letter memo cv resume paper article policy
    manual handbook guide book form order quote quotation proposal payslip certificate filing transcript minutes note
    thesis essay study application ticket rechnung rechnungen factura facture"""
)
_WORD_FILES = pattern(r"word(?= (doc|file))")
_FORMATS = {
    "pdf": ("pdf.",),
    "docx word": ("word.",),
    "spreadsheet workbook excel xlsx csv": ("sheets.",),
    "email mail": ("mail.",),
    "presentation deck powerpoint pptx": ("slides",),
    "picture image photo": (PICTURE,),
    "markdown": ("markdown",),
    "ebook epub": ("web.epub",),
}
_READERS_OF = {stem(word): readers for words, readers in _FORMATS.items() for word in words.split()}
_TITLE = 200


@dataclass(frozen=True)
class Genre:
    """All documents, if it has no nouns."""

    nouns: tuple[Word, ...] = ()
    is_opposite: bool = False

    @property
    def described(self) -> str:
        """What its documents have in common, as the end of a sentence."""
        parts = [
            f"are {noun.text.removesuffix('s').upper() if len(noun.stem) < 5 else noun.text.removesuffix('s')} files"
            if noun.stem in _READERS_OF
            else f"have “{noun.text.lower().removesuffix('s')}” in their name, folder or title"
            for noun in self.nouns
        ]
        text = " and ".join(parts)
        return text.replace("are ", "are not ", 1).replace("have ", "do not have ", 1) if self.is_opposite else text

    def includes(self, path: Path, opening: str = "") -> bool:
        named = set(stems(f"{path.parent.name} {path.stem} {opening[:_TITLE]}")) if self.nouns else set()
        return (self.is_opposite and bool(self.nouns)) != all(
            _is_format(noun.stem, path) if noun.stem in _READERS_OF else noun.stem in named for noun in self.nouns
        )

    def among(self, sources: Sources) -> list[Source]:
        found = (source for source in sources.values() if self.includes(source.path, source.opening))
        return sorted(found, key=lambda source: in_name_order(source.name))


def _is_format(noun: str, path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix[1:] == noun if f".{noun}" in READERS else READERS.get(suffix, "").startswith(_READERS_OF[noun])


def in_name_order(name: str) -> list[tuple[int, str]]:
    """With invoice 9 before invoice 10."""
    return [(int(w.text), "") if w.text.isdecimal() else (-1, w.text.casefold()) for w in Words(name[:200])]


def is_noun(word: Word, words: Words, sources: Sources) -> bool:
    """Whether it could stand for some of these documents."""
    if word.text.lower().endswith(("ed", "ing")) and word.stem != "file":
        return False
    if word.stem == "word":
        return bool(_WORD_FILES.match(words.text, word.start))
    is_shared = word.text.islower() and len(sources.by_name.get(word.stem, ())) > max(1, len(sources) / 4)
    return (
        (word.stem in ANY and word.text.lower() not in ("upload", "filed"))
        or word.stem in _READERS_OF
        or word.stem in USUAL
        or is_shared
    )


def take_nouns(words: Words, sources: Sources) -> tuple[list[Word], Genre]:
    nouns = [word for word in words if is_noun(word, words, sources)]
    for noun in nouns:
        words.blank(noun.start, noun.end)
    return nouns, Genre(tuple(noun for noun in nouns if noun.stem not in ANY))


def is_format(noun: Word) -> bool:
    return noun.stem in _READERS_OF


def is_plural(noun: Word) -> bool:
    return noun.text.lower().endswith(("s", "en", "te")) and not noun.text.endswith(("'s", "’s", "sis", "ote"))
