"""Read the little of an XLSX style sheet that changes what a cell says. A fault in the rest of it does no harm."""

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape

from citelight.readers import drawingml
from citelight.readers.archive import Element
from citelight.readers.sheets.display import SHORT_DATE, SHORT_DATE_AND_TIME
from citelight.readers.sheets.formatting import CellFormat, Font, RichText
from citelight.readers.visibility import WHITE, Colour, from_hex

_CODES = {BUILTIN_FORMATS[14]: SHORT_DATE, BUILTIN_FORMATS[22]: SHORT_DATE_AND_TIME}
_EASTERN_DATES = (*range(27, 32), 36, *range(50, 59))
_BUILT_IN = {
    str(number): code for number, code in (BUILTIN_FORMATS | dict.fromkeys(_EASTERN_DATES, SHORT_DATE)).items()
}
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))


class Styles:
    def __init__(self, root: Element | None, theme: Element | None) -> None:
        def numbered(path: str) -> dict[str, Element]:
            return {} if root is None else {str(i): element for i, element in enumerate(root.findall(path))}

        colours = drawingml.theme_of(theme)
        self._theme = {str(number): colours.get(name) for number, name in enumerate(_THEME_ORDER)}
        palette = [entry.get("rgb") for entry in numbered("{*}colors/{*}indexedColors/*").values()] or COLOR_INDEX[:64]
        self._palette = {str(number): from_hex(colour) for number, colour in enumerate(palette)}
        self._codes = _BUILT_IN | {
            e.get("numFmtId"): e.get("formatCode", "") for e in numbered("{*}numFmts/*").values()
        }
        self._fonts, self._fills = numbered("{*}fonts/*"), numbered("{*}fills/*")
        self._formats = numbered("{*}cellXfs/*")

    def cell_format(self, number: str) -> CellFormat:
        if (stated := self._formats.get(number)) is None:
            return CellFormat()
        code, font = self._codes.get(stated.get("numFmtId"), ""), self._fonts.get(stated.get("fontId", "0"))
        paper = self._paper(self._fills.get(stated.get("fillId", "0")))
        return CellFormat(_CODES.get(code, code), Font() if font is None else self._font(font), paper)

    def text_of(self, holder: Element) -> str | RichText:
        """Return a shared or inline string, without its phonetic guide."""
        pieces: list[tuple[str, Font | None]] = []
        for child in holder:
            if child.tag.endswith("}t"):
                pieces.append((unescape(child.text or ""), None))
            elif child.tag.endswith("}r"):
                font = child.find("{*}rPr")
                pieces.append((unescape(child.findtext("{*}t") or ""), None if font is None else self._font(font)))
        return tuple(pieces) if any(font for _, font in pieces) else "".join(text for text, _ in pieces)

    def _font(self, font: Element) -> Font:
        is_struck = any(line.get("val", "1") in drawingml.ON for line in font.findall("{*}strike"))
        is_raised = font.find("{*}vertAlign[@val='superscript']") is not None
        return Font(is_struck, is_raised, self._colour(font.find("{*}color")))

    def _paper(self, fill: Element | None) -> Colour:
        pattern = None if fill is None else fill.find("{*}patternFill")
        if pattern is None:
            return None
        kind = pattern.get("patternType", "none")
        if kind == "solid":
            return self._colour(pattern.find("{*}fgColor"))
        return WHITE if kind == "none" else None

    def _colour(self, colour: Element | None) -> Colour:
        if colour is None or colour.get("tint", "0").strip("-0."):
            return None
        if "theme" in colour.attrib:
            return self._theme.get(colour.get("theme"))
        return from_hex(colour.get("rgb")) or self._palette.get(colour.get("indexed"))
