"""Read the text in a picture of a page, however it is turned."""

import functools
import itertools
import math
import statistics
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import regex
from PIL.Image import Image

from citelight.domain.blocks import Box, Patch
from citelight.readers.geometry import turned
from citelight.readers.scans import engine
from citelight.readers.scans.engine import Pixels, Quad, Reading
from citelight.readers.scans.scan import Scan, ScanLine
from citelight.system.processor import cores, lower_thread_priority

_COARSE_PIXELS, _FINE_PIXELS = 300_000, 1_500_000
"""A page is scaled to the first number of pixels to look for any text, and to the second to find all of it."""
_SMALL_PRINT = 13
"""Lines that are lower than this, in the pixels that were looked at, run together."""
_LINE_HEIGHT = 48
_LONGEST_LINE = 120
"""This is a multiple of the line's height."""
_SURE = 0.8
_VOTERS = 24
_WORD = regex.compile(
    r"(?V1)(?:[\p{Han}\p{Hiragana}\p{Katakana}。，、；：！？]|[\S--[\p{Han}\p{Hiragana}\p{Katakana}]]+)"
)


def recognise(image: Image) -> Scan:
    page = np.asarray(image)[:, :, ::-1]
    small = _scaled(page, _COARSE_PIXELS)
    if np.ptp(small) < 16 or not (_is_paper(small) or any(_aspect_ratio(quad) > 2 for quad in engine.lines_in(small))):
        return Scan()
    quads = _lines_in(page)
    if quarters := _quarters(page, quads):
        page = np.rot90(page, quarters)
        quads = _lines_in(page)
    page = np.ascontiguousarray(page)
    with ThreadPoolExecutor(cores(), initializer=lower_thread_priority) as pool:
        found = list(pool.map(functools.partial(_read, engine.line_reader(), page), quads))
    sure = [(quad, reading) for quad, reading in found if reading.confidence >= _SURE]
    # What is long enough to be a line of text, and yet was not read, is handwriting or another script.
    lengths = [(_aspect_ratio(quad), reading.confidence >= _SURE) for quad, reading in found if _aspect_ratio(quad) > 4]
    missed = sum(length for length, is_read in lengths if not is_read)
    share = missed / sum(length for length, _ in lengths) if missed > 12 else 0
    if share > 0.5:  # the rest is then mostly foreign letters that were taken for ours
        sure = [(quad, reading) for quad, reading in sure if reading.confidence > 0.97 and len(reading.text) > 3]
    tilt = statistics.median([_tilt(quad) for quad, _ in sure if _aspect_ratio(quad) > 4] or [0])
    lines = tuple(_line(quad, reading, page, tilt, quarters) for quad, reading in sure)
    if sum(character.isalnum() for line in lines for character in line.text) < 3:  # specks
        lines, quarters = (), 0
    return Scan(lines, quarters, "illegible" if share > 0.25 else "")


