"""Find one document's value for one column. The model can only copy it out of the sentence that it cites."""

import threading
from collections.abc import Sequence

import regex

from citelight.domain.answer import NOT_STATED, Cell, Quote
from citelight.domain.documents import Source
from citelight.generation import context
from citelight.generation.extraction import Extraction
from citelight.generation.net_amounts import balance_at
from citelight.generation.reading import Reading
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.readers.lines import without_marker
from citelight.retrieval.excerpts import Excerpt, scored
from citelight.retrieval.hit import Hit
from citelight.system.process import Stopped
from citelight.tasks.calculate.values import Days, Quantities
from citelight.tasks.extract.columns import Meaning
from citelight.tasks.gather import Gathered
from citelight.tasks.job import Job
from citelight.text.dates import days_in
from citelight.text.language import language_of
from citelight.text.numbers import figures
from citelight.text.terms import content_terms, terms, words
from citelight.text.yes_no import word_for

_YES_OR_NO = """Answer each question from its sentence alone: yes, no, or unknown if that is about something else.

Sentence: One cat may be kept, provided that the carpets are cleaned.
Question: Are pets allowed?
Answer: yes

Sentence: The Tenant shall keep the garden tidy.
Question: Are pets allowed?
Answer: unknown

Sentence: All prices are net of tax.
Question: Does the price include VAT?
Answer: no

Sentence: The Seller shall, within ten days of being asked or at the latest in May, replace the goods.
Question: Must faulty goods be repaired or replaced on demand?
Answer: yes

Sentence: The Buyer shall inspect the goods and report to the Seller.
Question: Must faulty goods be repaired or replaced on demand?
Answer: unknown"""
_SURELY_YES, _SURELY_NO = 0.6, 0.8
_LONGEST_SENTENCE = 1200
_SHORT_PASSAGES, _SHORT_BYTES = 16, 1800
_SENTENCES = 3
_TRIES_IN_A_SHORT_DOCUMENT = 2
_STATED = 0.95
_OPENING_PASSAGES = 2
_LEAST_LOG_ODDS = -6
"""With no chat model to say that a document lacks the answer, its quote must be relevant, or have the words."""
_DAYS = {"day": 1, "week": 7, "month": 30.4, "year": 365}


def cell_for(job: Job, source: Source, meaning: Meaning, read: list[Quote]) -> Cell:
    """Return the document's value for a column. What the model is shown is added to `read`."""
    if job.stop.is_set():
        raise Stopped
    if not job.judge:
        best = max(_ranked(job, source, meaning.question), key=lambda e: _has_words(e, meaning), default=None)
        is_good = best and ((best.relevance or 0) >= _LEAST_LOG_ODDS or _has_words(best, meaning))
        return _quoted(best) if best and is_good else Cell(NOT_STATED)
    whole = [] if meaning.kind == "yes or no" else _whole(job, source)
    excerpts = whole or _likeliest(job, source, meaning)
    read += (quote for quote in context.quotes_of(excerpts) if quote not in read[-_SHORT_PASSAGES:])
    if meaning.kind == "yes or no":
        return _verdict(job.judge, meaning.question, excerpts, job.stop)
    reading = Reading(job.judge, excerpts, meaning.question, "", job.stop)
    candidates = [excerpt for excerpt in excerpts if _could_hold(excerpt.readable, meaning)]
    for _ in range(_TRIES_IN_A_SHORT_DOCUMENT if whole else _SENTENCES):
        quote = reading.quote("They also say:" if reading.quoted else "The sources say:", candidates)
        if quote and (cell := _copied(reading, quote, meaning)):
            return cell
    return Cell(NOT_STATED)


def _verdict(model: ChatModel, question: str, excerpts: Sequence[Excerpt], stop: threading.Event) -> Cell:
    """Return the Yes or No of the first sentence that settles the question. Silence is no No."""
    for excerpt in excerpts:
        request = f"Sentence: {excerpt.readable[:_LONGEST_SENTENCE]}\nQuestion: {question}"
        odds = Completion.instructed(model, _YES_OR_NO, request, stop).weigh("Answer:", ("yes", "no", "unknown"))
        if odds["yes"] > _SURELY_YES or odds["no"] > _SURELY_NO:
            language = language_of(question, {excerpt.hit.source.language, "en"})
            return Cell(word_for(odds["yes"] > odds["no"], language), excerpt.quote)
    return Cell(NOT_STATED)


def _copied(reading: Reading, quote: Excerpt, meaning: Meaning) -> Cell | None:
    if meaning.kind == "an amount" and (balance := balance_at(quote, reading.excerpts)):
        quote = balance.net
    # A sentence that ends in a colon goes on in the next.
    following = (e for e in context.excerpts_of([quote.hit]) if e.before == quote and quote.text.endswith(":"))
    quote = next(following, quote)
    extraction = Extraction(reading.model, _filled_in(quote.readable), meaning.question, reading.stop)
    value = extraction.words() if extraction.chance() >= _STATED else ""
    if "__" in value or not _could_hold(value, meaning) or _repeats(value, meaning.question):
        return None
    return Cell(value, quote.quote, number=_number(value, meaning, quote.hit.source.language))


def _repeats(value: str, question: str) -> bool:
    """Return whether it has only words of the question, as a clause's heading has. One word may be a choice offered."""
    own = set(words(without_marker(value)))
    return len(own) > 1 and own <= set(words(question))


def _filled_in(text: str) -> str:
    """Take away the line or the brackets of a blank that was filled in. An empty blank stays."""
    return regex.sub(r"_+([^\W_][^_]{0,20}?)_+", r"\1", regex.sub(r"[\[\]]", "", text))


def _could_hold(text: str, meaning: Meaning) -> bool:
    """Return whether it could be or hold the value. A date needs a day of the year, or a year and no blank."""
    if meaning.kind != "a date":
        return bool(text)
    text = _filled_in(text)
    return bool(days_in(text)) or ("__" not in text and any(figure.is_year for figure in figures(text, "")))


def _has_words(excerpt: Excerpt, meaning: Meaning) -> bool:
    language = excerpt.hit.source.language
    return set(terms(excerpt.readable, language)).issuperset(content_terms(meaning.question, language))


def _whole(job: Job, source: Source) -> list[Excerpt]:
    """Return all of a short document, which is then read only once for all the columns."""
    passages = job.library.passages.of(source.document) if source.passages <= _SHORT_PASSAGES else []
    is_short = sum(len(passage.text.encode()) for passage in passages) <= _SHORT_BYTES
    return context.excerpts_of([Hit(source, passage) for passage in passages]) if is_short else []


def _ranked(job: Job, source: Source, query: str) -> list[Excerpt]:
    return scored(Gathered(job).search(query, {source.name: {source.document}}), job.models)


def _likeliest(job: Job, source: Source, meaning: Meaning) -> list[Excerpt]:
    """Return the best sentences for the question and for its likely wording, best first."""
    lists = [_ranked(job, source, query) for query in (meaning.question, meaning.wording) if query]
    if meaning.kind == "a date":  # which mostly stands at the top, in other words than the question's
        opening = job.library.passages.of(source.document, limit=_OPENING_PASSAGES)
        lists.insert(1, context.excerpts_of([Hit(source, passage) for passage in opening]))
    lists = [[excerpt for excerpt in own if _could_hold(excerpt.readable, meaning)] for own in lists]
    return list(dict.fromkeys(context.in_turn(lists)))[:_SENTENCES]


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
