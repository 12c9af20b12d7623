"""Have the chat model say a calculation's result in a sentence. Code sees to it that the figure is the result's."""

import threading
from collections.abc import Sequence

import regex

from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.system.translation import tr
from citelight.text.language import NAMES
from citelight.text.terms import squeezed
from citelight.text.yes_no import opening_for, word_for

_INSTRUCTIONS = """Answer each question in one short sentence, in its own words. Copy the result exactly.

Question: what am I due from the club, all in?
Result: £60
Answer in English: You are due £60 from the club, all in.

Question: how many of my orders are late
Result: 4
Answer in English: 4 of your orders are late.

Question: Wie viel haben wir im Mai für Benzin ausgegeben?
Result: 212,40 €
Answer in German: Sie haben im Mai 212,40 € für Benzin ausgegeben.

Question: Does anyone earn over 90k?
Result: No
Answer in English: No, nobody earns over 90k.

Question: which team costs the most
Result: Design
Answer in English: Design costs the most.

Question: List the three oldest members.
Result: Ana, Bo, Cy
Answer in English: The three oldest members are Ana, Bo, Cy."""
_DIGITS = regex.compile(r"\d+(?:[.,]\d+)*")
_NAME = regex.compile(r"(?<= )\p{Lu}\p{Ll}+")
"""Except in German, which gives every noun a capital."""
_LONGEST_RESULT = 120
_TOKENS = 80


def stating(
    model: ChatModel | None,
    stop: threading.Event,
    question: str,
    language: str,
    values: Sequence[str],
    verdict: bool | None = None,
) -> str:
    """Return a sentence with all of these values, or one that opens with the verdict. `question` may be empty."""
    result = ", ".join(values) if verdict is None else word_for(verdict, language)
    plain = tr("The result is {result}.", result=result) if verdict is None and language == "en" else f"{result}."
    if not (model and question) or len(result) > _LONGEST_RESULT:
        return plain
    request = f"Question: {' '.join(question.split())}\nResult: {result}"
    completion = Completion.instructed(model, _INSTRUCTIONS, request, stop)
    opening = "" if verdict is None else opening_for(verdict, language)
    rest = completion.line(f"Answer in {NAMES[language]}: {opening}".strip(), longest=_TOKENS)
    sentence = f"{opening} {rest}".strip()
    has_values = all(
        part.casefold() in sentence.casefold() for value in values for part in regex.split(r" \(|\)$", value)
    )
    figures = set(_DIGITS.findall(sentence))
    has_figures = set(_DIGITS.findall(result)) <= figures <= set(_DIGITS.findall(request))
    has_own_names = all(squeezed(name) in squeezed(request) for name in _NAME.findall(rest) if language != "de")
    return sentence[0].upper() + sentence[1:] if rest and has_values and has_figures and has_own_names else plain
