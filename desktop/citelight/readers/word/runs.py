"""Read the text of a Word paragraph as it is shown, with tracked changes accepted and struck-out text left out."""

from collections.abc import Callable, Iterator

from docx.oxml.ns import qn

from citelight.domain.blocks import Run, Style
from citelight.readers.archive import Element, name_of
from citelight.readers.visibility import MICROSCOPIC, blanked
from citelight.readers.word.colours import Colours
from citelight.readers.word.styles import OFF, Properties, Styles, own_properties, setting, value

Marker = Callable[[str, Element], str]
"""A marker gives the text that stands for a reference to a footnote, an endnote or a comment."""

_RUN, _FORMULA = qn("w:r"), qn("m:oMath")
# Tracked deletions, and the second copy of a text box that Word keeps for old versions.
_NOT_SHOWN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_STYLES: dict[str, Style] = {"b": "bold", "i": "italic"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "ptab": " ", "noBreakHyphen": "-"}
_LIFT = 4
"""A run that stands this many half-points above the word that it touches is a superscript."""
_WINGDINGS = {"FE": "☒", "FD": "☒", "78": "☒", "FC": "✓", "A8": "☐", "6F": "☐"}
_SYMBOLS = {
    f"{code:X}": sign
    for code, sign in zip(
        b"abgdelmpsDSW-<=>\xa3\xb0\xb1\xb3\xb4\xb8\xb9\xbb\xae", "αβγδελµπσΔΣΩ−<=>≤°±≥×÷≠≈→", strict=True
    )
}
_BEFORE = {"den": "/", "sup": "^", "sub": "_"}


def nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the outermost descendants with these tags, looking through content controls, links and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN and not (child.tag == _RUN and value(child, "w:rPr/w:vanish") not in OFF):
            yield from nearest(child, *tags)


def _no_marker(kind: str, reference: Element) -> str:
    return ""


def runs_of(paragraph: Element, styles: Styles, colours: Colours, marker: Marker = _no_marker) -> Iterator[Run]:
    """Yield the runs of a paragraph that can be seen and are not struck out."""
    inherited = styles.properties(value(paragraph, "w:pPr/w:pStyle"), "w:rPr")
    before, baseline = "", 0
    for run in _shown_runs(paragraph):
        if run.tag == _FORMULA:
            yield _formula(run), []
            continue
        own = own_properties(run, "w:rPr")
        properties = inherited | styles.properties(setting(own, "rStyle"), "w:rPr") | own
        if setting(properties, "vanish") not in OFF:
            continue
        if (
            _is_struck(properties)
            or 0 < _half_points(properties, "sz") <= 2 * MICROSCOPIC
            or colours.hide(run, properties)
        ):
            yield blanked("".join(_characters(element, _no_marker) for element in run)), []
            continue
        text = "".join(_characters(element, marker) for element in run)
        found = [style for name, style in _STYLES.items() if setting(own, name) not in OFF]
        position = _half_points(properties, "position")
        is_lifted = position - max(baseline, 0) >= _LIFT and before[-1:].isalnum() and not text[:1].isspace()
        if is_lifted or setting(properties, "vertAlign") == "superscript":
            found.append("raised")
        elif text:
            before, baseline = text, position
        yield text, found


def _is_struck(properties: Properties) -> bool:
    return setting(properties, "strike") not in OFF or setting(properties, "dstrike") not in OFF


def _half_points(properties: Properties, name: str) -> int:
    text = setting(properties, name) or ""
    return int(text) if text.removeprefix("-").isdecimal() else 0


def _shown_runs(paragraph: Element) -> Iterator[Element]:
    fields: list[str] = []  # a field's instruction can hold other fields, whose results are not shown
    for run in nearest(paragraph, _RUN, _FORMULA):
        for step in (mark.get(qn("w:fldCharType")) for mark in run.findall(qn("w:fldChar"))):
            if step != "begin":
                del fields[-1:]
            if step in ("begin", "separate"):
                fields.append(step)
        if "begin" not in fields[:-1]:
            yield run


def _characters(element: Element, marker: Marker) -> str:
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
        return "☐" if next((state for state in states if state is not None), None) in OFF else "☒"
    choices = [entry.get(qn("w:val"), "") for entry in field.iter(qn("w:listEntry"))]
    chosen = int(value(field, "w:ffData/w:ddList/w:result") or 0)
    return choices[chosen] if chosen < len(choices) else ""


def _formula(element: Element) -> str:
    """Write a formula on one line with its operators, so that a half does not read as twelve."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name == "r" and _is_struck(own_properties(element, "w:rPr")):
        return ""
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
