"""Find the characters of a PDF page that are struck out, by a drawn line or with a viewer's tools."""

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.annotations import Annotation, marked_by
from citelight.readers.pdf.batch import Numbers
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import LEFT, RIGHT, TOP, centres, heights, overlapping, widths

_LOWEST, _HIGHEST = 0.14, 0.55
"""How far above the baseline a strike lies, in font sizes. An underline is lower, and an overline is higher."""
_OVERHANG = 2
"""How far a strike may run past its words, in font sizes. A table's rule or a chart's grid line runs further."""
_STEEPEST = 8
"""How many points a line that was drawn by hand may rise or wander."""


def struck_out(characters: Characters, rules: Numbers, annotations: list[Annotation]) -> list[int]:
    struck = []
    for annotation in annotations:
        if annotation.kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            struck += marked_by(annotation, characters).tolist()
        elif annotation.kind in (pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_INK):
            strokes = annotation.areas
            strokes = strokes[heights(strokes) < np.minimum(_STEEPEST, widths(strokes) / 4)]
            strokes[:, 1] = strokes[:, 3] = centres(strokes)[:, 1]
            rules = np.concatenate([rules, strokes])
    if not len(rules):
        return struck
    texts = characters.objects.text_areas
    middles = texts + np.outer(heights(texts), [0, 0.22, 0, -0.15])
    crossing, _ = overlapping(rules, middles[heights(texts) > 2])
    if len(crossing):
        origins = characters.origins(characters.printed)
        for rule in rules[np.unique(crossing)]:
            struck += _crossed_by(rule, characters, origins)
    return struck


def _crossed_by(rule: Numbers, characters: Characters, origins: Numbers) -> list[int]:
    rises = origins[:, 1] - rule[TOP]
    is_near = (rises > 0.5) & (rises < 30) & (origins[:, 0] > rule[LEFT] - 30) & (origins[:, 0] < rule[RIGHT])
    near, rises = characters.printed[is_near], rises[is_near]
    areas = characters.areas(near)
    middles = centres(areas)[:, 0]
    is_along = (middles > rule[LEFT]) & (middles < rule[RIGHT]) & (areas[:, TOP] < rule[TOP])
    near, rises, areas = near[is_along], rises[is_along], areas[is_along]
    sizes = np.array([characters.upright_size(index) for index in near.tolist()])
    is_crossed = (rises > _LOWEST * sizes) & (rises < _HIGHEST * sizes)
    crossed = near[is_crossed].tolist()
    if not any(characters.units[index].isalnum() for index in crossed):
        return []
    overhang = max(areas[is_crossed, LEFT].min() - rule[LEFT], rule[RIGHT] - areas[is_crossed, RIGHT].max())
    length = areas[is_crossed, RIGHT].max() - areas[is_crossed, LEFT].min()
    return crossed if overhang < min(_OVERHANG * sizes[is_crossed].max(), length) else []
