"""Read HTML as a person sees it, without scripts, navigation or hidden text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from citelight.domain.blocks import Block, Document, Kind, Run, Style, assemble, one_line, styled, with_superscripts
from citelight.readers.numerals import list_number
from citelight.readers.original import Original
from citelight.readers.tables import Cell, cell_text, names_columns, table_blocks
from citelight.readers.visibility import blanked
from citelight.readers.web.styles import Look, Styles
from citelight.system import limits

_LEFT_OUT = (
    "head, script, style, template, noscript, iframe, object, svg, canvas, video, audio, nav, option:not([selected]), "
)
_LEFT_OUT += "button:not([aria-expanded], [class*=accordion i], :is(h2, h3, h4, dt) *), "
_LEFT_OUT += (
    "datalist, dialog:not([open]), rp, annotation, [role=navigation], [role=search], [role=menu], [role=menubar], "
)
_LEFT_OUT += ".nav, .navbar, .navbox, .breadcrumb, .breadcrumbs, header ul:has(li + li + li a), "
_LEFT_OUT += "header label, body > a[href^='#'], "
_LEFT_OUT += "a[href^='#'][class*=skip i]"
_AROUND_MAIN = (
    ":is(header, footer, aside, [role=banner], [role=contentinfo]):not(main *, [role=main] *, article *, :has(h1))"
)
_BREAKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary table tbody td tfoot th thead tr
    ul""".split()  # noqa: SIM905
)
_STYLES: dict[str, Style] = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "code": "code"}
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_DIVISION = re.compile(r"<(/?)(?:div|blockquote|section|ul|ol|table)[\s>]", re.IGNORECASE)
_FONT = re.compile(r"<font\b", re.IGNORECASE)
_DEEPEST_GUESS = 20_000


def read(original: Original) -> Document:
    source = original.text()
    return assemble(blocks_of(from_xhtml(source) if original.suffix == ".xhtml" else source))


def from_xhtml(source: str) -> str:
    """Give each self-closed element an end tag, since an HTML parser would leave it open."""
    return re.sub(r"<(?!br\b|hr\b)([\w:]+)(\s[^<>]*)?/>", r"<\1\2></\1>", source)


def blocks_of(source: str, sheets: Sequence[str] = (), title: str = "") -> list[Block]:
    if sum(-1 if tag[1] else 1 for tag in _DIVISION.finditer(source)) > _DEEPEST_GUESS:
        raise limits.NESTING.error()  # parsing would take time that grows with the square of the depth
    page = LexborHTMLParser(source)
    if len(_FONT.findall(source)) > limits.NESTING.most // 2 + source.lower().count("</font"):
        page.unwrap_tags(["font"])  # old pages never close it
    styles = Styles(page, sheets)
    title = title or (one_line(found.text()) if (found := page.css_first("head > title")) else "")
    has_main = page.css_first("main, [role=main]") is not None
    left_out = {node.mem_id for node in page.css(f"{_LEFT_OUT}, {_AROUND_MAIN}" if has_main else _LEFT_OUT)}
    blocks = _Walker(styles, left_out).blocks(page.root, _Context(styles.top)) if page.root else []
    has_title = any(block.kind is Kind.HEADING for block in blocks[:20])
    return blocks if has_title or not blocks else [Block(Kind.HEADING, title[:150], level=1), *blocks]


@dataclass(frozen=True)
class _Context:
    look: Look
    styles: tuple[Style, ...] = ()
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    lists: int = 0
    depth: int = 0


