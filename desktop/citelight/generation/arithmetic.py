"""The model picks figures out of the sources and writes formulas. Code works each one out."""

import ast
import calendar
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

from citelight.models.completion import Completion

_INSTRUCTION = (
    "I will calculate it from the figures in the sources, with a formula in each step, such as "
    '"Step: cost of 6 nights: 6 * 80.50" or "Step: end date: 2026-03-01 + 6 weeks".'
)
_GRAMMAR = r"""
root ::= " " [^:=\n]{2,60} ": " (sum | days) (" =" | "\n")
sum ::= term (" " [-+*/] " " term){0,11}
term ::= number | "(" sum ")"
number ::= [0-9]{1,12} ("." [0-9]{1,6})? "%"?
days ::= date " " [-+] " " [0-9]{1,4} " " ("day" | "week" | "month" | "year") "s"? | date " - " date
date ::= [12] [0-9]{3} "-" [01] [0-9] "-" [0-3] [0-9]
"""
_MOST_STEPS = 5
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


@dataclass(frozen=True)
class Step:
    label: str
    formula: str
    result: Decimal | date

    @property
    def operands(self) -> list[Decimal | date]:
        days = [date.fromisoformat(day) for day in _DATE.findall(self.formula)]
        return [*days, *map(Decimal, _NUMBER.findall(_DATE.sub("", self.formula)))]

    @property
    def is_worked_out(self) -> bool:
        """Otherwise it only notes a figure."""
        return len(self.operands) > 1

    @property
    def rounded(self) -> Decimal | date:
        if isinstance(self.result, date):
            return self.result
        places = 0 if self.result == self.result.to_integral() else 2 if abs(self.result) >= 1 else 4
        return self.result.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=MAX_PREC))

    @property
    def shown_result(self) -> str:
        return f"{self.result.day} {self.result:%B %Y}" if isinstance(self.result, date) else f"{self.rounded:f}"

    def __str__(self) -> str:
        formula = self.formula.replace(" * ", " × ").replace(" / ", " ÷ ").replace(" - ", " − ")
        return f"{formula} = {self.shown_result}"


def work_out(completion: Completion) -> list[Step]:
    """Let the model write steps until it is ready to answer. It sees each result before it writes the next."""
    steps: list[Step] = []
    completion.text += f"{_INSTRUCTION}\n"
    while len(steps) < _MOST_STEPS and (not steps or completion.chance("", "Step:", rather_than="Answer:") > 0.5):
        before = completion.text
        label, _, formula = completion.line("Step:", longest=90, grammar=_GRAMMAR).rstrip(" =").partition(": ")
        completion.text = before
        try:
            step = Step(label, formula, evaluate(formula))
        except (ArithmeticError, SyntaxError, ValueError):
            break
        if step in steps:
            break
        steps.append(step)
        completion.add("Step:", f"{label}: {formula}" + (f" = {step.shown_result}" if step.is_worked_out else ""))
    return steps


def evaluate(formula: str) -> Decimal | date:
    """Return the exact value of a formula in the grammar above."""
    if not _DATE.match(formula):
        quoted = _NUMBER.sub(r"'\g<0>'", formula)  # or Python would read them as floats
        return _value(ast.parse(re.sub(r"'%", "e-2'", quoted), mode="eval").body)
    start, sign, amount, *unit = formula.split()
    day = date.fromisoformat(start)
    if not unit:
        return Decimal((day - date.fromisoformat(amount)).days)
    count, name = int(sign + amount), unit[0].removesuffix("s")
    if name in ("day", "week"):
        return day + timedelta(**{f"{name}s": count})
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if name == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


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
