"""The model's SQL is scripted here. All that follows from it is real."""

import io
import random
import threading
from datetime import date, timedelta
from decimal import Decimal

import docx
import pypdfium2
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from citelight.domain.query import Field, Operation, Query, Select, TableId
from citelight.domain.request import Calculate
from citelight.storage import turns
from citelight.system.errors import QuestionError
from citelight.tasks.calculate import engine
from making import Shelf, text_under

rng = random.Random(0)
ROWS = [
    {
        "day": date(2023, 1, 1) + timedelta(rng.randrange(730)),
        "region": rng.choice(["North", "South", "North East"]),
        "units": rng.randrange(1, 30),
        "amount": Decimal(rng.randrange(1, 500_000)) / 100,
        "paid": rng.random() < 0.8,
    }
    for _ in range(5000)
]
BILLS = """Bill,Client,Area,Sent,State,Sum
501,Alder,East,2024-11-02,Paid,£10
502,Birch,West,2024-12-09,Open,£20
503,Elm,East,2025-01-20,Paid,£30
504,Alder,West,2025-02-27,paid,£70.10
505,Birch,East,2025-03-01,Open,£1995
506,Elm,West,2025-04-11,,£0.20
"""


def euros(amount):
    return f"{amount:,.2f} €".translate(str.maketrans(".,", ",."))


def total(test):
    return euros(sum(row["amount"] for row in ROWS if test(row)))


@pytest.fixture
def calculate(script):
    def ask(shelf, sql, question="and so?", lines=None, **options):
        script({"SQL:": sql, "Answered from:": "many rows", "Best sheet:": "bills", **(lines or {})})
        return shelf.ask(question, "table", **options)

    return ask


@pytest.fixture
def shelf(shared_app, tmp_path):
    return Shelf(shared_app, tmp_path)


@pytest.fixture(scope="module")
def orders(shared_app, tmp_path_factory):
    """As a German Excel saves it, with a title, an empty row and a row of totals."""
    lines = [
        f"{r['day']:%d.%m.%Y};{r['region']};{r['units']};{euros(r['amount'])};{'yes' if r['paid'] else 'no'}"
        for r in ROWS
    ]
    last = f";Insgesamt;;{total(lambda _: True)};"
    text = "\n".join(["Orders;;;;", "Date;Region;Units;Amount;Paid", *lines[:9], ";;;;", *lines[9:], last])
    folder = tmp_path_factory.mktemp("orders")
    (folder / "orders.csv").write_bytes(text.encode("cp1252"))
    shelf = Shelf(shared_app, folder)
    shared_app.contents.add(shelf.id, [folder])
    steps = shared_app.index(shelf.id)
    next(step for step in steps if step.stage == "embedding")  # a calculation needs no vectors
    steps.close()
    return shelf


@pytest.fixture(scope="module")
def bills(shared_app, tmp_path_factory):
    clients = "Client,Town,Limit\nAlder,Leeds,500\nBirch,York,900\nElm,Leeds,250\n"
    return Shelf(shared_app, tmp_path_factory.mktemp("bills")).put({"bills.csv": BILLS, "clients.csv": clients})


@pytest.mark.parametrize(
    ("select", "where", "result"),
    [
        ("COUNT(*)", "", "5,000"),
        ('SUM("Amount")', "", total(lambda r: True)),
        (
            'SUM("Amount")',
            """WHERE "Region" IN ('North East', 'south') AND YEAR("Date") = 2024""",
            total(lambda r: r["region"] != "North" and r["day"].year == 2024),
        ),
        (
            'SUM("Amount")',
            """WHERE NOT ("Paid" = 'yes' OR "Units" >= 10)""",
            total(lambda r: not r["paid"] and r["units"] < 10),
        ),
        ('SUM("Amount" * "Units")', "", euros(sum(r["amount"] * r["units"] for r in ROWS))),
        ('AVG("Units")', "", f"{Decimal(sum(r['units'] for r in ROWS)) / 5000:.2f}"),
        ('MIN("Amount")', "", euros(min(r["amount"] for r in ROWS))),
        ('COUNT(DISTINCT "Region")', "", "3"),
        ('MAX("Date")', "", "30 December 2024"),
    ],
)
def test_5000_rows_are_calculated_exactly(orders, calculate, select, where, result):
    answer = calculate(orders, f'SELECT {select} FROM "orders" {where};')
    assert (answer.route, answer.origin, answer.sentences[0].text) == ("table", "library", f"The result is {result}.")
    assert "5,000 rows" in answer.text and "left out 1 row of totals" in answer.text


