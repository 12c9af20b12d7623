"""Read DrawingML, the markup of slides, shapes, charts and themes in Office files."""

from collections.abc import Iterator, Mapping, Sequence

from citelight.domain.blocks import Block, Kind, Run, Style, styled
from citelight.readers.archive import Element, name_of
from citelight.readers.visibility import BLACK, MICROSCOPIC, WHITE, Colour, blanked, blends_in, from_hex

Theme = Mapping[str, Colour]
"""A theme gives the colour for a name such as "lt1" or "accent2"."""

ON = ("1", "true")
_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_NAMED = {"white": WHITE, "black": BLACK}


def theme_of(root: Element | None) -> dict[str, Colour]:
    scheme = None if root is None else root.find("{*}themeElements/{*}clrScheme")
    return {} if scheme is None else {name_of(entry): colour_in(entry, {}) for entry in scheme}


def colour_in(holder: Element, theme: Theme) -> Colour:
    """Return the plain colour that an element holds. One that is tinted, shaded or see-through is not known."""
    if len(holder) != 1 or any(change.get("val") != "100000" for change in holder[0]):
        return None
    value = holder[0].get("val", "")
    if name_of(holder[0]) == "schemeClr":
        return theme.get(value)
    return _NAMED.get(value) or from_hex(holder[0].get("lastClr", value))


def fill_of(properties: Element | None) -> Element | None:
    """Return the element that says how a shape, a cell or a run is filled, if its properties have one."""
    return None if properties is None else next((child for child in properties if name_of(child) in _FILLS), None)


def colour_of(fill: Element, theme: Theme) -> Colour:
    return colour_in(fill, theme) if name_of(fill) == "solidFill" else None


def paragraphs_in(root: Element) -> Iterator[Block]:
    for paragraph in root.iter("{*}p"):
        text, marks = styled(runs_of(paragraph))
        yield Block(Kind.PARAGRAPH, text, marks=marks)


def runs_of(
    paragraph: Element,
    defaults: Sequence[Element] = (),
    theme: Theme | None = None,
    ink: Colour = None,
    paper: Colour = None,
) -> Iterator[Run]:
    """Yield a paragraph's runs, without those that are struck out or cannot be seen on `paper`.

    A run takes what it does not state from the run properties in `defaults`, nearest first, and then from `ink`.
    """
    for run in paragraph:
        text = " " if name_of(run) == "br" else "".join(piece.text or "" for piece in run.iter("{*}t"))
        levels = [*run.findall("{*}rPr"), *defaults]
        stated = {name: value for level in reversed(levels) for name, value in level.items()}
        is_struck = stated.get("strike", "noStrike") != "noStrike"
        is_tiny = 0 < _number(stated.get("sz")) <= 100 * MICROSCOPIC
        if is_struck or is_tiny or _is_invisible(levels, theme or {}, ink, paper):
            yield blanked(text), ()
            continue
        found: dict[Style, bool] = {
            "bold": stated.get("b") in ON,
            "italic": stated.get("i") in ON,
            "raised": _number(stated.get("baseline")) > 0,
        }
        yield text, [style for style, is_set in found.items() if is_set]


def _number(text: str | None) -> float:
    return float((text or "0").rstrip("%"))


def _is_invisible(levels: Sequence[Element], theme: Theme, ink: Colour, paper: Colour) -> bool:
    for level in levels:
        outline = fill_of(level.find("{*}ln"))
        has_outline = outline is not None and name_of(outline) != "noFill"
        if has_outline or any(level.find(path) is not None for path in ("{*}effectLst/*", "{*}hlinkClick")):
            return False
    highlight = next((found for level in levels for found in level.findall("{*}highlight")), None)
    fill = next((found for found in map(fill_of, levels) if found is not None), None)
    if fill is not None:
        is_clear = name_of(fill) == "solidFill" and fill.find("*/{*}alpha[@val='0']") is not None
        if is_clear or name_of(fill) == "noFill":
            return True
        ink = colour_of(fill, theme)
    return blends_in(ink, paper if highlight is None else colour_in(highlight, theme))
