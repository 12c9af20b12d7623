"""Read Markdown, without its markup."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt, rules_block
from markdown_it.token import Token

from citelight.domain.blocks import CELL, Block, Document, Kind, Mark, Run, Style, assemble, styled
from citelight.readers.original import Original
from citelight.readers.tables import cell_text
from citelight.readers.visibility import blanked
from citelight.system import limits

_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufdd0\ufdd1]")
# Anything else in angle brackets, such as List<String>, was meant as text.
_TAG = re.compile(
    r"<!--|<\w+\s[^<>]*(hidden\b|style=)|<br\b"
    r"|</?(a|b|i|u|s|p|em|strong|span|div|font|img|sub|sup|code|kbd|small|mark|del|ins|abbr)[\s/>]"
    r"|</?(?i:strike|del|sup|br)[\s/>]"
)
_FRONT_MATTER = re.compile(r"\A---\r?\n(\w[\w -]*:.*?)\r?\n---\r?\n", re.DOTALL)


def read(original: Original) -> Document:
    source = _FRONT_MATTER.sub("```\n\\1\n```\n", original.text())
    # The parser silently drops what lies past its own limit, so that is set just past ours.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING.most + 3}).enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", _link_definition)
    tokens = parser.parse(source)
    limits.NESTING.check(max((token.level for token in tokens), default=0))
    return assemble(_blocks(tokens))


def _link_definition(state: rules_block.StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse the definition of a link, but not a footnote such as "[^1]: Estimated.", which would vanish as one."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return not is_footnote and rules_block.reference(state, line, end, silent)


def _blocks(tokens: list[Token]) -> Iterator[Block]:
    depth = 0
    marker = ""
    cells: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "list_item_open":
            depth += 1
            marker = f"{token.info}{token.markup} " if token.info else "• "
        elif token.type == "list_item_close":
            depth -= 1
        elif token.type in ("fence", "code_block"):
            yield Block(Kind.CODE, _CONTROL.sub(" ", "\n".join(token.content.rstrip().splitlines())))
        elif token.type == "html_block":
            from citelight.readers.web.page import blocks_of

            yield from blocks_of(token.content)
        elif token.type == "tr_close" and before:
            yield Block(Kind.HEADER_ROW if before.tag == "th" else Kind.ROW, CELL.join(cells))
            cells = []
        elif token.type == "inline" and before:
            text, marks = _inline(marker, token.children or [])
            marker = ""
            if before.tag in ("th", "td"):
                cells.append(text)
            elif before.type == "heading_open":
                yield Block(Kind.HEADING, text, level=int(before.tag[1]))
            else:
                yield Block(Kind.ITEM if depth else Kind.PARAGRAPH, text, level=depth, marks=marks)


def _inline(marker: str, tokens: list[Token]) -> tuple[str, tuple[Mark, ...]]:
    """Return the text and marks of a paragraph. One with HTML tags in it is read as a web page is."""
    if not any(token.type == "html_inline" and _TAG.match(token.content) for token in tokens):
        runs = list(_runs(tokens))
        is_struck_out = bool(tokens) and not any(text.strip() for text, _ in runs)
        return styled([] if is_struck_out else [(marker, ()), *runs])
    from citelight.readers.web.page import blocks_of

    blocks = [block for block in blocks_of(f"<p>{marker}{''.join(_as_html(tokens))}") if block.text]
    text = cell_text(blocks) if len(blocks) != 1 else blocks[0].text
    return ("", ()) if text in ("", marker.strip()) else (text, blocks[0].marks)


def _as_html(tokens: list[Token]) -> Iterator[str]:
    opened: set[str] = set()
    for token in tokens:
        if token.type == "html_inline" and (_TAG.match(token.content) or token.content in opened):
            opened.update(f"</{name}>" for name in re.findall(r"^<(\w+)", token.content))
            yield token.content
        elif token.nesting:
            yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
        elif token.type == "code_inline":
            yield f"<code>{html.escape(token.content)}</code>"
        else:
            yield " " if token.tag == "br" else html.escape(token.content)


def _runs(tokens: list[Token]) -> Iterator[Run]:
    styles: list[Style] = []
    struck = 0
    for token in tokens:
        if token.tag == "s":
            struck += token.nesting
        elif token.tag in _STYLES and token.nesting > 0:
            styles.append(_STYLES[token.tag])
        elif token.tag in _STYLES:
            styles.remove(_STYLES[token.tag])
        elif token.tag == "br":
            yield " ", ()
        elif struck:
            yield blanked(token.content), ()
        else:
            yield token.content, ("code",) if token.type == "code_inline" else tuple(styles)
