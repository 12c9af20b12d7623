"""Read RTF. striprtf decodes it, after a pass that drops hidden and deleted text and marks the structure."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, font_table_group, rtf_to_text

from citelight.domain.blocks import Block, Document, Kind, assemble, one_line
from citelight.readers.lines import LIST_MARKER
from citelight.readers.original import Original
from citelight.readers.tables import Cell, names_columns, table_blocks
from citelight.system import limits
from citelight.system.errors import UnreadableError
from citelight.system.translation import tr

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_HEADING_STYLE = re.compile(r"\\s(\d+)\b[^;{}]{0,2000}?\b(?:[hH]eading (\d)|Title);")
_CELL, _ROW, _LEVEL, _RAISED = "\ufdd2", "\ufdd3", "\ufdd4", "\ufdd5"
_ASIDE = re.compile(r"footnote|annotation|shptxt|(header|footer)[lrf]?")
"""These groups hold text that is shown apart from its paragraph."""
_SHOWN = {"listtext", "pntext", "field", "fldrslt", "shp", "shpinst"}
_SLACK = 40
"""The edges of one column may differ by this many twentieths of a point."""
_SETTINGS = {"ansicpg", "deff", "uc", "f"}


@dataclass(frozen=True)
class _State:
    out: list[str]
    is_skipped: bool = False
    is_hidden: bool = False
    is_deleted: bool = False
    is_in_table: bool = False
    level: int = 0


def read(original: Original) -> Document:
    source = original.data().decode("latin-1").lstrip("\xef\xbb\xbf \r\n")
    if not source.startswith("{\\rtf"):
        raise UnreadableError(tr("This is not rich text, although its name says so. Save it again as .docx."))
    marked = "".join(_marked(source))
    text = rtf_to_text(marked, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub(rf"(?<=\d){_RAISED}(?=-?\d)", "^", text).replace(_RAISED, "")
    return assemble(_blocks(text.split("\n")))


def _escaped(mark: str) -> str:
    return rf"{{\uc0\u{ord(mark)} }}"


def _marked(source: str) -> Iterator[str]:
    headings = {style: int(level or 0) + 1 for style, level in _HEADING_STYLE.findall(source[:200_000])}
    outputs: list[list[str]] = [[]]
    stack, position, opens = [_State(outputs[0])], 0, False
    edges = ""
    while stack and (token := _TOKEN.match(source, position)):
        text, word, number, position = token[0], token[1], token[2], token.end()
        state = stack[-1]
        if text == "{":
            limits.NESTING.check(len(stack))
            stack.append(state)
            state.out.append(text)
        elif text == "}":
            stack.pop().out.append(r"\par}" if stack and stack[-1].out is not state.out else text)
        elif word == "bin":
            position += max(int(number or 0), 0)
        elif opens and word and _ASIDE.fullmatch(word) and not (state.is_hidden or state.is_deleted):
            outputs.append([state.out.pop()])
            stack[-1] = _State(outputs[-1])
        elif opens and (text == "\\*" or word in destinations or word == "nonesttables"):
            stack[-1] = replace(state, is_skipped=stack[-2].is_skipped if word in _SHOWN else True)
        elif word in ("trowd", "clvmrg", "cellx") and not state.is_skipped:
            edges = "" if word == "trowd" else edges + ("^" if word == "clvmrg" else f"{number or 0} ")
        elif word and (changed := _changed(state, word, number, headings)):
            stack[-1] = changed
        elif word in _SETTINGS or not (state.is_skipped or state.is_hidden or state.is_deleted):
            state.out.append(_piece(state, text, word, edges))
        opens = text == "{" or (opens and (text == "\\*" or text.isspace()))
    body, *asides = ("".join(output) for output in outputs)
    yield from ("{", font_table_group(source), body, r"\par ", *dict.fromkeys(asides), "}")


def _changed(state: _State, word: str, number: str | None, headings: dict[str, int]) -> _State | None:
    match word:
        case "v":
            return replace(state, is_hidden=number != "0")
        case "deleted":
            return replace(state, is_deleted=number != "0")
        case "plain":
            return replace(state, is_hidden=False, is_deleted=False)
        case "pard":
            return replace(state, is_in_table=False, level=0)
        case "intbl":
            return replace(state, is_in_table=True)
        case "s":
            return replace(state, level=headings.get(number or "", 0))
        case "outlinelevel":
            return replace(state, level=int(number or 0) + 2 if int(number or 0) < 9 else 0)
    return None


def _piece(state: _State, text: str, word: str | None, edges: str) -> str:
    if word in ("cell", "row"):
        return _escaped(_CELL) if word == "cell" else _escaped(_ROW) + edges + r"\par "
    is_end = word == "par" or text in ("\\\n", "\\\r")
    if word in ("line", "nestcell") or (is_end and state.is_in_table):
        return r"\tab "
    if is_end:
        return _escaped(_LEVEL) * state.level + r"\par "
    if word == "super":
        return _escaped(_RAISED)
    if word:
        return f"{text.rstrip()} "
    return re.sub(r"[\x80-\xff]", lambda byte: rf"\'{ord(byte[0]):02x}", text)


def _rows(lines: list[str]) -> list[list[Cell]]:
    """Split lines into cells. A line ends with its cells' right edges, with a ^ where one goes on from above."""
    parts = [
        (cells.removesuffix(_CELL).split(_CELL), edges.split())
        for cells, _, edges in (x.rpartition(_ROW) for x in lines)
    ]
    columns = [int(edge.lstrip("^")) for edge in max((edges for _, edges in parts), key=len)]
    rows: list[list[Cell]] = []
    above: dict[int, str] = {}
    for texts, edges in parts:
        rows.append([])
        column = 0
        for text, edge in zip(texts, itertools.chain(edges, itertools.repeat("0")), strict=False):
            above[column] = above.get(column, "") if edge.startswith("^") else text
            span = max(sum(other <= int(edge.lstrip("^")) + _SLACK for other in columns) - column, 1)
            rows[-1].append(Cell(above[column], span))
            column += span
    return rows


def _blocks(lines: list[str]) -> Iterator[Block]:
    for is_table, group in itertools.groupby(lines, lambda line: _ROW in line):
        if is_table:
            rows = _rows(list(group))
            yield from table_blocks(rows, has_header=names_columns(rows[0], is_marked=False))
            continue
        for line in group:
            level, text = line.count(_LEVEL), one_line(re.sub(f"[{_CELL}{_ROW}{_LEVEL}]", " ", line))
            text = re.sub(r"^[\uf000-\uf0ff]", "•", text)  # a symbol font's bullet
            if level and len(text) <= 150:
                yield Block(Kind.HEADING, text, level=level)
            elif LIST_MARKER.match(text):
                yield Block(Kind.ITEM, text, level=1)
            else:
                yield Block(Kind.PARAGRAPH, text)
