"""Work out a formula of numbers or of dates, exactly."""

import ast
import calendar
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

from citelight.text.dates import date_in_words

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Formula:
    text: str
    result: Decimal | date

    @property
    def operands(self) -> list[Decimal | date]:
        days = [date.fromisoformat(day) for day in _DATE.findall(self.text)]
        return [*days, *map(Decimal, _NUMBER.findall(_DATE.sub("", self.text)))]

    @property
    def rounded(self) -> Decimal | date:
        if isinstance(self.result, date):
            return self.result
        places = 0 if self.result == self.result.to_integral() else 2 if abs(self.result) >= 1 else 4
        return self.result.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=MAX_PREC))

    @property
    def shown_result(self) -> str:
        if isinstance(self.result, date):
            return date_in_words((self.result.year, self.result.month, self.result.day))
        return f"{self.rounded:f}"

    def turned_round(self) -> "Formula | None":
        """Return the same difference the other way round, if this is a difference and less than nothing."""
        if _DATE.match(self.text):
            first, _, second = self.text.partition(" - ")
        else:
            node = _tree(self.text)
            if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)):
                return None
            first, second = (
                ast.unparse(side).replace("e-2'", "%").replace("'", "") for side in (node.left, node.right)
            )
            first = f"({first})" if " " in first else first
        if not isinstance(self.result, Decimal) or self.result >= 0 or second.endswith("%"):
            return None
        return Formula(f"{second} - {first}", -self.result)

    def __str__(self) -> str:
        formula = self.text.replace(" * ", " × ").replace(" / ", " ÷ ").replace(" - ", " − ")
        return f"{formula} = {self.shown_result}"


def evaluate(formula: str) -> Decimal | date:
    """Return the exact value of a formula."""
    if not _DATE.match(formula):
        return _value(_tree(formula))
    start, sign, amount, *unit = formula.split()
    day = date.fromisoformat(start)
    if not unit:
        return Decimal((day - date.fromisoformat(amount)).days)
    count, name = int(sign + amount), unit[0].removesuffix("s")
    if name in ("day", "week"):
        return day + timedelta(**{f"{name}s": count})
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if name == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _tree(formula: str) -> ast.expr:
    quoted = _NUMBER.sub(r"'\g<0>'", formula)  # or Python would read them as floats
    return ast.parse(quoted.replace("'%", "e-2'"), mode="eval").body


def _value(node: ast.expr) -> Decimal:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return Decimal(node.value)
    if not isinstance(node, ast.BinOp) or type(node.op) not in _OPERATORS:
        raise ValueError("This is not arithmetic.")
    left, right = _value(node.left), _value(node.right)
    # As on a pocket calculator, 200 + 5% is 210.
    if isinstance(node.op, ast.Add | ast.Sub) and _is_percentage(node.right) and not _is_percentage(node.left):
        right *= left
    return _OPERATORS[type(node.op)](left, right)


def _is_percentage(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add | ast.Sub) and _is_percentage(node.left)
    return isinstance(node, ast.Constant) and "e" in str(node.value)