@pytest.mark.parametrize(
    ("sql", "result", "reading", "rows"),
    [
        ("""COUNT(*) FROM "bills" WHERE "State" = 'Open'""", "2", "the number of rows, where State is “Open”", {3, 6}),
        ("""SUM("Sum") FROM "bills" WHERE "State" != 'Paid'""", "£2,015.20", "State is not “Paid”", {3, 6, 7}),
        (
            """COUNT(*) FROM "bills" WHERE "State" = 'Open' OR "Sent" < '2025-01-01'""",
            "3",
            "State is “Open” or Sent is before 1 January 2025",
            {2, 3, 6},
        ),
        (
            """SUM("Sum") FROM "bills" WHERE "Sent" BETWEEN '2024-11-01' AND '2025-02-28'""",
            "£130.10",
            "Sent is from 1 November 2024 to 28 February 2025",
            {2, 3, 4, 5},
        ),
        (""""Bill" FROM "bills" WHERE "Sum" = 1995""", "505", "Bill, where Sum is 1995", {6}),
        (""""Bill" FROM "bills" ORDER BY "Sum" DESC LIMIT 2""", "505, 504", "the 2 for which Sum is highest", {5, 6}),
        (""""Bill" FROM "bills" ORDER BY "Sum" DESC LIMIT 1 OFFSET 1""", "504", "in place 2", {5}),
        (""""Client", MIN("Sum") FROM "bills\"""", "Elm (£0.20)", "for which Sum is lowest", {7}),
        ("""AVG("Sum") FROM "bills" ORDER BY "Sent" ASC LIMIT 2""", "£15.00", "the average of Sum", {2, 3}),
        (
            """"Area" FROM "bills" GROUP BY "Area" ORDER BY COUNT(*) DESC LIMIT 1""",
            "East, West",
            "highest",
            {2, 3, 4, 5, 6, 7},
        ),
        ("""DISTINCT "State" FROM "bills\"""", "Open, Paid", "the different values of State", {2, 3, 4, 5, 6}),
        (
            """MAX("Sum") - MIN("Sum") FROM "bills" WHERE "Area" = 'West'""",
            "£69.90",
            "highest Sum − the lowest",
            {3, 5, 7},
        ),
        (
            """100 * COUNT(*) FILTER (WHERE "State" = 'Open') / COUNT(*) FROM "bills\"""",
            "33.33%",
            "÷",
            {2, 3, 4, 5, 6, 7},
        ),
        ("""MEDIAN("Sum") FROM "bills" WHERE "Client" NOT LIKE '%irc%'""", "£20.00", "has “irc” in it", {2, 4, 5, 7}),
        ("""COUNT(*) FROM "bills" WHERE "State" IS NULL""", "1", "State is empty", {7}),
        ("""SUM("Sum") FROM "bills" WHERE "Town" = 'Leeds'""", "£110.30", "to clients.csv by Client", {2, 4, 5, 7}),
    ],
)
def test_a_result_comes_first_then_the_reading_and_its_rows_are_highlighted(
    bills, calculate, sql, result, reading, rows
):
    answer = calculate(bills, f"SELECT {sql};", "bills")
    assert answer.text.startswith(f"The result is {result}.\n\nI read the question as: ") and reading in answer.text
    assert bills.app.viewer.at_quote(answer.citations[0]).highlights == rows
    saved = turns.save(bills.app.library, bills.id, None, "?", answer)
    assert turns.load(bills.app.library, saved.chat)[0].answer == answer


