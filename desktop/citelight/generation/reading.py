"""Have the model quote the evidence before it answers, and say whether that settles the question.

A small model that has just quoted the sentence answers far better than one that answers at once. It can quote only
real sentences, and writes only as much of one as tells it from the others.
"""

import threading
from collections.abc import Callable, Sequence

from citelight.generation import prompt
from citelight.generation.net_amounts import balance_at
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.readers.lines import without_marker
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import date_of
from citelight.text.dates import date_in_words
from citelight.text.numbers import figures

_LONGEST_HEADING = 60
_INSTRUCTION = 'Quote the sentence that answers it, and then answer. Call the user "you".'


class Reading(Completion):
    """The model's notes on one question and its sources. The answer is written as their last line."""

    def __init__(
        self, model: ChatModel, excerpts: Sequence[Excerpt], question: str, in_full: str, stop: threading.Event
    ) -> None:
        asked = (f"Question: {question}", f"That is: {in_full}" if in_full else "")
        super().__init__(model, prompt.messages(excerpts, *asked, _INSTRUCTION), stop)
        self.excerpts = excerpts
        self.question = " ".join((in_full or question).split())
        self.quoted: list[Excerpt] = []
        self.quote_odds: dict[Excerpt, float] = {}
        """How sure the model was of each quote, in the order in which it chose them."""

    def quote(self, lead: str, among: Sequence[Excerpt]) -> Excerpt | None:
        """Add the one of these that the model chooses, leaving out what it has quoted already."""
        said = {excerpt.readable for excerpt in self.quoted}
        # A heading answers nothing, although a document's title may.
        body = (e for e in among if not e.is_label or e.is_title)
        options = {f'"{text}"': e for e in body if e.readable not in said for text in _ways_to_quote(e.readable)}
        if not options:
            return None
        odds = self.weigh(lead, list(options), end="\n")
        self.add(lead, text := max(odds, key=odds.__getitem__))
        chosen = options[text]
        self.quote_odds[chosen] = sum(odds[option] for option, excerpt in options.items() if excerpt == chosen)
        self.quoted.append(chosen)
        return chosen

    def quote_from(self, lead: str, documents: set[int]) -> None:
        """Add a quote from one of these documents, unless there is one already."""
        if documents.isdisjoint(excerpt.hit.source.document for excerpt in self.quoted):
            self.quote(lead, [excerpt for excerpt in self.excerpts if excerpt.hit.source.document in documents])

    def quote_if(self, lead: str, among: Sequence[Excerpt], is_kept: Callable[[], bool]) -> Excerpt | None:
        """Add the one of these that the model chooses, and take it back unless the notes then pass the test."""
        before, quoted = self.text, list(self.quoted)
        if (chosen := self.quote(lead, among)) and is_kept():
            return chosen
        self.text, self.quoted = before, quoted
        return None

    def end_with(self, last: Excerpt) -> None:
        """Write the quotes anew with this one last, since a small model heeds most what it has read last."""
        self.text = ""
        for number, excerpt in enumerate([*(e for e in self.quoted if e != last), last]):
            self.add("They also say:" if number else "The sources say:", f'"{excerpt.readable}"')

    def settles(self) -> float:
        """Return the model's odds that its quotes answer the question."""
        if len(self.quoted) > 1:
            return self.chance("Together, these sentences", "answer", rather_than="do not")
        return self.last_answers()

    def last_answers(self) -> float:
        return self.chance("This sentence", "answers", rather_than="does not")

    @property
    def has_figures(self) -> bool:
        return any(map(has_figures, self.quoted))

    def wants_a_number(self) -> bool:
        return self.chance("The question asks for a", "number", rather_than="name") > 0.5

    def needs_arithmetic(self) -> float:
        return self.chance("To answer, we", "need to calculate", rather_than="can use")

    def note_what_the_quotes_leave_out(self, *, is_of_several: bool) -> None:
        """Note the date that "this morning" lacks, that a list goes on, or that a quoted sum is a gross one."""
        if balance := balance_at(self.quoted[0], self.excerpts):
            self.add("The next line says:", f'"{balance.deducted.readable}"')
            self.add("Taking that off:", f'{balance.working}, which is "{balance.net.readable}"')
            self.quoted.append(balance.net)
        date = date_of(self.quoted[0].hit.source)
        if len(self.quoted) == 1 and len(date) > 1:
            self.add("That file is dated", f"{date_in_words(date)}.")
        if is_of_several:
            self.add("The question asks about", "both files, so I write a sentence on each, with the name at its top.")
        elif self.chance("The question asks for", "several", rather_than="one") > 0.5:
            self.add("The question asks for", "several things, so I name every one that the sources give.")

    def repeat_question(self) -> None:
        """Add the question again, since a small model loses sight of it over the quotes."""
        self.add("Question:", self.question)


def has_figures(excerpt: Excerpt) -> bool:
    return bool(figures(excerpt.text, excerpt.hit.source.language))


def _ways_to_quote(text: str) -> list[str]:
    """Return the sentence, and for a numbered clause the same without its number or its run-in heading.

    A model leaves those out, and would otherwise be led into another sentence that starts with the same words.
    """
    unnumbered = without_marker(text)
    if unnumbered == text:
        return [text]
    heading, _, body = unnumbered.partition(": ")
    return [way for way in (text, unnumbered, body if len(heading) <= _LONGEST_HEADING else "") if way]
