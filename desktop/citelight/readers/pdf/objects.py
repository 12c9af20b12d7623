"""List what a PDF page draws: its text objects, paths and pictures, in the order in which they are painted."""

import ctypes
import functools
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw as pdfium

from citelight.readers.pdf.batch import Indexes, Numbers, address, by_address, outputs, results
from citelight.readers.pdf.geometry import concatenated, heights, intersection, transformed_areas, widths

_EVERYWHERE = np.array([-1e9, -1e9, 1e9, 1e9])


class _Container(NamedTuple):
    """The page, or a form XObject on it."""

    matrix: Numbers
    clip: Numbers


class PageObjects:
    """An object is known by its place in the painting order. Form XObjects are replaced by what they hold."""

    def __init__(self, page: Any, upright: Numbers) -> None:
        self.handles: list[int] = []
        self._kinds: list[int] = []
        self._containers: list[_Container] = []
        self._run_containers: list[int] = []
        self._run_lengths: list[int] = []
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self._add(results(pdfium.FPDFPage_GetObject, address(page.raw), range(count)), _Container(upright, _EVERYWHERE))
        self._container_of = np.repeat(np.array(self._run_containers, np.intp), self._run_lengths)
        self._matrices = np.array([container.matrix for container in self._containers])
        matrix = self._matrices[self._container_of] if len(self._containers) > 1 else upright
        self.areas = transformed_areas(outputs(pdfium.FPDFPageObj_GetBounds, self.handles), matrix)
        kinds = np.frombuffer(bytes(self._kinds), np.uint8)
        has_extent = widths(self.areas) + heights(self.areas) > 0.001
        self.texts = np.flatnonzero((kinds == pdfium.FPDF_PAGEOBJ_TEXT) & has_extent)
        """The text objects, without those that are only a space."""
        self.text_areas = self.areas[self.texts]
        self.paths = np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_PATH)
        self.pictures = np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_IMAGE)
        self.shadings = np.flatnonzero(kinds == pdfium.FPDF_PAGEOBJ_SHADING)
        self.page_area = transformed_areas(np.array([page.get_bbox()]), upright)[0]

    def handles_of(self, objects: Indexes) -> list[int]:
        return list(map(self.handles.__getitem__, objects.tolist()))

    def page_shares(self, objects: Indexes) -> Numbers:
        """Return the share of the page that each object covers."""
        areas = self.areas[objects]
        return widths(areas) * heights(areas) / max(float(widths(self.page_area) * heights(self.page_area)), 1)

    @functools.cached_property
    def picture_share(self) -> float:
        """The share of the page that pictures cover. A scan may come in strips."""
        return float(self.page_shares(self.pictures).sum())

    def fill_colours(self, objects: Indexes) -> Numbers:
        """Return red, green, blue and opacity, each up to 255. A colour that is not known is opaque black."""
        handles = self.handles_of(objects)
        colours = outputs(pdfium.FPDFPageObj_GetFillColor, handles)
        unused = ctypes.c_uint()
        for row in np.flatnonzero(colours[:, 3] == 0).tolist():
            is_known = by_address(pdfium.FPDFPageObj_GetFillColor)(handles[row], *[ctypes.addressof(unused)] * 4)
            if not is_known:
                colours[row, 3] = 255
        return colours

    def stroke_colours(self, objects: Indexes) -> Numbers:
        return outputs(pdfium.FPDFPageObj_GetStrokeColor, self.handles_of(objects))

    def render_modes(self, texts: Indexes) -> Indexes:
        return np.array(results(pdfium.FPDFTextObj_GetTextRenderMode, self.handles_of(texts)))

    def matrix_of(self, index: int) -> Numbers:
        """Return the matrix from an object's own coordinates to upright ones."""
        own = outputs(pdfium.FPDFPageObj_GetMatrix, [self.handles[index]])[0]
        return concatenated(own, self._containers[self._container_of[index]].matrix)

    def font_sizes(self, texts: Indexes) -> Numbers:
        """Return the size of each text object's font, in points on the page."""
        handles = self.handles_of(texts)
        own = outputs(pdfium.FPDFPageObj_GetMatrix, handles)
        outer = self._matrices[self._container_of[texts]]
        up = own[:, 2:3] * outer[:, 0:2] + own[:, 3:4] * outer[:, 2:4]
        sizes: Numbers = np.abs(outputs(pdfium.FPDFTextObj_GetFontSize, handles)[:, 0]) * np.hypot(*up.T)
        return sizes

    def clips(self, objects: Indexes) -> Numbers:
        """Return the area outside which nothing of each object is painted."""
        clips: Numbers = np.array([container.clip for container in self._containers])[self._container_of[objects]]
        paths = results(pdfium.FPDFPageObj_GetClipPath, self.handles_of(objects))
        counts = results(pdfium.FPDFClipPath_CountPaths, paths)
        first_point = by_address(pdfium.FPDFClipPath_GetPathSegment)
        known: dict[tuple[int, ...], Numbers] = {}
        for row in (row for row, count in enumerate(counts) if count > 0):
            container = self._container_of[objects[row]]
            key = container, *(first_point(paths[row], path, 0) for path in range(counts[row]))
            if key not in known:
                known[key] = self._clip(paths[row], self._containers[container])
            clips[row] = known[key]
        return clips

    def _add(self, handles: list[int], container: _Container) -> None:
        number = len(self._containers)
        self._containers.append(container)
        kinds = results(pdfium.FPDFPageObj_GetType, handles)
        start = 0
        while start < len(handles):
            try:
                end = kinds.index(pdfium.FPDF_PAGEOBJ_FORM, start)
            except ValueError:
                end = len(handles)
            self.handles += handles[start:end]
            self._kinds += kinds[start:end]
            self._run_containers.append(number)
            self._run_lengths.append(end - start)
            if end < len(handles):
                self._add_form(handles[end], container)
            start = end + 1

    def _add_form(self, form: int, outer: _Container) -> None:
        matrix = concatenated(outputs(pdfium.FPDFPageObj_GetMatrix, [form])[0], outer.matrix)
        clip = self._clip(results(pdfium.FPDFPageObj_GetClipPath, [form])[0], outer)
        (count,) = results(pdfium.FPDFFormObj_CountObjects, [form])
        self._add(results(pdfium.FPDFFormObj_GetObject, form, range(count)), _Container(matrix, clip))

    def _clip(self, clip_path: int, container: _Container) -> Numbers:
        clip = container.clip
        for path in range(results(pdfium.FPDFClipPath_CountPaths, [clip_path])[0]):
            (count,) = results(pdfium.FPDFClipPath_CountPathSegments, clip_path, [path])
            segments = results(pdfium.FPDFClipPath_GetPathSegment, clip_path, path, range(count))
            if segments:
                points = outputs(pdfium.FPDFPathSegment_GetPoint, segments)
                corners = np.concatenate([points.min(axis=0), points.max(axis=0)])
                clip = intersection(clip, transformed_areas(corners[None], container.matrix)[0])
        return clip