def _scaled(page: Pixels, pixels: float) -> Pixels:
    """Scale a page to about so many pixels, with sides that the model takes as they are."""
    height, width = page.shape[:2]
    scale = min((pixels / height / width) ** 0.5, 2)
    size = [max(round(side * scale / 32), 1) * 32 for side in (width, height)]
    return cv2.resize(np.ascontiguousarray(page), size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _is_paper(small: Pixels) -> bool:
    """Return whether a picture is mostly one light shade, like paper whose print is too fine to see at a glance."""
    grey = small.min(axis=2).astype(int)
    usual = np.median(grey)
    return bool(usual > 160 and np.mean(abs(grey - usual) < 24) > 0.6)


def _lines_in(page: Pixels) -> list[Quad]:
    for pixels in (_FINE_PIXELS, 2.5 * _FINE_PIXELS):
        small = _scaled(page, pixels)
        quads = engine.lines_in(small)
        if len(quads) < 10 or statistics.median(min(_sides(quad)) for quad in quads) >= _SMALL_PRINT:
            break
    stretch = np.array([page.shape[1] / small.shape[1], page.shape[0] / small.shape[0]], np.float32)
    return [quad * stretch for quad in quads]


def _quarters(page: Pixels, quads: list[Quad]) -> int:
    """Return how many quarter turns set a page upright, by a vote of its longest lines."""
    votes = [0.0] * 4
    for quad in sorted(quads, key=_aspect_ratio, reverse=True)[:_VOTERS]:
        turn = 1 if _is_tall(quad) else 0
        doubt = _upside_down(_cropped(page, np.roll(quad, -turn, axis=0)))
        if doubt > 0:
            turn += 2
        votes[turn] += abs(doubt) * min(_aspect_ratio(quad), 12)
    best = votes.index(max(votes))
    return best if votes[best] > 1.5 * votes[0] + 1 else 0


def _upside_down(line: Pixels) -> float:
    """Return how surely a line is upside down. The model is asked both ways round, which cancels its bias."""
    start = line[:, : 6 * _LINE_HEIGHT]
    return (engine.upside_down(start) - engine.upside_down(np.ascontiguousarray(start[::-1, ::-1]))) / 2


def _read(reader: object, page: Pixels, quad: Quad) -> tuple[Quad, Reading]:
    """Read one line. Text that runs up or down the page is tried both ways, and as one tall character."""
    ways = [np.roll(quad, -turn, axis=0) for turn in ((0, 1, 3) if _is_tall(quad) else (0,))]
    readings = [(way, engine.read_line(reader, _cropped(page, way))) for way in ways]
    return max(readings, key=lambda pair: _merit(pair[1]))


def _merit(reading: Reading) -> float:
    """Rank sure readings by their length, and the others by their confidence."""
    if reading.confidence >= _SURE:
        return len(reading.text) + reading.confidence
    return reading.confidence


def _sides(quad: Quad) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), max(math.dist(quad[0], quad[3]), 1)


def _aspect_ratio(quad: Quad) -> float:
    return max(_sides(quad)) / max(min(_sides(quad)), 1)


def _is_tall(quad: Quad) -> bool:
    width, height = _sides(quad)
    return height > 1.5 * width


def _tilt(quad: Quad) -> float:
    return math.atan2(quad[1][1] - quad[0][1], quad[1][0] - quad[0][0])


def _cropped(page: Pixels, quad: Quad) -> Pixels:
    width, height = _sides(quad)
    across, down = max(round(width), 1), round(height)
    corners = np.array([[0, 0], [across, 0], [across, down], [0, down]], np.float32)
    transform = cv2.getPerspectiveTransform(quad, corners)
    line = cv2.warpPerspective(page, transform, (across, down), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    size = max(round(min(width / height, _LONGEST_LINE) * _LINE_HEIGHT), 8), _LINE_HEIGHT
    return cv2.resize(line, size, interpolation=cv2.INTER_AREA if down > _LINE_HEIGHT else cv2.INTER_CUBIC)


def _line(quad: Quad, reading: Reading, page: Pixels, tilt: float, quarters: int) -> ScanLine:
    centres = reading.centres
    edges = [0, *((a + b) / 2 for a, b in itertools.pairwise(centres)), 1]
    fractions = quad / (page.shape[1], page.shape[0])
    words, seen = [], 0
    for word in _WORD.finditer(reading.text):
        start, seen = seen, seen + len(word[0])
        ends = edges[min(start, len(centres))], edges[min(seen, len(centres))]
        corners = np.array([a + (b - a) * end for a, b in (fractions[[0, 1]], fractions[[3, 2]]) for end in ends])
        box = turned(Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()), -quarters)
        words.append(Patch(*word.span(), Box(*(round(side, 4) for side in box))))
    level = quad @ np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    measures = level[:, 0].min(), level[:, 0].max(), level[:, 1].mean(), _sides(quad)[1]
    if abs(math.sin(_tilt(quad) - tilt)) > 0.5:  # a note in the margin, or a watermark, is read after the rest
        measures = 0, _sides(quad)[0], 2 * sum(page.shape[:2]) + measures[0], measures[3]
    left, right, middle, height = (round(float(measure), 1) for measure in measures)
    return ScanLine(reading.text, left, right, middle, height, tuple(words))
