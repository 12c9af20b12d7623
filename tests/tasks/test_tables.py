import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.domain.request import Calculate
from citelight.tasks.calculate.values import Days, Quantities
from making import Shelf

rng = random.Random(0)


@pytest.fixture(autouse=True)
def says_that_rows_are_meant(script):
    script({"Answered from:": "many rows"})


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


def total(test):
    return f"{sum(row['amount'] for row in ROWS if test(row)):,.2f} €"


def count(test):
    return f"{sum(map(test, ROWS)):,} rows"


@pytest.fixture(scope="module")
def orders(shared_app, tmp_path_factory):
    """As a German Excel saves it, with a title, an empty row and a row of totals."""
    lines = [
        f"{r['day']:%d.%m.%Y};{r['region']};{r['units']};{r['amount']:,.2f} €;{'yes' if r['paid'] else 'no'}"
        for r in ROWS
    ]
    lines = [day + rest.translate(str.maketrans(".,", ",.")) for day, rest in ((x[:10], x[10:]) for x in lines)]
    text = "\n".join(["Orders;;;;", "Date;Region;Units;Amount;Paid", *lines[:9], ";;;;", *lines[9:], ";Total;;1,00 €;"])
    folder = tmp_path_factory.mktemp("orders")
    (folder / "orders.csv").write_bytes(text.encode("cp1252"))
    shelf = Shelf(shared_app, folder)
    shared_app.contents.add(shelf.id, [folder])
    steps = shared_app.index(shelf.id)
    next(step for step in steps if step.stage == "embedding")  # a calculation needs no vectors
    steps.close()
    return shelf


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("How many orders are there?", "5,000 rows"),
        ("What is the total amount?", total(lambda r: True)),
        ("how much revenue did the north bring in", total(lambda r: r["region"] == "North")),
        (
            "Sum of amount for North East or South in 2024",
            total(lambda r: r["region"] != "North" and r["day"].year == 2024),
        ),
        ("How many orders are unpaid?", count(lambda r: not r["paid"])),
        (
            "Count orders outside the South with at least 10 units",
            count(lambda r: r["region"] != "South" and r["units"] >= 10),
        ),
        ("number of orders over €1,000", count(lambda r: r["amount"] > 1000)),
        ("How many orders came after 15 March 2024?", count(lambda r: r["day"] > date(2024, 3, 15))),
        (
            "total amount between February and April 2023",
            total(lambda r: (2023, 2) <= r["day"].timetuple()[:2] <= (2023, 4)),
        ),
        ("How many units were sold?", f"is {sum(r['units'] for r in ROWS):,}."),
        ("What's the average number of units?", f"is {Decimal(sum(r['units'] for r in ROWS)) / 5000:.2f}."),
        ("smallest amount", f"is {min(r['amount'] for r in ROWS):.2f} €".replace(".", ",")),
        ("How many different regions are there?", "is 3."),
        (
            "Which region has the most orders?",
            f"{max(('North', 'South', 'North East'), key=[r['region'] for r in ROWS].count)} has",
        ),
    ],
)
def test_5000_rows_are_calculated_exactly(orders, question, result):
    answer = orders.ask(question)
    assert (answer.route, answer.origin) == ("table", "library")
    assert result in answer.sentences[0].text
    assert "5,000 rows" in answer.text and "left out 1 row of totals" in answer.text


def test_the_rows_that_were_used_are_highlighted_and_a_follow_up_changes_one_condition(orders):
    question = "total amount for the South in 2023"
    answer = orders.ask(question)
    numbers = {i + 3 + (i > 8) for i, r in enumerate(ROWS) if r["region"] == "South" and r["day"].year == 2023}
    assert orders.app.viewer.at_quote(answer.citations[0]).highlights == numbers
    assert f"{len(numbers)} of 5,000 rows matched" in answer.text
    following = orders.ask("And for the North?", history=(question, answer.text))
    assert total(lambda r: r["region"] == "North" and r["day"].year == 2023) in following.text
    groups = orders.ask("total amount by region").table.rows
    assert [cell.text for cell in groups[0]] == ["North", total(lambda r: r["region"] == "North")]


def test_a_word_that_the_sheet_lacks_is_never_ignored(orders):
    answer = orders.ask(question := "What is the total amount of refunded orders?")
    assert not answer.sentences and "“refunded”" in answer.text
    assert total(lambda r: True) in orders.ask(answer.choices[0], history=(question, answer.text)).text


@pytest.fixture(scope="module")
def mixed(shared_app, tmp_path_factory):
    rows = "Day,Firm,Net amount,Gross amount,Employees\n01/02/2024,Alder,$10,$12,5\n03/04/2024,Birch,€20,€24,7\n"
    files = {"firms.csv": rows + "05/06/2024,Total,$1,$2,9\n" + "01/01/2024,Elm,$1,$2,n/a\n" * 3}
    return Shelf(shared_app, tmp_path_factory.mktemp("mixed")).put(files | {"amcor.txt": "Amcor has 41,000 employees."})


def test_what_is_ambiguous_gets_a_question_back(mixed):
    answer = mixed.ask(question := "What is the total amount for Alder and Elm?")
    assert (answer.choices, answer.sentences) == (("Net amount", "Gross amount"), ())
    assert "is $18." in mixed.ask("the gross one", history=(question, answer.text)).text
    answer = mixed.ask(question := "How many rows are dated March 2024?")
    assert answer.choices == ("Day first", "Month first")
    assert "There is 1 row" in mixed.ask("Month first", history=(question, answer.text)).text


def test_currencies_are_not_added_together_and_what_is_no_number_is_told(mixed):
    assert [row[1].text for row in mixed.ask("Sum of net amount").table.rows] == ["$14", "€20"]
    answer = mixed.ask("Sum of employees in firms.csv", "table")
    assert "is 21." in answer.text and "3 of them had no number in Employees" in answer.text


@pytest.mark.parametrize(("firm", "figure"), [("Amcor", "41,000"), ("Birch", "7")])
def test_a_lookup_stays_a_lookup(mixed, script, firm, figure):
    script(None)
    answer = mixed.ask(f"How many employees does {firm} have?")
    assert (answer.route, figure in answer.text) == ("search", True)


@given(
    st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'.", "\0.", "\0,"]),
    st.sampled_from(["{}{}", "{}${}", "{}{} EUR", "{}{}%"]),
)
def test_typed_numbers_are_the_same_however_they_are_written(numbers, marks, shape):
    spelt = [f"{abs(n):,.2f}".translate(str.maketrans(",.", marks)).replace("\0", "") for n in numbers]
    texts = [shape.format("-" * (number < 0), digits) for number, digits in zip(numbers, spelt, strict=True)]
    assert Quantities([(text, None) for text in texts]).numbers == numbers


@given(
    st.lists(st.dates(date(1990, 1, 1), date(2040, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d 09:30"]),
)
def test_typed_dates_are_read_right_or_doubted(days, shape):
    column = Days([(day.strftime(shape), None) for day in days])
    assert column.read(is_month_first=bool(column.doubtful) and shape.startswith("%m")) == days


def test_the_buttons_request_needs_no_words_and_no_chat_model(mixed, script):
    script(None)
    assert "is $6." in mixed.ask("?", Calculate("firms.csv", "sum", "Gross amount", "Elm")).text
    assert "There are 6 rows" in mixed.ask("?", Calculate("firms.csv", "count")).text
