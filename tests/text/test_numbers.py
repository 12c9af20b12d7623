from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citelight.text.language import NAMES
from citelight.text.numbers import figures, written
from citelight.text.terms import terms


@pytest.mark.parametrize(
    ("number", "language", "text"),
    [
        ("1234.50", "en", "1,234.50"),
        ("1234.50", "de", "1.234,50"),
        ("1234.50", "fr", "1\u202f234,50"),
        ("1E+3", "en", "1,000"),
        ("1" * 33, "en", ",".join(["111"] * 11)),
    ],
)
def test_a_number_is_written_with_its_languages_separators(number, language, text):
    assert written(Decimal(number), language) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, 10**15), st.sampled_from([0, 2, 4]), st.sampled_from(sorted(NAMES)))
def test_a_written_number_is_read_back(digits, places, language):
    number = Decimal(digits).scaleb(-places)
    assert [figure.value for figure in figures(written(number, language), language)] == [number]


@pytest.mark.parametrize(("language", "value"), [("en", 1500), ("zh", 1500), ("ar", 1500), ("de", 1.5), ("", 1.5)])
def test_the_language_says_what_a_lone_comma_means(language, value):
    assert [figure.value for figure in figures("1,500", language)] == [value]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("10⁶ cells", [10, 6]),
        ("10⁻³", [10, 3]),
        ("4,200³ crates", [4200, 3]),
        ("in 2019.¹² Then", [2019, 12]),
        ("4,200³,⁴", [4200, 3, 4]),
        ("³450 crates", [3, 450]),
        ("1½ cups", [1, 1, 2]),
        ("１２ cups", [12]),
    ],
)
def test_a_raised_number_stays_apart_from_its_neighbour(text, numbers):
    assert [figure.value for figure in figures(text, "en")] == numbers
    assert [int(term) for term in terms(text, "en") if term.isdigit()] == numbers


def test_a_raised_number_is_found_as_people_type_it():
    assert terms("5 m² and 10⁶", "en") == terms("5 m2 and 10^6", "en")
