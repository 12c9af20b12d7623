"""Find the characters of a PDF page that are struck out, by a drawn line or with a viewer's tools."""

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.annotations import Annotation, marked_by
from citelight.readers.pdf.batch import Numbers, outputs, results
from citelight.readers.pdf.characters import Characters
from citelight.readers.pdf.geometry import BOTTOM, LEFT, RIGHT, TOP, centres, heights, overlapping, widths
from citelight.readers.pdf.rules import THICKEST, straight_parts

_LOWEST, _HIGHEST = 0.14, 0.55
"""How far above the baseline a strike lies, in font sizes. An underline is lower, and an overline is higher."""
_OVERHANG = 2
"""How far a strike may run past its words, in font sizes. A table's rule or a chart's grid line runs further."""
_STEEPEST = 8
"""How many points a line that was drawn by hand may rise or wander."""


def struck_out(characters: Characters, rules: Numbers, annotations: list[Annotation]) -> list[int]:
    objects = characters.objects
    struck = []
    added = [np.zeros((0, 4))]
    for annotation in annotations:
        if annotation.kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            struck += marked_by(annotation, characters).tolist()
        elif annotation.kind in (pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_INK):
            added.append(_middle_lines(annotation.areas))
    path_heights = heights(objects.areas[objects.paths])
    low = objects.paths[(path_heights > THICKEST) & (path_heights < _STEEPEST)]
    is_sloping_line = np.array(results(pdfium.FPDFPath_CountSegments, objects.handles_of(low))) == 2
    drawn = np.concatenate([rules, _middle_lines(objects.areas[low[is_sloping_line]])])
    lines = np.concatenate([drawn, *added])
    if not len(lines):
        return struck
    texts = objects.text_areas
    middles = texts + np.outer(heights(texts), [0, 0.22, 0, -0.15])
    crossing, _ = overlapping(lines, middles[heights(texts) > 2])
    if len(crossing):
        origins = characters.origins(characters.printed)
        for index in np.unique(crossing).tolist():
            crossed = _crossed_by(lines[index], characters, origins)
            if crossed and (index >= len(drawn) or _shows(lines[index], crossed[len(crossed) // 2], characters)):
                struck += crossed
    return struck


def _middle_lines(strokes: Numbers) -> Numbers:
    """Return a level line through each stroke that is long and low."""
    lines = strokes[heights(strokes) < np.minimum(_STEEPEST, widths(strokes) / 4)]
    lines[:, TOP] = lines[:, BOTTOM] = centres(lines)[:, 1]
    return lines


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
    start, end = areas[is_crossed, LEFT].min(), areas[is_crossed, RIGHT].max()
    overhang = min(_OVERHANG * sizes[is_crossed].max(), end - start)
    # A line through a row of a table runs on to the end of the last cell.
    is_mostly_on_text = end - start > 0.6 * widths(rule)
    return crossed if start - rule[LEFT] < overhang and (rule[RIGHT] - end < overhang or is_mostly_on_text) else []


def _shows(line: Numbers, character: int, characters: Characters) -> bool:
    """Tell whether a drawn line shows as a stroke over a character. It may be white, covered, or a bar behind it."""
    objects = characters.objects
    left, _, right, _ = characters.areas([character])[0]
    painted = np.sort(np.concatenate([objects.paths, objects.pictures]))
    place = np.array([[left, line[TOP] - 1, right, line[TOP] + 1]])
    there, _ = overlapping(objects.areas[painted], place)
    painted = painted[np.sort(there)]
    if not len(painted):
        return False
    is_filled, is_stroked = (outputs(pdfium.FPDFPath_GetDrawMode, objects.handles_of(painted)) != 0).T
    is_thin = heights(objects.areas[painted]) < 0.45 * characters.upright_size(character)
    colours = np.where(is_filled[:, None], objects.fill_colours(painted), objects.stroke_colours(painted))
    colours[~is_filled & ~is_stroked] = 0, 0, 0, 255
    is_opaque = colours[:, 3] > 240
    is_text_white = objects.fill_colours(characters.owners[[character]])[0].min() > 240
    is_stroke = is_thin.copy()
    for row in np.flatnonzero(is_stroked & ~is_filled & ~is_thin).tolist():
        (count,) = results(pdfium.FPDFPath_CountSegments, [objects.handles[painted[row]]])
        sides = straight_parts(objects, painted[row], count, is_stroked=True)
        is_stroke[row] = count == 2 or len(overlapping(sides, place)[0]) > 0
    is_stroke &= colours[:, 3] > 30
    is_stroke &= (colours[:, :3].min(axis=1) <= 240) | is_text_white
    covers = painted[is_filled & is_opaque & ~is_thin]
    return bool((painted[is_stroke] > covers.max(initial=-1)).any())
