"""Struck-out, raised and invisible text, in each format that can hold it."""

import io

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
import xlwt
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm

from citelight.domain.blocks import styled
from packing import epub, opendocument, written

LEFT_OUT, KEPT, RAISED = "Pay 10 now", "Pay 106 now", "Pay 10⁶ now"
"""Each file says "Pay 10", then a 6 with the formatting under test, and then " now"."""

WHITE_IN_WORD = "<w:color w:val='FFFFFF'/>"
WHITE_ON_SLIDE = "<solidFill><srgbClr val='FFFFFF'/></solidFill>"


def word_paragraph(run, paragraph="", more=""):
    text = "<w:r><w:rPr>{}</w:rPr><w:t xml:space='preserve'>{}</w:t></w:r>".format
    runs = text("", "Pay 10") + text(run, 6) + text("", " now")
    return f"<w:p><w:pPr>{paragraph}</w:pPr>{runs}{more}</w:p>"


def word(xml):
    document = docx.Document()
    document.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.styles.add_style("Older", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Old"]
    document.styles.add_style("Mark", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.element.body.insert(0, parse_xml(xml.replace(">", f" {nsdecls('w', 'wp')}>", 1)))
    return document


@pytest.mark.parametrize(
    ("run", "text"),
    [
        ("<w:strike/>", LEFT_OUT),
        ("<w:dstrike w:val='true'/>", LEFT_OUT),
        ("<w:rStyle w:val='Older'/>", LEFT_OUT),
        ("<w:rStyle w:val='Older'/><w:strike w:val='0'/>", KEPT),
        ("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange><w:u w:val='single'/>", KEPT),
        ("<w:rStyle w:val='Mark'/>", RAISED),
        ("<w:position w:val='8'/>", RAISED),
        ("<w:position w:val='1'/>", KEPT),
        ("<w:color w:val='FEFEFE'/>", LEFT_OUT),
        ("<w:color w:val='000000' w:themeColor='background1'/>", LEFT_OUT),
        ("<w:color w:val='A6A6A6' w:themeColor='background1' w:themeShade='A6'/>", KEPT),
        ("<w:sz w:val='2'/>", LEFT_OUT),
        ("<w:highlight w:val='black'/>", LEFT_OUT),
        (f"{WHITE_IN_WORD}<w:highlight w:val='red'/>", KEPT),
        (f"{WHITE_IN_WORD}<w:outline/>", KEPT),
        ("<w:color w:val='000080'/><w:shd w:val='clear' w:fill='000080'/>", LEFT_OUT),
    ],
)
def test_a_run_in_word(saved, run, text):
    assert saved("a.docx", written(word(word_paragraph(run)))).text == text


@pytest.mark.parametrize(
    ("around", "text"),
    [
        ("<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill='000080'/></w:tcPr>{}</w:tc></w:tr></w:tbl>", KEPT),
        ("<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill='auto'/></w:tcPr>{}</w:tc></w:tr></w:tbl>", LEFT_OUT),
        ("<w:tbl><w:tblPr><w:tblStyle w:val='DarkList'/></w:tblPr><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>", KEPT),
        ("<w:tbl><w:tblPr><w:tblStyle w:val='TableGrid'/></w:tblPr><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>", LEFT_OUT),
        ("<w:p><w:r><w:pict><w:txbxContent>{}</w:txbxContent></w:pict></w:r></w:p>", KEPT),
        ("<w:sdt><w:p><w:r><w:drawing><wp:anchor behindDoc='1'/></w:drawing></w:r></w:p>{}</w:sdt>", KEPT),
    ],
)
def test_white_text_in_word_is_kept_where_something_may_lie_behind_it(saved, around, text):
    assert saved("a.docx", written(word(around.format(word_paragraph(WHITE_IN_WORD))))).text == text


def test_white_text_in_word_is_kept_on_a_dark_paragraph_or_page(saved):
    shaded = word(word_paragraph(WHITE_IN_WORD, "<w:shd w:val='clear' w:fill='222222'/>"))
    dark = word(word_paragraph(WHITE_IN_WORD))
    dark.element.insert(0, parse_xml(f"<w:background {nsdecls('w')} w:color='222222'/>"))
    assert saved("a.docx", written(shaded)).text == saved("b.docx", written(dark)).text == KEPT


def test_word_art_is_read_once(saved):
    art = "<w:pict><shape xmlns='urn:schemas-microsoft-com:vml'><textpath string='Sale&#10;today'/></shape></w:pict>"
    xml = f"<w:p><w:r><w:pict><w:txbxContent><w:p><w:r>{art}</w:r></w:p></w:txbxContent></w:pict></w:r></w:p>"
    rtf = r"{\rtf1{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 136}}{\sp{\sn gtextUNICODE}{\sv Sale today}}}}}"
    assert saved("a.docx", written(word(xml))).text == saved("a.rtf", rtf).text == "Sale today"


def write_on_slide(frame, attributes="", inside=""):
    for text in ("Pay 10", "6", " now"):
        (run := frame.paragraphs[0].add_run()).text = text
        if text == "6":
            namespace = "http://schemas.openxmlformats.org/drawingml/2006/main"
            run._r.insert(0, etree.fromstring(f"<rPr xmlns='{namespace}' {attributes}>{inside}</rPr>"))


@pytest.mark.parametrize("place", ["box", "title", "cell", "notes"])
@pytest.mark.parametrize(
    ("attributes", "inside", "text"),
    [
        ("strike='dblStrike'", "", LEFT_OUT),
        ("strike='noStrike'", "", KEPT),
        ("baseline='30000'", "", RAISED),
        ("baseline='-25000'", "", KEPT),
        ("", "<noFill/>", LEFT_OUT),
        ("", f"<ln>{WHITE_ON_SLIDE}</ln><noFill/>", KEPT),
    ],
)
def test_a_run_on_a_slide(saved, place, attributes, inside, text):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[5])
    frames = {
        "box": slide.shapes.add_textbox(0, 0, 9, 9).text_frame,
        "title": slide.shapes.title.text_frame,
        "cell": slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text_frame,
        "notes": slide.notes_slide.notes_text_frame,
    }
    write_on_slide(frames[place], attributes, inside)
    assert saved("a.pptx", written(deck)).text.endswith(text)


@pytest.mark.parametrize("white", [WHITE_ON_SLIDE, "<solidFill><schemeClr val='bg1'/></solidFill>"])
@pytest.mark.parametrize(
    ("dark", "text"),
    [("nothing", LEFT_OUT), ("far shape", LEFT_OUT), *((dark, KEPT) for dark in ("shape", "box", "slide", "master"))],
)
def test_white_text_on_a_slide_is_kept_only_over_something_else(saved, white, dark, text):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[6])
    if dark.endswith("shape"):
        slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, Cm(9 if dark == "far shape" else 0), Cm(9), Cm(3))
    write_on_slide((box := slide.shapes.add_textbox(Cm(1), Cm(1), Cm(5), Cm(1))).text_frame, inside=white)
    if filled := {"box": box, "slide": slide.background, "master": deck.slide_master.background}.get(dark):
        filled.fill.solid()
        filled.fill.fore_color.rgb = RGBColor(0, 0, 90)
    assert saved("a.pptx", written(deck)).text.endswith(text)


