import itertools

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, Table

from citelight.readers.formats import read
from typesetting import HABITS, drawn, under_highlight

FAULTS = [
    ["Fault", "Remedy", "Cost"],
    ["Water gathers under the lower drum", "Replace the rubber gasket and tighten the collar by hand", "64"],
    ["The belt squeals", "Move the idler wheel one notch outward", ""],
    ["", "Clean both contacts with a dry brush every week", "7"],
]
EDGES = [60, 180, 340, 400]


def rows_of(document):
    return [line.split("\t") for line in document.text.split("\n")]


def table(rows, *style):
    def draw(canvas):
        cells = [[Paragraph(cell, ParagraphStyle("cell")) for cell in row] for row in rows]
        flowable = Table(cells, [120, 140, 60], style=style)
        flowable.wrapOn(canvas, 500, 700)
        flowable.drawOn(canvas, 60, 500)

    return draw


@pytest.mark.parametrize("habit", HABITS[:4])
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("rules", ["GRID", "INNERGRID", "between rows"])
def test_cells_that_wrap_are_read_whole(tmp_path, habit, alignment, rules):
    names = ["LINEABOVE", "LINEBELOW"] if rules == "between rows" else [rules]
    style = [(name, (0, 0), (-1, -1), 0.5, "black") for name in names]
    path = drawn(tmp_path / "a.pdf", table(FAULTS, *style, ("VALIGN", (0, 0), (-1, -1), alignment)), habit)
    assert rows_of(document := read(path)) == FAULTS
    assert under_highlight(path, document, "gasket and tighten the collar") == "gasketandtightenthecollar"


def write_across(canvas, lines):
    for i, line in enumerate(lines):
        for x, text in zip(EDGES, line, strict=False):
            canvas.drawString(x + 4, 700 - 16 * i, text)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("rules", ["one path", "a box for each cell", "thin rectangles"])
def test_a_table_that_was_written_line_by_line_is_read_by_cell(tmp_path, habit, rules):
    levels = [712, 696, 664]

    def draw(canvas):
        write_across(
            canvas, [FAULTS[0], ["Water gathers un-", "Replace the gasket and", "64"], ["der the drum", "Tighten it"]]
        )
        if rules == "one path":
            canvas.grid(EDGES, levels)
            return
        for (left, right), (top, bottom) in itertools.product(itertools.pairwise(EDGES), itertools.pairwise(levels)):
            if rules == "a box for each cell":
                canvas.rect(left, bottom, right - left, top - bottom)
                continue
            for x, y in ((left, bottom), (right, top)):
                canvas.rect(left, y, right - left, 0.5, stroke=False, fill=True)
                canvas.rect(x, bottom, 0.5, top - bottom, stroke=False, fill=True)

    rows = rows_of(read(drawn(tmp_path / "a.pdf", draw, habit)))
    assert rows == [FAULTS[0], ["Water gathers under the drum", "Replace the gasket and Tighten it", "64"]]


def test_a_cell_that_spans_rows_is_read_whole_in_the_first(tmp_path):
    rows = [FAULTS[0], [FAULTS[1][0], "Replace the gasket", "64"], ["", "Tighten the collar", "5"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 1), (0, 2)), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    assert rows_of(read(drawn(tmp_path / "a.pdf", table(rows, *style)))) == rows


@pytest.mark.parametrize(
    ("lines", "records"),
    [
        (
            [["1 May", "Rent of the upper floor at", "950.00"], ["", "Quay Street"], ["2 May", "Wages", "80.00"]],
            [["1 May", "Rent of the upper floor at Quay Street", "950.00"], ["2 May", "Wages", "80.00"]],
        ),
        ([["Ann", "Cook", "Hull"], ["Bo", "Mate", "York"], ["Cy", "Pilot", "Ely"]], None),
    ],
)
def test_records_that_have_no_rules_between_them_stay_apart(tmp_path, lines, records):
    def draw(canvas):
        write_across(canvas, [FAULTS[0], *lines])
        canvas.grid(EDGES, [712, 696, 600])

    assert rows_of(read(drawn(tmp_path / "a.pdf", draw))) == [FAULTS[0], *(records or lines)]