@pytest.mark.parametrize(
    ("sql", "opening"),
    [
        ("""SUM("Sum") = 2125.3 FROM "bills\"""", "Yes"),
        ("""COUNT(*) > 0 FROM "bills" WHERE "Sum" > 1995""", "No"),
        ("""(SELECT "Client" FROM "bills" ORDER BY "Sum" DESC LIMIT 1) = 'Birch'""", "Yes"),
    ],
)
def test_a_yes_or_no_is_worked_out(bills, calculate, sql, opening):
    assert calculate(bills, f"SELECT {sql};", "bills", {"The user asks": "whether"}).text.startswith(f"{opening}.")


def test_the_model_words_the_result_only_if_it_keeps_the_figure(bills, calculate):
    sql = """SELECT COUNT(*) FROM "bills" WHERE "State" = 'Open';"""
    for said, shown in (("2 bills are open.", "2 bills are open."), ("12 bills are open.", "The result is 2.")):
        assert calculate(bills, sql, "how many bills are open", {"Answer in English:": said}).sentences[0].text == shown


def test_a_grouped_result_is_a_table_that_can_be_charted(bills, calculate):
    table = calculate(bills, 'SELECT SUM("Sum") FROM "bills" GROUP BY YEAR("Sent");', "bills").table
    assert [[cell.text for cell in row] for row in table.rows] == [["2024", "£30.00"], ["2025", "£2,095.30"]]
    assert (table.is_chart, table.rows[0][1].number, table.rows[0][1].quote.rows) == (True, 30, ((2, 3),))


@pytest.mark.parametrize(
    ("question", "where", "words"),
    [
        ("bills for Birch in the East", """"Client" = 'Birch'""", "East"),
        ("open bills over £500", """"State" = 'Open'""", "500"),
        ("bills for Zenith", """"Client" = 'Zenith'""", "Zenith"),
    ],
)
def test_a_part_of_the_question_that_went_unused_gets_a_question_back(bills, calculate, question, where, words):
    answer = calculate(bills, f'SELECT COUNT(*) FROM "bills" WHERE {where};', question)
    assert (answer.sentences, f"“{words}”" in answer.text, len(answer.choices)) == ((), True, 1)


def test_two_readings_that_differ_get_a_question_back_which_a_reply_settles(bills, calculate):
    sums = {'SELECT SUM("Sum") FROM "bills";': 1, 'SELECT MAX("Sum") FROM "bills";': 0.9}
    answer = calculate(bills, sums, "bills")
    assert (answer.sentences, answer.choices) == ((), ("The sum of Sum", "The highest Sum"))
    chosen = calculate(bills, sums, answer.choices[1], history=("bills", answer.text))
    assert (chosen.sentences[0].text, chosen.choices) == ("The result is £1995.", ())
    assert [other.text for other in chosen.alternatives] == ["The sum of Sum"]
    same = {'SELECT COUNT(*) FROM "bills";': 1, 'SELECT COUNT("Bill") FROM "bills";': 0.9}
    assert calculate(bills, same, "bills").sentences[0].text == "The result is 6."


@pytest.mark.parametrize(
    "last",
    [
        "Total,,All areas,,,£2125.30",
        "Totale,,,,,£2125.30",
        "Balance due,,,,,£2125.30",
        ",,,,,£2125.30",
        "合计,,,,,£2125.30",
    ],
)
def test_a_row_of_totals_is_known_by_its_arithmetic(shelf, script, last):
    script(None)
    shelf.put({"bills.csv": BILLS + last})
    table = TableId(str(shelf.folder / "bills.csv"), "bills.csv")
    answer = shelf.ask("?", Calculate(Query(table, Select((Operation("sum", (Field("Sum"),)),)))))
    assert answer.text.startswith("The result is £2,125.30.") and "left out 1 row of totals" in answer.text