@pytest.mark.parametrize(
    ("font", "text"),
    [
        ({"font_strikeout": True}, LEFT_OUT),
        ({"font_script": 1}, RAISED),
        ({"color": "white"}, LEFT_OUT),
        ({"bold": True}, KEPT),
    ],
)
def test_part_of_an_xlsx_cell(saved, font, text):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet().write_rich_string("A1", "Pay 10", book.add_format(font), "6", " now")
    assert saved("a.xlsx", data.getvalue()).blocks[-1].text == text


def test_part_of_an_xlsx_cell_can_be_clear_of_the_line_through_the_rest(saved):
    cell = (book := openpyxl.Workbook()).active["A1"]
    cell.value, cell.font = (
        CellRichText("ninety ", TextBlock(InlineFont(b=True), "thirty")),
        openpyxl.styles.Font(strike=True),
    )
    assert saved("a.xlsx", written(book)).blocks[-1].text == "thirty"


def test_whole_xlsx_cells(saved):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet, white = book.add_worksheet(), book.add_format({"color": "white"})
        sheet.add_table("A1:A2", {"columns": [{"header": "in a table", "header_format": white}]})
        sheet.write("A3", 91, book.add_format({"font_strikeout": True}))
        sheet.write("A4", 92, white)
        sheet.write("A5", "secret", book.add_format({"color": "navy", "bg_color": "navy"}))
        sheet.write("A6", "on navy", book.add_format({"color": "white", "bg_color": "navy"}))
        sheet.write("A7", "by a rule", white)
        sheet.conditional_format("A7", {"type": "no_blanks", "format": book.add_format({"bg_color": "red"})})
        sheet.write("A8", 5, book.add_format({"color": "white", "num_format": "[Blue]0"}))
    rows = [block.cells()[0][2] for block in saved("a.xlsx", data.getvalue()).blocks if block.row]
    assert rows == ["in a table", "on navy", "by a rule", "5"]


