"""Have the model point at the very words of a text that answer a question.

Asked outright whether a text answers, a small model says yes to anything on the same subject. Having to copy the
words makes it notice when there are none.
"""

import json
import threading

import regex

from citelight.models.chat import ChatModel
from citelight.models.completion import Completion

_INSTRUCTIONS = """Copy the fewest words of the text that answer the question. If it only repeats the question, or \
tells of something else on the same subject, write none.

Text: The permit is valid until 30 June.
Question: when does the permit expire
Answer: "30 June"

Text: The loan must be held by a regulated bank.
Question: Which bank holds the loan?
Answer: none

Text: Press the red button and ring the caretaker.
Question: what do i do if the alarm goes off
Answer: "Press the red button and ring the caretaker"

Text: Signed on this ____ day of ________, 2021.
Question: When was it signed?
Answer: none

Text: Disputes shall be heard by the courts of the State of Ohio.
Question: Where are disputes heard?
Answer: "Ohio"

Text: The order was signed on 2 May.
Question: Who signed the order?
Answer: none

Text: Total including VAT | £1,204.50.
Question: What is the total?
Answer: "£1,204.50"

Text: Alder's staff work in three offices.
Question: How many staff does Alder have?
Answer: none

Text: Die Lieferung ist kostenlos.
Question: Was kostet die Lieferung?
Answer: "kostenlos\""""
_LONGEST_TEXT = 1200
_PIECE = regex.compile(r" ?(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\d+(?:[.,/-]\d+)*|\w+|\S)")


class Extraction:
    def __init__(self, model: ChatModel, text: str, question: str, stop: threading.Event) -> None:
        self._text = " ".join(text.split())[:_LONGEST_TEXT]
        request = f"Text: {self._text}\nQuestion: {' '.join(question.split())}"
        self._completion = Completion.instructed(model, _INSTRUCTIONS, request, stop)

    def chance(self) -> float:
        """Return the model's odds that the text holds the answer."""
        return self._completion.chance("Answer:", '"', rather_than="none")

    def words(self) -> str:
        """Return the answer, which can only be a run of the text's own words."""
        return self._completion.line("Answer:", longest=32, grammar=copying(self._text)).strip(' ",;:.')


def copying(text: str) -> str:
    """Return a grammar of every run of the text's words, in quotation marks."""
    pieces = _PIECE.findall(text)
    spelt = [json.dumps(piece, ensure_ascii=False) for piece in pieces]
    rules = [f"from{i} ::= ({piece} from{i + 1})?" for i, piece in enumerate(spelt)]
    starts = (f"{json.dumps(piece.strip(), ensure_ascii=False)} from{i + 1}" for i, piece in enumerate(pieces))
    root = f'root ::= " \\"" ({" | ".join(starts)}) "\\"" "\\n"{{0,2}}'
    return "\n".join([root, *rules, f'from{len(pieces)} ::= ""'])
