import pytest

from citelight.retrieval.file_names import parsed
from citelight.text import dates
from citelight.text.dates import date_in_words, days_in, month_number, shown_date

SPELLINGS = [
    "jan january januar enero janvier gennaio janeiro januari",
    "feb february februar febrero février febbraio",
    "mar march marzo mars märz março maart",
    "apr april abril avril aprile",
    "may mai mayo maggio maio",
    "jun june juni junio juin giugno",
    "jul july juli julio juillet luglio",
    "aug august agosto août",
    "sep sept september septiembre septembre setembro",
    "oct okt october oktober octubre oktubre octobre oktobre ottobre",
    "nov november noviembre novembre",
    "dec dez december dezember diciembre décembre dezembro",
]


@pytest.mark.parametrize(("month", "spellings"), list(enumerate(SPELLINGS, 1)))
def test_a_month_is_read_in_each_of_its_spellings(month, spellings):
    for name in spellings.split():
        assert month_number(name.upper()) == month
        assert days_in(f"Due on 12 {name.title()} 2024.") == days_in(f"{name} 12th") == [{(month, 12)}]


@pytest.mark.parametrize("text", ["2 ago", "set 3 alarms", "4 out of 5", "gen 2", "a 30 mag", "3 marches"])
def test_an_everyday_word_is_no_month(text):
    assert days_in(text) == []


@pytest.mark.parametrize(
    ("title", "date"),
    [
        ("Rent 3 Sept 2024", (2024, 9, 3)),
        ("report-june-2023", (2023, 6)),
        ("Sep2021", (2021, 9)),
        ("Mars 2020", (2020,)),
    ],
)
def test_a_file_name_has_english_months(title, date):
    assert parsed(title).date == date


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ((), ""),
        ((2024,), "2024"),
        ((2024, 9), "September 2024"),
        ((2024, 5, 3, 9, 30), "3 May 2024"),
        ((2023, 2, 31), "31 February 2023"),
    ],
)
def test_a_date_is_written_as_far_as_it_is_given(parts, words):
    assert date_in_words(parts) == shown_date(parts) == words


def test_a_translation_changes_the_dates_that_are_shown_and_not_those_that_a_model_reads(monkeypatch):
    monkeypatch.setattr(dates, "tr", {"en_GB": "de_DE"}.get)
    assert (shown_date((2024, 5, 3)), shown_date((2024, 3))) == ("3. Mai 2024", "März 2024")
    assert (dates.shown_month(10), dates.shown_weekday(1)) == ("Oktober", "Montag")
    assert date_in_words((2024, 5, 3)) == "3 May 2024"
