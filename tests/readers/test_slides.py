import io

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from printing import holiday_photo


def test_groups_tables_charts_and_notes_are_read_with_their_slide(saved):
    deck = pptx.Presentation()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (5, 6, 6))
    first.shapes.title.text = "Plan"
    inner = first.shapes.add_group_shape().shapes.add_group_shape()
    inner.shapes.add_textbox(Cm(1), Cm(9), Cm(5), Cm(1)).text = "Lower"
    inner.shapes.add_textbox(Cm(1), Cm(5), Cm(5), Cm(1)).text = "Upper"
    (hidden := first.shapes.add_textbox(0, 0, 9, 9)).text = "secret"
    hidden.element.find("*/{*}cNvPr").set("hidden", "1")
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    table = second.shapes.add_table(3, 2, 0, 0, Cm(9), Cm(3)).table
    for (y, x), text in {(0, 0): "Site", (0, 1): "Cost", (1, 0): "North", (1, 1): "40", (2, 1): "50"}.items():
        table.cell(y, x).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    (figures := CategoryChartData(number_format="0%")).categories = ["Q1"]
    figures.add_series("Growth", [0.25])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, Cm(9), Cm(5), Cm(5), figures)
    holiday_photo(0, (200, 200)).save(picture := io.BytesIO(), "PNG")
    third.shapes.add_picture(picture, 0, 0)
    deck.save(data := io.BytesIO())

    document = saved("a.pptx", data.getvalue())
    assert [(block.place, block.text) for block in document.blocks] == [
        *[("slide 1", text) for text in ("Plan", "Upper", "Lower", "Notes: Speak slowly.")],
        *[("slide 2", text) for text in ("Slide 2", "Site\tCost", "North\t40", "North\t50", "\tGrowth", "Q1\t25%")],
    ]
    assert (document.gaps, len(document.unscanned)) == ((), 1)
