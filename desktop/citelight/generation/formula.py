"""Have the model write the formula for a sum, from figures that the sources or the question really give."""

import threading
from collections.abc import Iterable, Sequence
from decimal import Decimal

import regex

from citelight.generation.arithmetic import Formula, evaluate
from citelight.generation.operands import CONVERSIONS, spellings_of
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import label_of
from citelight.text.dates import days_in, without_days
from citelight.text.numbers import figures

_INSTRUCTIONS = """Say whether the answer has to be calculated, and if so write its formula. Examples:

File: hotel.pdf
> A room costs 80.50 a night, and breakfast is 12 extra.
> Parking is 9 a day.
Question: what would 6 nights with breakfast come to
The answer is calculated
In words: nights times (room plus breakfast)
Formula: 6 * (80.50 + 12)

File: gym.txt
> Membership is $35 a month, or $380 a year.
Question: How much is the gym per month?
The answer is stated

File: offer.docx
> The salary is 41,000, and goes up by 4% after probation.
Question: my pay once probation is over?
The answer is calculated
In words: salary plus the rise
Formula: 41000 + 4%

File: Alder.pdf
> The oven costs 640. Delivery is 45.
File: Birch.pdf
> Oven, delivered: 599
Question: Wie viel spare ich bei Birch?
The answer is calculated
In words: Alder's oven and delivery, minus Birch's price
Formula: (640 + 45) - 599

File: fine.pdf (dated 1 March 2021)
> Pay within six weeks of the date of this letter.
Question: When is the last day to pay?
The answer is calculated
In words: date of the letter plus the period
Formula: 2021-03-01 + 6 weeks

File: contract.docx
> You may cancel with 30 days' notice. We may cancel with 90 days' notice.
Question: How much warning must they give?
The answer is stated

File: plan.txt
> Work starts on 3 May 2021. It takes eight weeks.
Question: how long will it take
The answer is stated

File: vet.txt
> Total 96.00, of which 16.00 is tax.
File: cattery.txt
> We charge 14 a day.
Question: What does each of them charge?
The answer is stated"""
_RULES = r"""
sum ::= term (" " [-+] " " term | " " [*/] " " (term | conversion)){0,11}
term ::= (conversion " * ")? (number | "(" sum ")")
days ::= date " " [-+] " " [0-9]{1,4} " " ("day" | "week" | "month" | "year") "s"? | date " - " date
date ::= [12] [0-9]{3} "-" [01] [0-9] "-" [0-3] [0-9]
"""
_END = r'("\n"{1,2} | " =" | " " [a-z])?'
"""A model that is not let off after a lone figure goes on with nonsense."""
_CALCULATED = 0.5


def formula_for(
    model: ChatModel,
    question: str,
    language: str,
    excerpts: Sequence[Excerpt],
    stop: threading.Event,
    *,
    is_needed: bool,
) -> Formula | None:
    """Return the formula that answers the question, or None if a source states the answer or nothing is worked out."""
    lines = [
        line
        for source in dict.fromkeys(excerpt.hit.source for excerpt in excerpts)
        for line in (label_of(source), *(f"> {e.readable}" for e in excerpts if e.hit.source == source))
    ]
    request = "\n".join([*lines, f"Question: {question}"])
    completion = Completion.instructed(model, _INSTRUCTIONS, request, stop)
    if not is_needed and completion.chance("The answer is", "calculated", rather_than="stated") < _CALCULATED:
        return None
    completion.add("The answer is", "calculated")
    completion.line("In words:", longest=40)
    texts = [(question, language), *((excerpt.text, excerpt.hit.source.language) for excerpt in excerpts)]
    text = completion.line("Formula:", longest=48, grammar=_grammar(texts, has_days=bool(days_in(request))))
    text = regex.sub(r" [=a-z]$|,", "", text)
    try:
        formula = Formula(text, evaluate(text))
    except (ArithmeticError, SyntaxError, ValueError):
        return None
    return formula if formula.result not in formula.operands else None


def _grammar(texts: Sequence[tuple[str, str]], *, has_days: bool) -> str:
    found = [figure for text, language in texts for figure in figures(without_days(text), language)]
    found = [figure for figure in found if not figure.is_year or figure.currency or not has_days]
    values = set[Decimal]().union(*map(spellings_of, found))
    numbers = {f"{n:{style}}" for value in values for n in (value, value.normalize()) for style in ("f", ",f")}
    numbers |= {f"{figure.value:f}%" for figure in found if figure.percent}
    root = f'root ::= " " ({"sum | days" if has_days else "sum"}) {_END}'
    return f"{root}\nnumber ::= {_any_of(numbers or CONVERSIONS)}\nconversion ::= {_any_of(CONVERSIONS)}{_RULES}"


def _any_of(numbers: Iterable[object]) -> str:
    return " | ".join(sorted(f'"{number}"' for number in numbers))
