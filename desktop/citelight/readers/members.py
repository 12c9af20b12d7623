"""Read the files inside a file, such as a message's attachments, and open one again to show a citation.

A container's reader module has a function `members(original)` that lists them, always in the same order. A member's
number is its place in that list. Citations and recognised pages are stored under it, so new members go at the end.
"""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from citelight.domain.blocks import Block, Document, Kind, Part, assemble
from citelight.readers import formats
from citelight.readers.file_types import reader_of
from citelight.readers.original import Original
from citelight.system import limits
from citelight.system.errors import LockedError, UnreadableError
from citelight.system.translation import tr

_NAMED = 5
"""A gap that many members share names this many of them."""


@dataclass(frozen=True)
class Member:
    name: str
    """Its extension chooses the reader. Nothing is ever written to disk under this name."""
    load: Callable[[], bytes]
    size: int = 0
    """If the container states the unpacked size, a member past the limits is refused without being loaded."""


def with_members(
    document: Document, container: Original, members: Iterable[Member], noun: str = "attachment", level: int = 2
) -> Document:
    """Return a container's own document followed by its members, each below a heading such as "Attachment: a.pdf"."""

    def headed(number: int, member: Member) -> tuple[str, Document]:
        place = f"{noun} {member.name}"
        content = read_member(container, number, member, place, level)
        part = Part("text", place, (*container.member, number))
        heading = Block(Kind.HEADING, f"{noun.capitalize()}: {member.name}", level=level, part=part)
        return f"{noun.capitalize()} {member.name}", replace(content, blocks=(heading, *content.blocks))

    return joined(document, (headed(number, member) for number, member in enumerate(members)))


def read_member(container: Original, number: int, member: Member, place: str, level: int = 0) -> Document:
    """Read one member, with `place` before each block's own place and its headings moved `level` levels down.

    A member that cannot be read gives a document without blocks, whose gap says why.
    """
    try:
        limits.ATTACHMENT_DEPTH.check(len(container.member) + 1)
        limits.PACKED_FILES.count(1)
        reader_of(member.name)
        limits.FILE.check(member.size)
        limits.UNPACKED.count(member.size)
        with formats.explained():
            original = _opened(container, number, member)
        limits.UNPACKED.count(max(original.size - member.size, 0))
        document = formats.read_original(original)
    except UnreadableError as error:
        return Document("", (), gaps=(str(error),), locked=int(isinstance(error, LockedError)))

    def within(part: Part) -> Part:
        return Part(part.look, ", ".join(filter(None, (place, part.name))), part.member or original.member)

    blocks = (replace(block, part=within(block.part)) for block in demoted(document.blocks, level))
    return replace(document, blocks=tuple(blocks))


def joined(document: Document, contents: Iterable[tuple[str, Document]]) -> Document:
    """Append what was read of members to a document. Each comes with the name by which its gaps are reported."""
    blocks, unscanned, locked = list(document.blocks), list(document.unscanned), document.locked
    names_by_gap: defaultdict[str, list[str]] = defaultdict(list)
    characters = len(document.text)
    for name, content in contents:
        characters += len(content.text)
        limits.CHARACTERS.check(characters)
        blocks += content.blocks
        unscanned += content.unscanned
        locked += content.locked
        for gap in content.gaps:
            names_by_gap[gap].append(name)
    gaps = (*document.gaps, *(f"{_listed(names)}: {gap}" for gap, names in names_by_gap.items()))
    return replace(assemble(blocks, document.pages, gaps, unscanned), locked=locked)


def member_at(original: Original, numbers: Sequence[int]) -> Original:
    """Open the member that these numbers lead to, one for each level of nesting."""
    for number in numbers:
        container, reader = formats.identified(original)
        original = _opened(container, number, list(reader.members(container))[number])
    return original


def demoted(blocks: Iterable[Block], levels: int = 1) -> Iterator[Block]:
    """Move the headings among these blocks some levels down."""
    return (replace(block, level=block.level + levels) if block.kind is Kind.HEADING else block for block in blocks)


def _opened(container: Original, number: int, member: Member) -> Original:
    data, numbers = member.load(), (*container.member, number)
    return replace(container, name=member.name, stream=io.BytesIO(data), size=len(data), member=numbers)


def _listed(names: Sequence[str]) -> str:
    first = ", ".join(names[:_NAMED])
    if len(names) > _NAMED:
        return tr("{names} and {count} more", names=first, count=f"{len(names) - _NAMED:,}")
    return first
