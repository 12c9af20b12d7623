"""Find the straight lines that a PDF page draws across its text and down it."""

from typing import NamedTuple

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.batch import Numbers, outputs, results
from citelight.readers.pdf.geometry import centres, heights, overlapping, transformed_points, widths
from citelight.readers.pdf.objects import PageObjects

TOUCHING = 4
"""Rules that are closer than this many points meet, as the borders of a web page's cells do."""
THICKEST = 4.5
"""The greatest thickness of a rule, in points. PDFium's bounds are twice as thick as the stroke."""
_MOST_SEGMENTS = 5000
_RECTANGLE_SEGMENTS = 5


class Rules(NamedTuple):
    """Each rule is an area without thickness. Pieces that continue one another are one rule."""

    across: Numbers
    down: Numbers


def rules_of(objects: PageObjects) -> Rules:
    """A rule may be a stroke, a thin filled shape, a thin picture, or one side of a larger path."""
    drawn = np.concatenate([objects.paths, objects.pictures])
    if not len(drawn) or not len(objects.texts):
        return Rules(np.zeros((0, 4)), np.zeros((0, 4)))
    is_thin = np.minimum(widths(objects.areas), heights(objects.areas)) <= THICKEST
    pieces = [objects.areas[drawn[is_thin[drawn]]]]
    large = objects.paths[~is_thin[objects.paths]]
    handles = objects.handles_of(large)
    counts = np.array(results(pdfium.FPDFPath_CountSegments, handles))
    is_stroked = outputs(pdfium.FPDFPath_GetDrawMode, handles)[:, 1] != 0
    may_hold_rules = (is_stroked | (counts > _RECTANGLE_SEGMENTS)) & (counts <= _MOST_SEGMENTS)
    rows = np.flatnonzero(may_hold_rules)
    near_text, _ = overlapping(objects.areas[large[rows]], objects.text_areas)
    for row in rows[np.unique(near_text)].tolist():
        pieces.append(straight_parts(objects, large[row], int(counts[row]), is_stroked=is_stroked[row]))
    areas = np.concatenate(pieces)
    across, down = areas[widths(areas) > heights(areas)], areas[heights(areas) > widths(areas)]
    swapped = [1, 0, 3, 2]
    return Rules(_merged(across), _merged(down[:, swapped])[:, swapped])


def straight_parts(objects: PageObjects, path: int, count: int, *, is_stroked: bool) -> Numbers:
    """Return the level and upright sides of a stroked path, or the thin shapes of a filled one."""
    segments = results(pdfium.FPDFPath_GetPathSegment, objects.handles[path], range(count))
    kinds = np.array(results(pdfium.FPDFPathSegment_GetType, segments))
    is_line = kinds == pdfium.FPDF_SEGMENT_LINETO
    starts = np.flatnonzero(kinds == pdfium.FPDF_SEGMENT_MOVETO)
    if not is_line.any() or not len(starts) or (not is_stroked and pdfium.FPDF_SEGMENT_BEZIERTO in kinds):
        return np.zeros((0, 4))
    points = transformed_points(outputs(pdfium.FPDFPathSegment_GetPoint, segments), objects.matrix_of(path))
    if is_stroked:
        ends = points[:-1][is_line[1:]], points[1:][is_line[1:]]
        areas, thickest = np.concatenate([np.minimum(*ends), np.maximum(*ends)], axis=1), 0.5
    else:
        areas = np.concatenate([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)], axis=1)
        thickest = THICKEST / 2
    return areas[np.minimum(widths(areas), heights(areas)) <= thickest]


def _merged(areas: Numbers) -> Numbers:
    """Join the level pieces that lie end to end."""
    if not len(areas):
        return areas
    levels = centres(areas)[:, 1]
    by_level = np.argsort(levels)
    areas, levels = areas[by_level], levels[by_level]
    # Each level gets its own stretch of one long line, so that a single running maximum serves them all.
    offsets = np.concatenate([[0], np.cumsum(np.diff(levels) > 0.6)]) * 1e6
    order = np.argsort(areas[:, 0] + offsets)
    lefts, rights, levels, offsets = areas[order, 0], areas[order, 2], levels[order], offsets[order]
    reach = np.maximum.accumulate(rights + offsets)
    starts = np.flatnonzero(np.concatenate([[True], (lefts + offsets)[1:] > reach[:-1] + TOUCHING]))
    rules = np.stack([lefts[starts], levels[starts], np.maximum.reduceat(rights, starts), levels[starts]], axis=1)
    return rules[widths(rules) > 3]
