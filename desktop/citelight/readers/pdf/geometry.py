"""Measure areas of a PDF page.

Arrays of areas have a row for each: left, top, right and bottom, in points, once the page's text is upright.
"""

import ctypes
from typing import Any

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.domain.blocks import Box
from citelight.readers.pdf.batch import Indexes, Numbers

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own points."""
LEFT, TOP, RIGHT, BOTTOM = range(4)

_GRID = 100_000
_COSINE_AND_SINE = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}
_PAIRS_AT_ONCE = 1_000_000


def displayed_box(page: Any, area: Rectangle) -> Box:
    """Convert an area to fractions of the page as it is shown, allowing for its rotation and crop box."""
    xs, ys = [], []
    for corner in (area[:2], area[2:]):
        x, y = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, *corner, x, y)
        xs.append(x.value / _GRID)
        ys.append(y.value / _GRID)
    return Box(min(xs), min(ys), max(xs), max(ys))


def upright_matrix(degrees: int) -> Numbers:
    """Return the matrix from a page's own points to distances along its text and down it. It is its own inverse."""
    cosine, sine = _COSINE_AND_SINE[degrees]
    return np.array([cosine, sine, sine, -cosine, 0, 0], np.float64)


def concatenated(inner: Numbers, outer: Numbers) -> Numbers:
    """Return the matrix that applies one matrix and then another."""
    a, b, c, d, e, f = inner.tolist()
    g, h, i, j, k, m = outer.tolist()
    return np.array([a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m])


def transformed_points(points: Numbers, matrix: Numbers) -> Numbers:
    """Apply a matrix, or one for each, to rows of x and y."""
    return points[:, :1] * matrix[..., 0:2] + points[:, 1:] * matrix[..., 2:4] + matrix[..., 4:6]


def transformed_areas(corners: Numbers, matrix: Numbers) -> Numbers:
    """Return the area that each rectangle takes up, given as two opposite corners, once a matrix is applied to it."""
    (x, y, other_x, other_y), (a, b, c, d, e, f) = corners.T, matrix.T
    areas = np.empty((4, len(corners)))
    for axis, x_factor, y_factor, shift in ((0, a, c, e), (1, b, d, f)):
        x_parts, y_parts = (x * x_factor, other_x * x_factor), (y * y_factor, other_y * y_factor)
        areas[axis] = np.minimum(*x_parts) + np.minimum(*y_parts) + shift
        areas[axis + 2] = np.maximum(*x_parts) + np.maximum(*y_parts) + shift
    return areas.T


def widths(areas: Numbers) -> Numbers:
    return areas[..., RIGHT] - areas[..., LEFT]


def heights(areas: Numbers) -> Numbers:
    return areas[..., BOTTOM] - areas[..., TOP]


def centres(areas: Numbers) -> Numbers:
    return (areas[..., :2] + areas[..., 2:]) / 2


def union(areas: Numbers) -> Numbers:
    return np.concatenate([areas[:, :2].min(axis=0), areas[:, 2:].max(axis=0)])


def intersection(areas: Numbers, others: Numbers) -> Numbers:
    """Return what areas have in common, which has a negative width or height where they do not meet."""
    return np.where([True, True, False, False], np.maximum(areas, others), np.minimum(areas, others))


def overlapping(areas: Numbers, others: Numbers) -> tuple[Indexes, Indexes]:
    """Return the index in each array of every pair of areas that overlap. Either may also be points."""
    if len(areas) > len(others):
        return overlapping(others, areas)[::-1]
    rows, columns = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    if not len(areas):
        return rows[0], columns[0]
    # Once the others are sorted from the top, those that are level with an area lie in one stretch of them.
    order = np.argsort(others[:, 1], kind="stable")
    tops, lowest_so_far = others[order, 1], np.maximum.accumulate(others[order, -1])
    step = max(_PAIRS_AT_ONCE // len(others), 1)
    for start in range(0, len(areas), step):
        some = areas[start : start + step]
        firsts = np.searchsorted(lowest_so_far, some[:, 1])
        counts = np.maximum(np.searchsorted(tops, some[:, -1], side="right") - firsts, 0)
        row = np.repeat(np.arange(len(some)), counts)
        column = order[np.arange(len(row)) + np.repeat(firsts - np.cumsum(counts) + counts, counts)]
        meet = (some[row, 0] <= others[column, -2]) & (some[row, -2] >= others[column, 0])
        meet &= some[row, 1] <= others[column, -1]
        rows.append(row[meet] + start)
        columns.append(column[meet])
    return np.concatenate(rows), np.concatenate(columns)