@pytest.mark.parametrize(
    ("rows", "verdict", "result"),
    [
        ("Tea,East,1\nJam,East,2\nEast total,,3\nTea,West,5\nJam,West,9\nWest total,,14\nAll,,17", "an entry", "17"),
        ("Tea,East,1\nJam,West,2\nOil,West,4\nTotal,All areas,7", "a summary", "7"),
        ("Tea,East,1\nJam,West,2\nOil,West,4\nHam,East,7", "an entry", "14"),
        ("Year,,7\nTea,East,1\nJam,West,2\nOil,West,4", "an entry", "7"),
        ("Tea,East,1\nJam,West,2\nOil,West,6\nAverage,,3", "a summary", "9"),
    ],
)
def test_subtotals_go_and_a_row_that_adds_up_by_chance_stays(shelf, calculate, rows, verdict, result):
    shelf.put({"sales.csv": f"Product,Area,Sales\n{rows}"})
    answer = calculate(shelf, 'SELECT SUM("Sales") FROM "sales";', lines={"This row is": verdict})
    assert answer.sentences[0].text == f"The result is {result}."


FIRMS = "Day,Firm,Amount,Staff\n01/02/2024,Alder,$10,5\n03/04/2024,Birch,€20,7\n" + "01/01/2024,Elm,$1,n/a\n" * 3


def test_dates_that_could_be_read_in_two_ways_get_a_question_back(shelf, calculate):
    sql = 'SELECT COUNT(*) FROM "firms" WHERE MONTH("Day") = 3;'
    answer = calculate(shelf.put({"firms.csv": FIRMS}), sql, "in March")
    assert answer.choices == ("Day first", "Month first")
    assert "is 1." in calculate(shelf, sql, "Month first", history=("in March", answer.text)).text


def test_currencies_are_not_added_together_and_what_is_no_number_is_told(shelf, calculate):
    answer = calculate(shelf.put({"firms.csv": FIRMS}), 'SELECT SUM("Amount") FROM "firms";')
    assert [row[1].text for row in answer.table.rows] == ["$13", "€20"]
    answer = calculate(shelf, 'SELECT SUM("Staff") FROM "firms";')
    assert "is 12." in answer.text and "3 of them had no number in Staff" in answer.text


def test_no_name_or_value_can_become_sql(shelf, calculate):
    shelf.put({"odd.csv": '"a""); DROP TABLE t; --",$b\nO\'Neil,0.1\nO\'Neil,0.2\nx,99999999999999.01\nx,0.02'})
    sql = """SELECT "a'); DROP TABLE t; --", SUM("$b") FROM "odd" WHERE "a'); DROP TABLE t; --" != 'y''';"""
    table = calculate(shelf, sql.replace("!= 'y'''", "IN ('O''Neil', 'x')")).table
    assert [row[1].text for row in table.rows] == ["0.30", "99,999,999,999,999.03"]


STATEMENT = [["Date", "Payee", "Paid out", "Paid in"]] + [
    [
        f"{day % 28 + 1} March 2025",
        "Grocer" if day % 9 == 0 else "Garage",
        *(("", "50.00") if day == 4 else ("2.50", "")),
    ]
    for day in range(60)
]
GROCER = """SELECT SUM("Paid out") FROM "bank" WHERE "Payee" = 'Grocer';"""


def test_a_statement_of_two_pages_is_one_table_whose_rows_are_highlighted(shelf, script):
    SimpleDocTemplate(data := io.BytesIO()).build([Table(STATEMENT, colWidths=110, repeatRows=1)])
    script({"SQL:": GROCER, "Answered from:": "many rows"})
    answer = shelf.put({"bank.pdf": data.getvalue()}).ask("what did I spend at the grocer")
    assert answer.text.startswith("The result is 17.50.") and "7 of 60 rows" in answer.text
    place = shelf.app.viewer.at_quote(answer.citations[0])
    pages = {1: [*place.highlights, *place.others[1]], 2: place.others[2]}
    marked = "".join(text_under(shelf.folder / "bank.pdf", page, boxes) for page, boxes in pages.items())
    assert (marked.count("Grocer"), "Garage" in marked) == (7, False)


