from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citelight.generation.arithmetic import Formula, evaluate


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("0.1 + 0.2", Decimal("0.3")),
        ("(4 + 2) * 80.50 - 3", Decimal(480)),
        ("1140 + 3.5%", Decimal("1179.9")),
        ("1140 * (100% + 3.5%)", Decimal("1179.9")),
        ("200 * (1 - 15%)", Decimal(170)),
        ("25% * 4380", Decimal(1095)),
        ("007 * 2", Decimal(14)),
        ("2026-01-31 + 1 month", date(2026, 2, 28)),
        ("2028-02-29 - 1 year", date(2027, 2, 28)),
        ("2026-12-20 + 2 weeks", date(2027, 1, 3)),
        ("2026-03-14 - 2026-02-14", Decimal(28)),
    ],
)
def test_a_formula_is_worked_out_exactly(formula, result):
    assert evaluate(formula) == result


@pytest.mark.parametrize(
    "formula", ["1 / 0", "2 ** 9", "print(1)", "2026-02-30 + 1 day", "(1 +", "2026-01-01 + 9999 years"]
)
def test_what_is_no_arithmetic_is_refused(formula):
    with pytest.raises((ArithmeticError, SyntaxError, ValueError)):
        evaluate(formula)


@given(st.lists(st.decimals(0, 10**9, places=2), min_size=1, max_size=8))
def test_a_sum_loses_no_penny(amounts):
    assert evaluate(" + ".join(f"{amount:f}" for amount in amounts)) == sum(amounts)


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(0, 9999))
def test_adding_days_and_taking_the_difference_agree(day, count):
    later = evaluate(f"{day} + {count} days")
    assert (later, evaluate(f"{later} - {day}")) == (day + timedelta(count), count)


def test_a_result_is_rounded_half_up_only_to_be_shown():
    assert str(Formula("10.01 / 2", evaluate("10.01 / 2"))) == "10.01 ÷ 2 = 5.01"


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("214.80 - (19.65 * 12)", "19.65 × 12 − 214.80 = 21"),
        ("1 + 2 - 10", "10 − (1 + 2) = 7"),
        ("2026-02-14 - 2026-03-14", "2026-03-14 − 2026-02-14 = 28"),
        ("10 - 3", "None"),
        ("(1 - 3) * 2", "None"),
    ],
)
def test_a_negative_difference_is_turned_round(text, turned):
    assert str(Formula(text, evaluate(text)).turned_round()) == turned
