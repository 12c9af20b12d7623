"""Read JSON. An object's plain values stand together, under headings made of the keys above them."""

import json
from collections.abc import Iterator

from citelight.domain.blocks import Block, Document, Kind, assemble, one_line
from citelight.readers import code
from citelight.readers.original import Original
from citelight.system import limits

_SHORT = 400


class _Object(list[tuple[str, object]]):
    """An object is kept as a list of pairs, since a key may come twice."""


def read(original: Original) -> Document:
    source = original.text()
    texts = filter(str.strip, source.split("\n")) if original.suffix == ".jsonl" else [source]
    try:
        # Numbers keep their spelling.
        values = [json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=_Object) for text in texts]
    except ValueError:  # it may have comments, or be cut short
        return assemble(code.blocks_of(source))
    return assemble(_blocks(values[0] if len(values) == 1 else values, 1))


def _blocks(value: object, depth: int) -> Iterator[Block]:
    limits.NESTING.check(depth)
    if not isinstance(value, list) or (depth > 2 and _is_short(value)):
        yield Block(Kind.ITEM, one_line(_inline(value)), level=1)
    elif isinstance(value, _Object):
        plain = [(key, item) for key, item in value if _is_plain(item)]
        yield from (Block(Kind.ITEM, one_line(f"{key}: {_inline(item)}"), level=1) for key, item in plain)
        for key, item in value:
            if not _is_plain(item):
                yield Block(Kind.HEADING, one_line(key), level=depth)
                yield from _blocks(item, depth + 1)
    else:
        for item in value:
            yield from _blocks(item, max(depth + 1, 3))


def _is_plain(value: object) -> bool:
    return not isinstance(value, list) or not any(isinstance(item, list | tuple) for item in value)


def _is_short(value: object) -> bool:
    """Say whether a value fits on one line, looking at no more of it than would fit."""
    room, waiting = _SHORT, [value]
    while waiting and room > 0:
        item = waiting.pop()
        if isinstance(item, list | tuple):
            waiting += item[:_SHORT]
        room -= len(item) if isinstance(item, str) else 1
    return room > 0


def _inline(value: object) -> str:
    if isinstance(value, _Object):
        return "; ".join(f"{key}: {_inline(item) if _is_plain(item) else f'({_inline(item)})'}" for key, item in value)
    if isinstance(value, list):
        return ", ".join(_inline(item) if _is_plain(item) else f"({_inline(item)})" for item in value)
    return value if isinstance(value, str) else json.dumps(value)
