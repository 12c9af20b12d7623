"""Read Markdown, without its markup."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citelight.domain.blocks import CELL, Block, Document, Kind, Style, assemble, styled
from citelight.readers.original import Original

_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic"}
_HIDDEN = re.compile(r"<(\w+)\b[^<>]*(\shidden\b|display: *none|visibility: *hidden)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufdd0\ufdd1]")
# Anything else in angle brackets, such as List<String>, was meant as text.
_TAG = re.compile(r"<!--|</?(a|b|i|u|s|p|em|strong|span|div|font|img|sub|sup|code|kbd|small|mark|del|ins|abbr)[\s/>]")
_FRONT_MATTER = re.compile(r"\A---\r?\n(\w[\w -]*:.*?)\r?\n---\r?\n", re.DOTALL)


def read(original: Original) -> Document:
    source = _FRONT_MATTER.sub("```\n\\1\n```\n", original.text())
    return assemble(_blocks(MarkdownIt("commonmark").enable("table").parse(source)))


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
            text, marks = styled([(marker, ()), *_runs(token)])
            marker = ""
            if before.tag in ("th", "td"):
                cells.append(text)
            elif before.type == "heading_open":
                yield Block(Kind.HEADING, text, level=int(before.tag[1]))
            else:
                yield Block(Kind.ITEM if depth else Kind.PARAGRAPH, text, level=depth, marks=marks)


def _runs(inline: Token) -> Iterator[tuple[str, tuple[Style, ...]]]:
    styles: list[Style] = []
    until = ""
    for token in inline.children or ():
        if until:
            until = "" if token.content == until else until
        elif token.type == "html_inline" and (hidden := _HIDDEN.match(token.content)):
            until = "" if hidden[1] in ("img", "input") else f"</{hidden[1]}>"
        elif token.tag in _STYLES:
            (styles.append if token.nesting > 0 else styles.remove)(_STYLES[token.tag])
        elif token.type == "code_inline":
            yield token.content, ("code",)
        elif token.tag == "br" or (token.type == "html_inline" and token.content.lower().startswith("<br")):
            yield " ", ()
        elif token.type in ("text", "image") or (token.type == "html_inline" and not _TAG.match(token.content)):
            yield token.content, tuple(styles)