@dataclass
class _Walker:
    styles: Styles
    left_out: set[int]
    _blocks: list[Block] = field(default_factory=list)
    _runs: list[Run] = field(default_factory=list)
    _marker: str = ""

    def blocks(self, node: LexborNode, context: _Context) -> list[Block]:
        self._element(node, context)
        self._end(context)
        return self._blocks

    def _element(self, node: LexborNode, outer: _Context) -> None:
        if (look := self._look(node, outer.look)) is None:
            return
        limits.NESTING.check(outer.depth)
        tag, context = node.tag or "", _inside(node, replace(outer, look=look, depth=outer.depth + 1))
        if tag in _BREAKS:
            self._end(outer)
        if tag == "br":
            self._line_break(outer)
        elif tag == "input" and look.shows_text:
            self._runs.append((_value_of(node), ()))
        elif tag != "table" or not self._table(node, context):
            self._children(node, context)
        if tag in _BREAKS:
            self._end(context)

    def _look(self, node: LexborNode, outer: Look) -> Look | None:
        return None if node.mem_id in self.left_out else self.styles.look(node, outer)

    def _children(self, node: LexborNode, context: _Context) -> None:
        number = _number(node, "start")
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text, look = child.text_content or "", context.look
                styles: tuple[Style, ...] = (*context.styles, "raised") if look.is_raised else context.styles
                self._runs.append((text, styles) if look.shows_text else (blanked(text), ()))
            elif child.is_element_node:
                if node.tag == "mfrac" and child.mem_id != next(node.iter()).mem_id:
                    self._runs.append(("/", ()))
                if child.tag == "li":
                    self._end(context)
                    style = _NUMBER_STYLES.get(node.attributes.get("type") or "", "")
                    number = _number(child, "value", number)
                    self._marker = f"{list_number(number, style)}. " if node.tag == "ol" else "• "
                    number += 1
                self._element(child, context)
                self._marker = "" if child.tag == "li" else self._marker

    def _line_break(self, context: _Context) -> None:
        """Add a line break, or end the paragraph if it is the second in a row."""
        last = next((text for text, _ in reversed(self._runs) if text.strip() or text == "\v"), "")
        if last == "\v" and context.kind is not Kind.CODE:
            self._end(context)
        else:
            self._runs.append(("\v", ()))

    def _end(self, context: _Context) -> None:
        runs, self._runs = self._runs, []
        if not any(text.strip() for text, _ in runs):
            return
        if context.kind is Kind.CODE:
            lines = "".join(text for text, _ in with_superscripts(runs)).expandtabs(4).splitlines()
            self._blocks.append(Block(Kind.CODE, "\n".join(line.rstrip() for line in lines).strip("\n")))
            return
        text, marks = styled([(self._marker, ()), *runs])
        kind = Kind.PARAGRAPH if context.kind is Kind.HEADING and len(text) > 200 else context.kind
        self._blocks.append(Block(kind, text, level=context.level, marks=() if kind is Kind.HEADING else marks))
        self._marker = ""

    def _table(self, table: LexborNode, context: _Context) -> bool:
        """Add a table's rows and return True, or return False if the table only lays the page out."""
        holds_more = len(table.css("table, h1, h2, h3")) > 1 and not table.css_first("th")
        if holds_more or table.attributes.get("role") == "presentation":
            return False
        nodes = [
            [(cell, own) for cell, own in self._shown(row, look, "td", "th")]
            for group, outer in self._shown(table, context.look, "thead", "tbody", "tfoot")
            for row, look in self._shown(group, outer, "tr")
        ]
        if len(nodes) < 2 or all(len(cells) < 2 for cells in nodes):
            return False
        for caption, _ in self._shown(table, context.look, "caption"):
            self._element(caption, context)
        rows = [[self._cell(cell, _Context(look, depth=context.depth + 3)) for cell, look in cells] for cells in nodes]
        is_marked = all(cell.tag == "th" for cell, _ in nodes[0]) and len(nodes[0]) > 1
        self._blocks += table_blocks(rows, has_header=names_columns(rows[0], is_marked=is_marked))
        return True

    def _shown(self, parent: LexborNode, outer: Look, *tags: str) -> Iterator[tuple[LexborNode, Look]]:
        for child in parent.iter():
            look = self._look(child, outer) if child.tag in tags else None
            if look:
                yield child, look

    def _cell(self, cell: LexborNode, context: _Context) -> Cell:
        text = cell_text(_Walker(self.styles, self.left_out).blocks(cell, context))
        return Cell(text, max(_number(cell, "colspan"), 1), max(_number(cell, "rowspan"), 1))


def _inside(node: LexborNode, context: _Context) -> _Context:
    tag = node.tag or ""
    if tag in _STYLES and _STYLES[tag] not in context.styles:
        return replace(context, styles=(*context.styles, _STYLES[tag]))
    if re.fullmatch(r"h[1-6]", tag):
        return replace(context, kind=Kind.HEADING, level=int(tag[1]))
    if tag == "li":
        return replace(context, kind=Kind.ITEM, level=context.lists + 1, lists=context.lists + 1)
    return replace(context, kind=Kind.CODE) if tag == "pre" else context


def _number(node: LexborNode, name: str, default: int = 1) -> int:
    text = (node.attributes.get(name) or "").strip()
    return int(text) if text.isdecimal() and len(text) < 8 else default


def _value_of(field: LexborNode) -> str:
    kind = (field.attributes.get("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return "☒ " if "checked" in field.attributes else ""
    return f" {field.attributes.get('value') or ''} " if kind in ("text", "number", "date", "email", "tel") else ""
