"""Read RTF. striprtf decodes it, after a pass that drops hidden and struck-out text and marks the structure."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, font_table_group, rtf_to_text

from citelight.domain.blocks import Block, Document, Kind, Run, assemble, styled
from citelight.readers.lines import LIST_MARKER
from citelight.readers.original import Original
from citelight.readers.tables import Cell, names_columns, table_blocks
from citelight.readers.visibility import BLACK, MICROSCOPIC, WHITE, Colour, blanked, blends_in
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
_BREAKS = {"par", "line", "tab", "cell", "nestcell", "row", "sect", "page", "\n", "\r"}
_WORD_ART = re.compile(r"\{\\sp\s*\{\\sn\s+gtextUNICODE\}\s*\{\\sv\b((?:[^{}]|\{[^{}]*\}){0,5000})\}\s*\}")
_COLOUR_TABLE = re.compile(r"\{\\colortbl((?:[^{}]|\{[^{}]*\})*)")
_BACKDROP = re.compile(r"\\background\b|\\shpfblwtxt1")
"""A page colour, or a shape behind the text, makes the colour of the paper uncertain."""
_SHADED_CELL = re.compile(r"\\(?:cl|tr)(?:cbpat|shdng)(?:raw)?[1-9]|\\tscellcbpat")
_WIDEST_LOGO = 3600
"""A picture that is wider than this many twentieths of a point may hold text that matters."""
_PICTURES = tr("Text in its pictures is not read. Save it as .docx or PDF to have that read.")
_LIFT = 4
"""Text that is moved up by this many half-points is a superscript."""


@dataclass(frozen=True)
class _Font:
    """A font holds the formatting that `\\plain` resets. Colours are numbers in the colour table, where 0 is none."""

    is_hidden: bool = False
    is_deleted: bool = False
    is_struck: bool = False
    is_struck_twice: bool = False
    is_tiny: bool = False
    is_raised: bool = False
    ink: int = 0
    highlight: int = 0
    has_pattern: bool = False
    shading: int = 0

    @property
    def is_absent(self) -> bool:
        return self.is_hidden or self.is_deleted


@dataclass(frozen=True)
class _State:
    out: list[str]
    is_skipped: bool = False
    font: _Font = _Font()
    is_in_table: bool = False
    is_in_shape: bool = False
    level: int = 0
    has_pattern: bool = False
    shading: int = 0


class _Colours:
    def __init__(self, source: str) -> None:
        table = _COLOUR_TABLE.search(source)
        entries = (
            re.findall(r"\\(?:red|green|blue)(\d{1,3})", entry) for entry in (table[1] if table else "").split(";")
        )
        self._table = {i: tuple(int(n) / 255 for n in entry) for i, entry in enumerate(entries) if len(entry) == 3}
        self._page: Colour = None if _BACKDROP.search(source) else WHITE
        self._cells: Colour = None if _SHADED_CELL.search(source) else self._page

    def hide(self, state: _State) -> bool:
        """Say whether text has the colour of its background."""
        font = state.font
        if font.has_pattern or state.has_pattern:  # whose colour is not worked out
            return False
        ink = self._table.get(font.ink, BLACK if font.highlight else None) if font.ink or font.highlight else None
        if shading := font.highlight or font.shading or state.shading:
            return blends_in(ink, self._table.get(shading))
        return not state.is_in_shape and blends_in(ink, self._cells if state.is_in_table else self._page)


def read(original: Original) -> Document:
    source = original.data().decode("latin-1").lstrip("\xef\xbb\xbf \r\n")
    if not source.startswith("{\\rtf"):
        raise UnreadableError(tr("This is not rich text, although its name says so. Save it again as .docx."))
    marked = "".join(_marked(_WORD_ART.sub(r"{\\shptxt\1}", source)))
    text = rtf_to_text(marked, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    has_pictures = any(int(width) > _WIDEST_LOGO for width in re.findall(r"\\picwgoal(\d{1,9})", source))
    return assemble(_blocks(text.split("\n")), gaps=[_PICTURES] if has_pictures else [])


def _escaped(mark: str) -> str:
    return rf"{{\uc0\u{ord(mark)} }}"


def _marked(source: str) -> Iterator[str]:
    headings = {style: int(level or 0) + 1 for style, level in _HEADING_STYLE.findall(source[:200_000])}
    outputs: list[list[str]] = [[]]
    stack, position, opens = [_State(outputs[0])], 0, False
    edges, colours = "", _Colours(source)
    raised: set[int] = set()  # the outputs in which a superscript is under way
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
        elif opens and word and _ASIDE.fullmatch(word) and not state.font.is_absent:
            outputs.append([state.out.pop()])
            stack[-1] = _State(outputs[-1], is_in_shape=word == "shptxt")
        elif opens and (text == "\\*" or word in destinations or word == "nonesttables"):
            stack[-1] = replace(state, is_skipped=stack[-2].is_skipped if word in _SHOWN else True)
        elif word in ("trowd", "clvmrg", "cellx") and not state.is_skipped:
            edges = "" if word == "trowd" else edges + ("^" if word == "clvmrg" else f"{number or 0} ")
        elif word and (changed := _changed(state, word, number, headings)):
            stack[-1] = changed
        elif word in _SETTINGS:
            state.out.append(_piece(state, text, word, edges))
        elif not (state.is_skipped or state.font.is_absent):
            font, is_break = state.font, text[0] == "\\" and (word or text[1:]) in _BREAKS
            if (font.is_raised and not is_break) != (id(state.out) in raised):
                raised ^= {id(state.out)}
                state.out.append(_escaped(_RAISED))
            if is_break or not (font.is_struck or font.is_struck_twice or font.is_tiny or colours.hide(state)):
                state.out.append(_piece(state, text, word, edges))
            elif not word:
                state.out.append(blanked(re.sub(r"[\r\n]", "", text)))
        opens = text == "{" or (opens and (text == "\\*" or text.isspace()))
    body, *asides = ("".join(output) for output in outputs)
    yield from ("{", font_table_group(source), body, r"\par ", *dict.fromkeys(asides), "}")


def _changed(state: _State, word: str, number: str | None, headings: dict[str, int]) -> _State | None:
    if font := _changed_font(state.font, word, int(number or 1)):
        return replace(state, font=font)
    match word:
        case "pard":
            return replace(state, is_in_table=False, level=0, shading=0, has_pattern=False)
        case "cbpat":
            return replace(state, shading=int(number or 0))
        case "shading":
            return replace(state, has_pattern=number != "0")
        case "intbl":
            return replace(state, is_in_table=True)
        case "s":
            return replace(state, level=headings.get(number or "", 0))
        case "outlinelevel":
            return replace(state, level=int(number or 0) + 2 if int(number or 0) < 9 else 0)
    return None


def _changed_font(font: _Font, word: str, number: int) -> _Font | None:
    match word:
        case "plain":
            return _Font()
        case "v":
            return replace(font, is_hidden=number != 0)
        case "deleted":
            return replace(font, is_deleted=number != 0)
        case "strike":
            return replace(font, is_struck=number != 0)
        case "striked":
            return replace(font, is_struck_twice=number != 0)
        case "fs":
            return replace(font, is_tiny=0 < number <= 2 * MICROSCOPIC)
        case "super" | "sub" | "nosupersub":
            return replace(font, is_raised=word == "super" and number != 0)
        case "up":
            return replace(font, is_raised=number >= _LIFT)
        case "cf":
            return replace(font, ink=number)
        case "highlight":
            return replace(font, highlight=number)
        case "chshdng":
            return replace(font, has_pattern=number != 0)
        case "cb" | "chcbpat":
            return replace(font, shading=number)
    return None


def _piece(state: _State, text: str, word: str | None, edges: str) -> str:
    if word in ("cell", "row"):
        return _escaped(_CELL) if word == "cell" else _escaped(_ROW) + edges + r"\par "
    is_end = word == "par" or text in ("\\\n", "\\\r")
    if word in ("line", "nestcell") or (is_end and state.is_in_table):
        return r"\tab "
    if is_end:
        return _escaped(_LEVEL) * state.level + r"\par "
    if word:
        return f"{text.rstrip()} "
    return re.sub(r"[\x80-\xff]", lambda byte: rf"\'{ord(byte[0]):02x}", text)


def _joined(marked: str) -> str:
    """Return a paragraph or a cell as one line. Each mark in it begins or ends a superscript."""
    runs: list[Run] = [(text, ["raised"] if i % 2 else []) for i, text in enumerate(marked.split(_RAISED))]
    return styled(runs)[0]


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
            above[column] = above.get(column, "") if edge.startswith("^") else _joined(text)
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
            level, text = line.count(_LEVEL), _joined(re.sub(f"[{_CELL}{_ROW}{_LEVEL}]", " ", line))
            text = re.sub(r"^[\uf000-\uf0ff]", "•", text)  # a symbol font's bullet
            if level and len(text) <= 150:
                yield Block(Kind.HEADING, text, level=level)
            elif LIST_MARKER.match(text):
                yield Block(Kind.ITEM, text, level=1)
            else:
                yield Block(Kind.PARAGRAPH, text)
