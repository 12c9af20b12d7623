from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from citelight.tasks.calculate.values import Days, Quantities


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
