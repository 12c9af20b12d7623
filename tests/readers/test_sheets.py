import csv
import io
from datetime import date

import openpyxl
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from citelight.domain.blocks import Kind
from citelight.readers.formats import read_original
from citelight.readers.original import Original
from citelight.readers.sheets.display import MAC_EPOCH, displayed
from citelight.system.errors import UnreadableError
from packing import opendocument, unzipped, zipped

PAINT = "Item: Paint\tDue: 4 Mar 2025\tShare: 12.5%\tCost: $1,234.50"
TABLE = [["Item", "Größe", "Cost"], ["Paint, blue", "5 l", "12,50"], ["Tiles; matt", "", "1.200,00"]]
RECORDS = ["Item: Paint, blue\tGröße: 5 l\tCost: 12,50", "Item: Tiles; matt\tCost: 1.200,00"]


def records(document):
    return [block.text for block in document.blocks if block.kind is Kind.RECORD]


def excel(fill, **options):
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet("Costs"))
    return data.getvalue()


def grid(rows):
    return excel(lambda _, sheet: [sheet.write_row(number, 0, row) for number, row in enumerate(rows)])


def delimited(rows, separator=",", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (0.00001234, "General", "0.00001234"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-0.001, "0.00", "0.00"),
        (0.125, "0.0%", "12.5%"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$(5.00)"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$-"),
        (1234.5, "#,##0.00\\ [$€-407];[Red]-#,##0.00\\ [$€-407]", "1,234.50 €"),
        (12_345_678, '0.0,,"M"', "12.3M"),
        (42, "00000", "00042"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.75, "# ?/?", "1 3/4"),
        (7, "@", "7"),
        (7, ";;;", ""),
        (45720, "dd/mm/yyyy", "04/03/2025"),
        (45720, "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yyyy", "Tuesday, March 4, 2025"),
        (45720.5625, "m/d/yy h:mm AM/PM", "3/4/25 1:30 PM"),
        (1.5, "[h]:mm:ss", "36:00:00"),
        (95.5 / 86_400, "mm:ss.0", "01:35.5"),
        (12.5, '0.00 "€"/"h"', "12.50 €/h"),
        (1, "yyyy-mm-dd", "1900-01-01"),
    ],
)
def test_numbers_are_displayed_as_excel_does(number, code, text):
    assert displayed(number, code)[0] == text


def test_a_date_keeps_its_value_whichever_day_the_workbook_counts_from():
    assert displayed(45720, "mmm yy") == displayed(45720 - 1462, "mmm yy", MAC_EPOCH) == ("Mar 25", "2025-03-04")


@given(st.floats(), st.text('0#?.,%/;"\\_*[]<>=$-+Eymdhs@ ', max_size=12))
def test_no_format_code_fails(number, code):
    assert isinstance(displayed(number, code)[0], str)


def test_xlsx_rows_carry_their_names_and_their_display(saved):
    def fill(book, sheet):
        sheet.write("A1", "Repairs")
        sheet.write_row("A3", ["Item", "Due", "Share", "Cost"])
        sheet.write("A4", "Paint")
        for cell, value, code in (
            ("B4", date(2025, 3, 4), "d mmm yyyy"),
            ("C4", 0.125, "0.0%"),
            ("D4", 1234.499, "$#,##0.00"),
            ("B7", date(2025, 1, 2), 14),
        ):
            sheet.write(cell, value, book.add_format({"num_format": code}))
        sheet.write("A7", "Tiles")
        sheet.write_comment("A4", "Ask for matt")
        book.add_worksheet("Staff").write_column("C2", ["Name", "Ida"])

    document = saved("a.XLSX", excel(fill))
    assert records(document) == [PAINT, "Item: Tiles\tDue: 2025-01-02", "Name: Ida"]
    rows = [block for block in document.blocks if block.kind is Kind.RECORD]
    assert [(block.part.name, block.row.number) for block in rows] == [("Costs", 4), ("Costs", 7), ("Staff", 3)]
    assert rows[0].cells()[3] == (3, "Cost", "$1,234.50", 1234.499)
    assert [block.text for block in document.blocks if block.kind is Kind.HEADING] == ["Costs", "Repairs", "Staff"]
    assert "Comment on A4: Ask for matt" in document.text


def test_xls_reads_the_same(saved):
    sheet = (book := xlwt.Workbook()).add_sheet("Costs")
    row = [("Paint", "General"), (date(2025, 3, 4), "d mmm yyyy"), (0.125, "0.0%"), (1234.5, "$#,##0.00"), ("x", "@")]
    for column, (name, (value, code)) in enumerate(zip(["Item", "Due", "Share", "Cost", "Secret"], row, strict=True)):
        sheet.write(0, column, name)
        sheet.write(1, column, value, xlwt.easyxf(num_format_str=code))
    sheet.col(4).hidden = True
    book.save(data := io.BytesIO())
    assert records(saved("a.xls", data.getvalue())) == [PAINT]


