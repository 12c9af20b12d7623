"""Give SQLite decimal arithmetic, since its own is binary and makes 0.1 + 0.2 a little more than 0.3."""

import functools
import operator
import sqlite3
import statistics
from collections.abc import Callable, Sequence
from decimal import Decimal

_ARITHMETIC = {"plus": operator.add, "minus": operator.sub, "times": operator.mul, "divided": operator.truediv}
_STATISTICS: dict[str, Callable[[Sequence[Decimal]], Decimal | None]] = {
    "exact_sum": lambda numbers: sum(numbers, Decimal()),
    "exact_average": lambda numbers: sum(numbers, Decimal()) / len(numbers) if numbers else None,
    "exact_median": lambda numbers: statistics.median(numbers) if numbers else None,
    "exact_deviation": lambda numbers: statistics.stdev(numbers) if len(numbers) > 1 else None,
}


class Decimals:
    """Registers the exact functions on a connection.

    SQLite compares and sorts floats, each of which stands for the decimal that it was made from.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._behind: dict[float, Decimal] = {}
        for name, function in _ARITHMETIC.items():
            connection.create_function(name, 2, functools.partial(self._apply, function), deterministic=True)
        for name, statistic in _STATISTICS.items():
            connection.create_aggregate(name, 1, functools.partial(_Aggregate, self, statistic))  # type: ignore[arg-type]

    def stored(self, number: Decimal | None) -> float | None:
        if number is None:
            return None
        stand_in = float(number)
        self._behind[stand_in] = number
        return stand_in

    def exact(self, number: float) -> Decimal:
        return self._behind.get(number) or Decimal(str(number))

    def _apply(self, function: Callable[[Decimal, Decimal], Decimal], a: object, b: object) -> float | None:
        if not (isinstance(a, float | int) and isinstance(b, float | int)) or (function is operator.truediv and not b):
            return None
        return self.stored(function(self.exact(a), self.exact(b)))


class _Aggregate:
    def __init__(self, decimals: Decimals, statistic: Callable[[Sequence[Decimal]], Decimal | None]) -> None:
        self._decimals, self._statistic = decimals, statistic
        self._numbers: list[Decimal] = []

    def step(self, value: object) -> None:
        if isinstance(value, float | int):
            self._numbers.append(self._decimals.exact(value))

    def finalize(self) -> float | None:
        return self._decimals.stored(self._statistic(self._numbers))