@pytest.mark.parametrize(
    ("font", "text"),
    [("struck_out on", LEFT_OUT), ("escapement superscript", RAISED), ("colour white", LEFT_OUT), ("bold on", KEPT)],
)
def test_xls_cells_and_parts_of_them(saved, font, text):
    sheet = (book := xlwt.Workbook()).add_sheet("Costs")
    sheet.write_rich_text(0, 0, ["Pay 10", ("6", xlwt.easyfont(font)), (" now", xlwt.easyfont(""))])
    sheet.write(1, 0, 91, xlwt.easyxf("font: struck_out on"))
    sheet.write(2, 0, 92, xlwt.easyxf("font: colour white"))
    sheet.write(3, 0, 7, xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour black"))
    assert [block.cells()[0][2] for block in saved("a.xls", written(book)).blocks if block.row] == [text, "7"]


@pytest.mark.parametrize(("name", "kind"), [("a.odt", "text"), ("a.ods", "spreadsheet")])
@pytest.mark.parametrize(
    ("run", "fill", "text"),
    [
        ("style:text-line-through-style='solid'", "transparent", LEFT_OUT),
        ("style:text-line-through-style='none' style:text-line-through-type='none'", "transparent", KEPT),
        ("style:text-position='33% 58%'", "transparent", RAISED),
        ("fo:color='#ffffff'", "transparent", LEFT_OUT),
        ("fo:color='#ffffff' style:use-window-font-color='true'", "transparent", KEPT),
        ("fo:color='#ffffff'", "#000080", KEPT),
        ("fo:color='#000080'", "#000080", LEFT_OUT),
    ],
)
def test_a_span_in_opendocument(saved, name, kind, run, fill, text):
    styles = f"""<style:style style:name="Base"><style:text-properties {run}/></style:style>
        <style:style style:name="T" style:parent-style-name="Base"/>
        <style:style style:name="C"><style:table-cell-properties fo:background-color="{fill}"/></style:style>"""
    body = """<table:table><table:table-row><table:table-cell table:style-name="C"><text:p>Pay 10<text:span
        text:style-name="T">6</text:span> now</text:p></table:table-cell></table:table-row></table:table>"""
    assert saved(name, opendocument(kind, body, styles)).text == text


@pytest.mark.parametrize(
    ("fill", "more", "text"),
    [("none", "", LEFT_OUT), ("solid", "", KEPT), ("bitmap", "", KEPT), ("none", "<draw:rect/>", KEPT)],
)
def test_white_text_on_an_opendocument_slide_is_kept_only_over_something_else(saved, fill, more, text):
    styles = f"""<style:style style:name="T"><style:text-properties fo:color="#ffffff"/></style:style>
        <style:style style:name="S"><style:drawing-page-properties draw:fill="{fill}" draw:fill-color="#000080"/>
        </style:style>"""
    body = f"""<draw:page draw:style-name="S">{more}<draw:frame><draw:text-box><text:p>Pay 10<text:span
        text:style-name="T">6</text:span> now</text:p></draw:text-box></draw:frame></draw:page>"""
    assert saved("a.odp", opendocument("presentation", body, styles)).blocks[-1].text == text


def test_an_ods_cell_takes_its_style_from_its_column(saved):
    styles = '<style:style style:name="S"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    body = f"""<table:table><table:table-column table:default-cell-style-name="S"/>
        <table:table-row>{cell("old")}{cell("new")}</table:table-row></table:table>"""
    assert saved("a.ods", opendocument("spreadsheet", body, styles)).text == "new"


@pytest.mark.parametrize(
    ("run", "text"),
    [
        (r"{\strike 6}", LEFT_OUT),
        (r"\striked1 \'36\u54?\striked0 ", LEFT_OUT),
        (r"\strike\plain 6", KEPT),
        (r"{\super 6}", RAISED),
        (r"\super\b \u54?\nosupersub ", RAISED),
        (r"\up6 6\up0 ", RAISED),
        (r"{\cf1 6}", LEFT_OUT),
        (r"{\cf1\highlight2 6}", KEPT),
        (r"{\cf2\chcbpat2 6}", LEFT_OUT),
        (r"\cbpat2{\cf1 6}", KEPT),
        (r"\shading10000\cfpat2\cbpat1{\cf1 6}", KEPT),
    ],
)
def test_a_run_in_rtf(saved, run, text):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    assert saved("a.rtf", rf"{{\rtf1{colours}\pard Pay 10{run} now\par}}").text == text


def test_struck_cells_in_rtf_leave_the_others_in_their_columns(saved):
    source = r"{\rtf1\trowd\cellx100\cellx200\cellx300\intbl m\super 2\cell\plain\strike old\cell\plain 5\cell\row}"
    assert saved("a.rtf", source).text == "m²\t\t5"


@pytest.mark.parametrize("name", ["a.html", "a.epub", "a.md"])
@pytest.mark.parametrize(
    ("run", "text"),
    [
        *((f"<{tag}><b>6</b></{tag}>", LEFT_OUT) for tag in ("del", "s", "strike")),
        ("<span style='text-decoration: red line-through'><i style='text-decoration:none'>6</i></span>", LEFT_OUT),
        ("<span style='text-decoration-line:line-through'>6</span>", LEFT_OUT),
        ("<s style='text-decoration:none'>6</s>", KEPT),
        ("<ins>6</ins>", KEPT),
        ("<sup><a href='#n'>6</a></sup>", RAISED),
        ("<span style='vertical-align:super'>6</span>", RAISED),
        ("<span style='position:relative;top:-4pt;font-size:70%'>6</span>", RAISED),
        ("<span style='vertical-align:top;font-size:14pt'>6</span>", KEPT),
        ("<span style='color:#fefefe'>6</span>", LEFT_OUT),
        ("<span style='color:white;background:navy'>6</span>", KEPT),
        ("<span style='color:white;text-shadow:0 0 2px black'>6</span>", KEPT),
    ],
)
def test_a_run_in_html(saved, name, run, text):
    source = f"Pay 10{run} now"
    assert saved(name, epub({"One": source}) if name == "a.epub" else source).blocks[-1].text == text


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("a.html", "<style>.was {text-decoration:line-through}</style><ol><li class=was>old<li>new</ol>", "2. new"),
        (
            "a.html",
            "<math><msup><mn>10</mn><mn>6</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
            "10⁶+1/2",
        ),
        ("a.html", "Total: <span style='vertical-align:top;font-size:11px'>42</span>", "Total: 42"),
        ("a.md", "Pay ~~**90** or `80`~~ 30, ~5 more\n\n- ~~old~~\n- <s>old</s>\n- new", "Pay 30, ~5 more\n\n• new"),
        ("a.md", "| A | B |\n|-|-|\n| ~~9~~ | List<T> of m<sup>2</sup> & `<b>` |", "A\tB\n\tList<T> of m² & <b>"),
    ],
)
def test_lists_tables_and_formulas_in_markup(saved, name, source, text):
    assert saved(name, source).text == text


@pytest.mark.parametrize(
    ("before", "raised", "text"),
    [
        ("10", "-3", "10⁻³"),
        ("4,200", "3,4", "4,200³,⁴"),
        ("4,200", "3a", "4,200³a"),
        ("4,200", "[3]", "4,200[3]"),
        ("1", "st", "1st"),
        ("", "12", "12"),
    ],
)
def test_raised_digits_and_signs_become_superscripts(before, raised, text):
    assert styled([(before, []), *((character, ["raised"]) for character in raised)])[0] == text


@given(st.integers(0, 10**6), st.text("0123456789-+,. a", min_size=1))
def test_nothing_raised_lengthens_the_number_before_it(number, raised):
    rest = styled([(str(number), []), (raised, ["raised"])])[0].removeprefix(str(number))
    assert not rest[:1].isdecimal()