def test_ods_reads_the_same_and_its_empty_million_rows_cost_nothing(saved):
    def row(*texts, more=""):
        cells = "".join(f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in texts)
        cells += '<table:table-cell table:number-columns-repeated="16000"/>'
        return f"<table:table-row {more}>{cells}</table:table-row>"

    rows = row("Item", "Due", "Share", "Cost") + row(more='table:number-rows-repeated="3"')
    rows += row("Paint", "4<text:s/>Mar 2025", "12.5%", "$1,234.50") + row("Secret", more='table:visibility="collapse"')
    rows += row(more='table:number-rows-repeated="1048000"')
    document = saved("a.ods", opendocument("spreadsheet", f'<table:table table:name="Costs">{rows}</table:table>'))
    assert (records(document), document.blocks[-1].row.number) == ([PAINT], 5)


def test_what_is_hidden_is_left_out_but_what_is_filtered_is_not(saved):
    def fill(book, sheet):
        for one in (sheet, filtered := book.add_worksheet("Filtered")):
            for number, row in enumerate([["Item", "Note"], [f"{one.name} 1", "secret"], [f"{one.name} 2", "secret"]]):
                one.write_row(number, 0, row)
            one.set_row(1, options={"hidden": True})
            one.set_column(1, 1, options={"hidden": True})
        filtered.autofilter("A1:B3")
        filtered.filter_column_list(0, ["Filtered 2"])
        (old := book.add_worksheet("Old")).write("A1", "secret")
        old.hide()

    document = saved("a.xlsx", excel(fill))
    assert records(document) == ["Item: Costs 2", "Item: Filtered 1", "Item: Filtered 2"]
    assert "secret" not in document.text
    assert "Old" in document.gaps[0]


def test_merged_cells_name_every_column_and_row_that_they_span(saved):
    def fill(_, sheet):
        sheet.merge_range("A1:A2", "Region")
        sheet.merge_range("B1:C1", "Plan")
        sheet.merge_range("D1:E1", "Actual")
        sheet.write_row("B2", ["Units", "Sales"] * 2)
        sheet.merge_range("A3:A4", "North")
        sheet.write_row("B3", [1, 2, 3, 4])
        sheet.write_row("B4", [5, 6, 7, 8])

    last = records(saved("a.xlsx", excel(fill)))[-1]
    assert last == "Region: North\tPlan Units: 5\tPlan Sales: 6\tActual Units: 7\tActual Sales: 8"


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Item", "Cost"], ["Paint", 4], [], ["Name", "Age"], ["Ida", 30]], "Name: Ida\tAge: 30"),
        ([["Name", "City"], ["Ida", "Oslo"], [], ["Bo", "Rome"], ["Al", "Lima"]], "Name: Al\tCity: Lima"),
        ([["Account:", "Savings"], ["Day", "Text", "Sum"], ["Mon", "Rent", 5]], "Day: Mon\tText: Rent\tSum: 5"),
        ([["", 2023, 2024], ["Sales", 5, 6]], "Sales\t2023: 5\t2024: 6"),
        ([["Paint", 4], ["Tiles", 5]], "Tiles\t5"),
        ([["A", "B"], [1, 2, "", "C", "D"], [3, 4, "", 5, 6]], "A: 3\tB: 4\tC: 5\tD: 6"),
        (
            [["Item", "State", "Sum"], ["Gas"], [], ["Water", "open", "n/a"], ["Tax", "paid", 7]],
            "Item: Tax\tState: paid\tSum: 7",
        ),
        ([["Name", "Team", "Phone"], ["Bo"], ["Cy", "IT"], ["Di", "Ops"]], "Name: Di\tTeam: Ops"),
        ([["Name", "", "City"], ["Ann", "Lee", "Rome"], ["Bo", "Roe", "Oslo"]], "Name: Bo\tRoe\tCity: Oslo"),
        ([["Name", "City"], ["Ann", "Rome", "moved"], ["Bo", "Oslo"]], "Name: Bo\tCity: Oslo"),
        ([["", "Basic", "Pro"], ["Help", "Mail", "Phone"], ["Price", 1, 2]], "Price\tBasic: 1\tPro: 2"),
        (
            [["Account", "Savings"], ["Owner", "Ann"], ["Day", "Text", "Sum"], ["Mon", "Rent", 5]],
            "Day: Mon\tText: Rent\tSum: 5",
        ),
        ([["Item", "Q1"], ["Total", 4], ["Part", "Price"], ["Bolt", 5]], "Part: Bolt\tPrice: 5"),
        ([["Area", 2023, 2024, "Change"], ["East", 1, 3, 2]], "Area: East\t2023: 1\t2024: 3\tChange: 2"),
        ([["Name:", "Age:"], ["Ida", 30]], "Name: Ida\tAge: 30"),
        ([["Ann", "Rome", 1990], ["Bo", "Oslo", 1985]], "Bo\tOslo\t1985"),
    ],
)
def test_the_header_is_found(saved, rows, last):
    assert records(saved("a.xlsx", grid(rows)))[-1] == last


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("styles", b'<family val="2"/>', b'<family val="34"/>'),
        ("styles", b'<color theme="1"/>', b'<color rgb="red"/><u val="wavy"/>'),
        ("styles", b'<fill><patternFill patternType="gray125"/></fill>', b"<fill/>"),
        ("styles", b'xfId="0" builtinId="0"', b'xfId="9" biltinId="0"'),
        ("styles", b'fontId="0"', b'fontId="7"'),
        ("workbook", b"<workbookView ", b'<workbookView visibility="odd" '),
        ("worksheets/sheet1", b"<pageMargins", b'<pageSetup orientation="wide" dpi="x"/><pageMargins'),
    ],
)
def test_a_fault_in_formatting_that_is_not_used_does_no_harm(saved, part, old, new):
    members = unzipped(io.BytesIO(grid([["Item", "Cost"], ["Paint", 4]])))
    name = f"xl/{part}.xml"
    assert old in members[name]
    document = saved("a.xlsx", zipped(members | {name: members[name].replace(old, new)}))
    assert records(document) == ["Item: Paint\tCost: 4"]


