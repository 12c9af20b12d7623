"""Find one document's value for one column. The model can only copy it out of the sentence that it cites."""

import json
import threading

import regex

from citelight.answering import choosing
from citelight.answering.answer import NOT_STATED, Cell, Quote
from citelight.answering.choosing import Excerpt
from citelight.generation import context
from citelight.generation.balance import balance_at
from citelight.generation.reading import Reading
from citelight.generation.yes_no import yes_or_no
from citelight.language.figures import figures
from citelight.language.terms import content_terms, terms
from citelight.library.documents import Source
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.process import Stopped
from citelight.search.hit import Hit
from citelight.tasks.calculate.values import Days, Quantities
from citelight.tasks.extract.columns import Meaning
from citelight.tasks.job import Job
from citelight.tasks.lookup.gathering import Gathered

_COPYING = """Copy the fewest words of the sentence that answer the question, or write "not stated". Examples:

Sentence: The Tenant may end this Lease by giving the Landlord two (2) months' notice in writing.
Question: How much notice ends the lease? (a period)
Value: two (2) months

Sentence: Disputes shall be heard by the courts of the State of Ohio.
Question: Where are disputes heard? (a name)
Value: Ohio

Sentence: Signed on this ____ day of ________, 2021.
Question: When was it signed? (a date)
Value: not stated

Sentence: Total including VAT | £1,204.50.
Question: What is the total? (an amount)
Value: £1,204.50

Sentence: This Lease may be changed only in writing.
Question: Who is the guarantor? (a name)
Value: not stated"""
_SHORT_PASSAGES, _SHORT_BYTES = 16, 1800
_SENTENCES, _BYTES = 6, 1600
_SETTLED = 0.5
_LEAST_LOG_ODDS = -6
"""With no chat model to say that a document lacks the answer, its quote must be relevant, or have the words."""
_PIECE = regex.compile(r" ?(?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\d+(?:[.,/-]\d+)*|\w+|\S)")
_DAYS = {"day": 1, "week": 7, "month": 30.4, "year": 365}


def cell_for(job: Job, source: Source, meaning: Meaning, read: list[Quote]) -> Cell:
    """What the model is shown is added to `read`."""
    if job.stop.is_set():
        raise Stopped
    if not job.judge:
        best = max(_ranked(job, source, meaning.question), key=lambda e: _has_words(e, meaning), default=None)
        is_good = best and ((best.relevance or 0) >= _LEAST_LOG_ODDS or _has_words(best, meaning))
        return _quoted(best) if best and is_good else Cell(NOT_STATED)
    excerpts = _whole(job, source) or _likeliest(job, source, meaning)
    read += (quote for quote in context.quotes_of(excerpts) if quote not in read[-_SHORT_PASSAGES:])
    reading = Reading(job.judge, excerpts, meaning.question, "", job.stop)
    if not (quote := reading.quote("The sources say:", excerpts)):
        return Cell(NOT_STATED)
    odds = reading.settles()
    if meaning.kind == "yes or no":
        verdict = yes_or_no(reading, "en", is_settled=odds >= _SETTLED)
        if verdict and verdict.is_sure:
            return Cell(verdict.opening.rstrip(","), quote.quote)
        return _quoted(quote) if verdict else Cell(NOT_STATED)
    if meaning.kind == "an amount" and (balance := balance_at(quote, excerpts)):
        quote = balance.net
    # A sentence that ends in a colon goes on in the next.
    following = (e for e in context.excerpts_of([quote.hit]) if e.before == quote and quote.text.endswith(":"))
    quote = next(following, quote) if odds >= _SETTLED else quote
    value = _value(job.judge, meaning, quote, job.stop) if odds >= _SETTLED / 2 else ""
    return Cell(value, quote.quote, number=_number(value, meaning, source.language)) if value else Cell(NOT_STATED)


def _value(model: ChatModel, meaning: Meaning, quote: Excerpt, stop: threading.Event) -> str:
    request = f"Sentence: {quote.readable}\nQuestion: {meaning.question} ({meaning.kind})"
    completion = Completion(model, [Message("system", _COPYING), Message("user", request)], stop)
    value = completion.line("Value:", longest=32, grammar=copying(quote.readable)).strip(" ,;:.")
    return "" if value == "not stated" else value


def _has_words(excerpt: Excerpt, meaning: Meaning) -> bool:
    language = excerpt.hit.source.language
    return set(terms(excerpt.readable, language)).issuperset(content_terms(meaning.question, language))


def _whole(job: Job, source: Source) -> list[Excerpt]:
    """A short document is read once for all the columns."""
    passages = job.library.passages.of(source.document) if source.passages <= _SHORT_PASSAGES else []
    is_short = sum(len(passage.text.encode()) for passage in passages) <= _SHORT_BYTES
    return context.excerpts_of([Hit(source, passage, 0, None, 0) for passage in passages]) if is_short else []


def _ranked(job: Job, source: Source, query: str) -> list[Excerpt]:
    return choosing.scored(Gathered(job).search(query, {source.name: {source.document}}), job.models)


def _likeliest(job: Job, source: Source, meaning: Meaning) -> list[Excerpt]:
    """Return the best sentences for the question and for its likely wording, in the document's order."""
    lists = [_ranked(job, source, query) for query in (meaning.question, meaning.wording) if query]
    chosen: list[Excerpt] = []
    for excerpt in (own[place] for place in range(_SENTENCES) for own in lists if own[place:]):
        has_room = len(chosen) < len(lists) or sum(len(e.text.encode()) for e in (*chosen, excerpt)) <= _BYTES
        if excerpt not in chosen and has_room and len(chosen) < _SENTENCES:
            chosen.append(excerpt)
    return sorted(chosen, key=lambda excerpt: excerpt.quote.start)


def copying(text: str) -> str:
    """Return a grammar of "not stated" and of every run of the text's words."""
    pieces = _PIECE.findall(text)
    spelt = [json.dumps(piece, ensure_ascii=False) for piece in pieces]
    rules = [f"from{i} ::= ({piece} from{i + 1})?" for i, piece in enumerate(spelt)]
    starts = (f"{json.dumps(piece.strip(), ensure_ascii=False)} from{i + 1}" for i, piece in enumerate(pieces))
    root = f'root ::= " " ("not stated" | {" | ".join(starts)}) "."? "\\n"{{0,2}}'
    return "\n".join([root, *rules, f'from{len(pieces)} ::= ""'])


def _quoted(excerpt: Excerpt) -> Cell:
    return Cell(f"“{excerpt.readable}”", excerpt.quote)


def _number(value: str, meaning: Meaning, language: str) -> float | None:
    """Return what the value is sorted by."""
    if meaning.kind == "a date":
        (day,) = Days([(value, None)]).read()
        return day.toordinal() if day else None
    if meaning.kind == "an amount" and (amount := Quantities([(value, None)]).numbers[0]) is not None:
        return float(amount)
    found = figures(value, language) if meaning.kind in ("an amount", "a period") else []
    return float(found[0].value) * _DAYS.get(found[0].unit, 1) if found else None
