"""Settle once what a table's column asks of each document, and what kind of value answers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from citelight.domain.documents import Source
from citelight.models.completion import Completion
from citelight.tasks.job import Job
from citelight.text.language import NAMES

ValueKind = Literal["a name", "a date", "an amount", "a period", "a code", "yes or no", "a phrase"]

_INSTRUCTIONS = """A table gets one short value from each document. Say what a column asks, and how the document \
would put it. Examples:

Documents: lease 14, in English
Column: Notice
Question: How much notice is needed to end the lease?
The answer is a period
It would say: Either party may terminate by giving months' written notice.

Documents: Birch invoice 2291, in English
Column: total
Question: What is the total amount of the invoice?
The answer is an amount
It would say: Total due

Documents: Mietvertrag, in German
Column: Are pets allowed?
Question: Are pets allowed?
The answer is yes or no
It would say: Die Haltung von Haustieren bedarf der Zustimmung.

Documents: Alder services agreement, in English
Column: Venue
Question: Which courts hear disputes about the agreement?
The answer is a name
It would say: The parties submit to the exclusive jurisdiction of the courts of"""


@dataclass(frozen=True)
class Meaning:
    question: str
    kind: ValueKind = "a phrase"
    wording: str = ""
    """Words that a document would use for it, to search for."""


def meaning_of(job: Job, column: str, sources: Sequence[Source]) -> Meaning:
    """Have the model say what the column asks. With no model to judge, the column's name is the question."""
    if not (job.judge and sources):
        return Meaning(column)
    documents = f"{sources[0].title}, in {NAMES[sources[0].language]}"
    request = f"Documents: {documents}\nColumn: {' '.join(column.split())}"
    completion = Completion.instructed(job.judge, _INSTRUCTIONS, request, job.stop)
    if column.endswith(("?", "？")):  # the user's own question is never reworded
        completion.add("Question:", question := " ".join(column.split()))
    else:
        question = completion.line("Question:", longest=32) or column
    kinds: dict[str, ValueKind] = {kind: kind for kind in get_args(ValueKind)}
    kind = completion.choose("The answer is", kinds)
    return Meaning(question, kind, completion.line("It would say:", longest=24))