def test_a_photo_of_a_receipt_is_read_unless_a_calculation_is_asked_for(shelf, script):
    goods = ["Milk", "Bread", "Butter", "Apples", "Coffee", "Cheese", "Honey"]
    rows = [["Item", "Units", "Price"], *([name, "12", f"1{number}.50"] for number, name in enumerate(goods))]
    SimpleDocTemplate(pdf := io.BytesIO(), pagesize=(500, 320)).build([Table(rows, colWidths=110)])
    pypdfium2.PdfDocument(pdf.getvalue())[0].render(3).to_pil().save(photo := io.BytesIO(), "PNG")
    script({"SQL:": 'SELECT SUM("Price") FROM "receipt";', "Answered from:": "many rows"})
    shelf.put({"receipt.png": photo.getvalue()})
    assert [shelf.ask("total price of the items", route).route for route in (None, "table")] == ["search", "table"]


@pytest.mark.parametrize("name", ["bank.docx", "bank.html"])
def test_a_table_in_running_text_counts_too(shelf, script, name):
    document = docx.Document()
    table = document.add_table(0, 4)
    for row in STATEMENT:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(data := io.BytesIO())
    page = f"<table>{''.join('<tr><td>' + '<td>'.join(row) for row in STATEMENT)}</table>"
    script({"SQL:": GROCER, "Answered from:": "many rows"})
    answer = shelf.put({name: page if "html" in name else data.getvalue()}).ask("what did I spend at the grocer")
    assert answer.text.startswith("The result is 17.50.")
    assert len(shelf.app.viewer.at_quote(answer.citations[0]).others) == 6


def test_a_sum_that_lacks_a_row_which_could_not_be_read_is_marked(shelf, script):
    rows = [*STATEMENT[:20], ["5 March 2025", "Grocer", "2.50", "", "x", "1"], *STATEMENT[20:]]
    page = f"<table>{''.join('<tr><td>' + '<td>'.join(row) for row in rows)}</table>"
    script({"SQL:": GROCER, "Answered from:": "many rows"})
    answer = shelf.put({"bank.html": page}).ask("what did I spend at the grocer")
    assert answer.warning and answer.sentences[0].doubt == "1 row of the table could not be read."


def test_a_query_for_another_question_gives_way_to_a_search_or_a_question_back(shelf, script):
    script({"Answered from:": "many rows", "SQL:": 'SELECT MIN("Sum") FROM "bills";', "This is": "wrong"})
    answer = shelf.put({"bills.csv": BILLS}).ask(question := "What does the cleaning of a bill cost?")
    assert (answer.sentences, answer.choices) == ((), ("The lowest Sum",))
    assert shelf.put({"note.txt": "Cleaning costs £65."}).ask(question).route == "search"


def test_a_question_that_no_table_answers_is_looked_up(bills, script):
    script({"Answered from:": "not at all"})
    assert bills.ask("who is Alder's landlord").route == "search"


def test_a_query_reaches_only_tables_in_scope_and_has_a_time_limit(bills, orders, script, monkeypatch):
    script(None)
    table = TableId(str(orders.folder / "orders.csv"), "orders.csv")
    request = Calculate(Query(table, Select((Operation("sum", (Field("Amount"),)),))))
    with pytest.raises(QuestionError, match="no longer there"):
        bills.ask("?", request)
    (stop := threading.Event()).set()
    assert list(orders.app.ask(orders.question("?"), request, stop=stop))[-1].stopped
    monkeypatch.setattr(engine, "SECONDS", 0)
    with pytest.raises(QuestionError, match="takes too long"):
        orders.ask("?", request)
    with pytest.raises(QuestionError, match="needs a chat model"):
        orders.ask("sum of amount", "table")
