"""Answer with a figure or a date that code works out from those in the sources."""

from collections.abc import Generator

from citelight.domain.answer import Answer, Sentence, Trace
from citelight.domain.events import Event, Status, Token
from citelight.generation import prompt
from citelight.generation.formula import formula_for
from citelight.generation.operands import traced
from citelight.generation.reading import Reading, has_figures
from citelight.generation.result_sentence import stating
from citelight.retrieval.excerpts import Excerpt
from citelight.system.translation import tr
from citelight.tasks.gather import Gathered

_MOST_SENTENCES, _MOST_BYTES = 8, 900
"""Of each document."""
_LEADING = 4


def calculated(
    gathered: Gathered, reading: Reading, language: str, *, is_needed: bool = False
) -> Generator[Event, None, Answer | None]:
    """Return None if a source states the answer, or if the formula needs a figure that none gives."""
    yield Status(tr("Working it out…"), keeps_text=True)
    excerpts, question = _with_figures(gathered, reading), reading.question
    formula = formula_for(reading.model, question, language, excerpts, reading.stop, is_needed=is_needed)
    difference = formula.turned_round() if formula else None
    if not (formula and (calculation := traced(difference or formula, question, language, excerpts))):
        return None
    quoted = {excerpt.hit.source.digest for excerpt in reading.quoted}
    if quoted.isdisjoint(quote.digest for quote in calculation.citations):  # so it is a sum about something else
        return None
    gathered.steps.append(tr("Calculated {working}.", working=calculation.working))
    if difference:  # the formula or the question has the two the wrong way round, so neither is called the greater
        text = tr("The difference is {result}.", result=calculation.result)
    else:
        text = stating(reading.model, reading.stop, question, language, [calculation.result])
    yield Status(tr("Working it out…"))
    yield Token(text)
    sentence = Sentence(text, 0, "calculated", calculation.citations, calculation=calculation.working)
    return Answer(text, "model", (sentence,), trace=Trace(prompt=prompt.transcript(reading.messages, reading.text)))


def _with_figures(gathered: Gathered, reading: Reading) -> list[Excerpt]:
    """Return the quotes, then their neighbours and the best of the other sentences, as far as they have figures."""
    quoted = reading.quoted
    near = [e for e in reading.excerpts if any(e.before == own or own.before == e for own in quoted)]
    ranked = [e for e in gathered.ranked if e in reading.excerpts]
    sources = {*(excerpt.hit.source for excerpt in quoted), *list(dict.fromkeys(e.hit.source for e in ranked))[:2]}
    rest = [e for e in (*ranked[:_LEADING], *near, *ranked, *reading.excerpts) if e.hit.source in sources]
    chosen = list(quoted)
    for excerpt in (e for e in dict.fromkeys(rest) if e not in quoted and not e.is_label):
        own = [e for e in chosen if e.hit.source == excerpt.hit.source]
        has_room = len(own) < _MOST_SENTENCES and sum(len(e.text) for e in (*own, excerpt)) <= _MOST_BYTES
        if has_room and has_figures(excerpt):
            chosen.append(excerpt)
    return chosen
