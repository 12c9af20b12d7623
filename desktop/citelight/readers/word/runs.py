"""Read the text of a Word paragraph as it is shown, with tracked changes accepted."""

import functools
from collections.abc import Callable, Iterator

from docx.oxml.ns import qn

from citelight.domain.blocks import Style
from citelight.readers.archive import Element, name_of

Run = tuple[str, list[Style]]

_RUN, _FORMULA = qn("w:r"), qn("m:oMath")
# Tracked deletions, and the second copy of a text box that Word keeps for old versions.
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_STYLES: dict[str, Style] = {"w:b": "bold", "w:i": "italic"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "ptab": " ", "noBreakHyphen": "-"}
_OFF = (None, "0", "false", "off")
_WINGDINGS = {"FE": "☒", "FD": "☒", "78": "☒", "FC": "✓", "A8": "☐", "6F": "☐"}
_SYMBOLS = {
    f"{code:X}": sign
    for code, sign in zip(
        b"abgdelmpsDSW-<=>\xa3\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xae", "αβγδελµπσΔΣΩ−<=>≤°±≥×÷≠≈→", strict=True
    )
}
_BEFORE = {"den": "/", "sup": "^", "sub": "_"}


@functools.cache
def _qualified(path: str) -> str:
    return "/".join(map(qn, path.split("/")))


def value(element: Element, path: str) -> str | None:
    """Return the `w:val` at a path, which is empty if the element there has none, and None if there is no element."""
    found = None if element is None else element.find(_qualified(path))
    return None if found is None else str(found.get(qn("w:val"), ""))


def nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the outermost descendants with these tags, looking through content controls, links and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and not (child.tag == _RUN and value(child, "w:rPr/w:vanish") not in _OFF):
            yield from nearest(child, *tags)


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in root}
        self.value = functools.cache(self._value)

    def _value(self, name: str | None, path: str) -> str | None:
        """Return the `w:val` at a path in a style, or in the nearest style that it is based on."""
        seen = set()
        while name and name not in seen:
            seen.add(name)
            if (found := value(self._styles.get(name), path)) is not None:
                return found
            name = value(self._styles.get(name), "w:basedOn")
        return None


def runs_of(
    paragraph: Element, styles: Styles, marker: Callable[[str, Element], str] = lambda kind, reference: ""
) -> Iterator[Run]:
    """Yield a paragraph's visible runs. `marker` gives the text for a reference to a note or a comment."""
    is_hidden = styles.value(value(paragraph, "w:pPr/w:pStyle"), "w:rPr/w:vanish")
    fields: list[str] = []  # a field's instruction can hold other fields, whose results are not shown
    for run in nearest(paragraph, _RUN, _FORMULA):
        for step in (mark.get(qn("w:fldCharType")) for mark in run.findall(qn("w:fldChar"))):
            if step != "begin":
                del fields[-1:]
            if step in ("begin", "separate"):
                fields.append(step)
        if "begin" in fields[:-1]:
            continue
        if run.tag == _FORMULA:
            yield _formula(run), []
            continue
        settings = value(run, "w:rPr/w:vanish"), styles.value(value(run, "w:rPr/w:rStyle"), "w:rPr/w:vanish"), is_hidden
        if next((setting for setting in settings if setting is not None), None) in _OFF:
            text = "".join(_characters(element, marker) for element in run)
            own = [style for tag, style in _STYLES.items() if value(run, f"w:rPr/{tag}") not in _OFF]
            yield text, [*own, "raised"] if value(run, "w:rPr/w:vertAlign") == "superscript" else own


def _characters(element: Element, marker: Callable[[str, Element], str]) -> str:
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Reference"):
        return marker(name.removesuffix("Reference"), element)
    if name == "sym":
        code = element.get(qn("w:char"), "").upper()[-2:]
        return (_SYMBOLS if element.get(qn("w:font")) == "Symbol" else _WINGDINGS).get(code, "")
    if name == "ruby":
        return "".join(text.text or "" for text in element.findall("{*}rubyBase//{*}t"))
    if name == "fldChar":
        return _form_field(element)
    return _CHARACTERS.get(name, "")


def _form_field(field: Element) -> str:
    if value(field, "w:ffData/w:checkBox") is not None:
        states = (value(field, f"w:ffData/w:checkBox/{tag}") for tag in ("w:checked", "w:default"))
        return "☐" if next((state for state in states if state is not None), None) in _OFF else "☒"
    choices = [entry.get(qn("w:val"), "") for entry in field.iter(qn("w:listEntry"))]
    chosen = int(value(field, "w:ffData/w:ddList/w:result") or 0)
    return choices[chosen] if chosen < len(choices) else ""


def _formula(element: Element) -> str:
    """Write a formula on one line with its operators, so that a half does not read as twelve."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    parts = [_formula(child) for child in element if child.tag not in _NOT_SHOWN]
    text = "".join(parts)
    if name == "nary":
        return next((sign.get(qn("m:val"), "") for sign in element.findall("{*}naryPr/{*}chr")), "∫") + text
    if name in ("d", "rad"):
        bracketed = f"({', '.join(filter(None, parts))})"
        return f"√{bracketed}" if name == "rad" else bracketed
    if text and (name in _BEFORE or name == "num"):
        operand = text if text.isalnum() else f"({text})"
        return operand if name == "num" else f"{_BEFORE[name]}{operand} "
    return text