def test_a_part_whose_name_is_in_another_letter_case_is_found(saved):
    members = unzipped(io.BytesIO(grid([["Item", "Cost"], ["Paint", 4]])))
    members["xl/SharedStrings.xml"] = members.pop("xl/sharedStrings.xml")
    assert records(saved("a.xlsx", zipped(members))) == ["Item: Paint\tCost: 4"]


def test_formulas_that_were_never_calculated_are_reported(saved):
    (book := openpyxl.Workbook()).active.append(["Total", "=1+2"])
    book.save(data := io.BytesIO())
    assert "no saved result" in saved("a.xlsx", data.getvalue()).gaps[0]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("above", [[], [["Costs of the house"], []], [["Costs", "", ""], ["", "", ""]]])
def test_a_csv_reads_the_same_however_it_was_saved(saved, separator, encoding, above):
    rows = [*above, *TABLE[:2], [], TABLE[2], ["", "", ""]]
    document = saved("a.csv", delimited(rows, separator).encode(encoding))
    assert records(document) == RECORDS
    assert document.blocks[-1].row.number == len(above) + 4


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Amount\n1,50\n2,75\n", "Amount: 2,75"),
        ("sep=;\nA;B\nx,y,z;1\n", "A: x,y,z\tB: 1"),
        ('Code,Note\n="007","two\nlines"\n', "Code: 007\tNote: two lines"),
        ('Name, Size\nDisk, 5" wide\n', 'Name: Disk\tSize: 5" wide'),
    ],
)
def test_csv_as_people_type_it(saved, text, last):
    assert records(saved("a.csv", text))[-1] == last


def test_a_tsv_is_split_at_tabs_whatever_else_it_holds(saved):
    text = 'Name\tSize\nLee, Ann, Jr\t"3 wide\nRoe, Bo, Sr\t2"\n'
    assert records(saved("a.tsv", text)) == ['Name: Lee, Ann, Jr\tSize: "3 wide', 'Name: Roe, Bo, Sr\tSize: 2"']


@pytest.mark.parametrize("rows", [1, 50])
def test_pound_signs_in_a_windows_file_stay_pound_signs(saved, rows):
    text = "Day,Sum\n" + "2024-01-01,£5.00\n" * rows
    assert records(saved("a.csv", text.encode("cp1252")))[0].endswith("£5.00")


def test_an_unclosed_quote_is_named_rather_than_swallow_the_rest(saved):
    with pytest.raises(UnreadableError, match="Row 2 opens a quotation mark"):
        saved("a.csv", 'Name,Size\n"Disk,5\nTape,6\n')


@given(st.lists(st.lists(st.sampled_from(["", "a", "b c", "1", "2024", "Total:"]), max_size=5), min_size=1, max_size=8))
def test_whatever_is_taken_for_a_header_no_cell_is_lost_or_moved(rows):
    data = f"sep=,\n{delimited([*rows, ['end']])}".encode()
    blocks = read_original(Original("a.csv", io.BytesIO(data), len(data))).blocks
    found = {(block.row.number, column): text for block in blocks for column, _, text, _ in block.cells()}
    assert found == {(y, x): text for y, row in enumerate([*rows, ["end"]], 1) for x, text in enumerate(row) if text}
