"""Answer a question: search, read and quote, work out what is to be worked out, and write."""

import itertools
from collections.abc import Generator, Iterator
from dataclasses import replace

from citelight.domain.answer import Answer, Sentence, Trace
from citelight.domain.events import Event, Evidence
from citelight.domain.request import Form, Lookup
from citelight.generation import context, prompt, yes_no
from citelight.generation.extraction import Extraction
from citelight.generation.net_amounts import balance_at
from citelight.generation.reading import Reading
from citelight.generation.writing import outcome, write
from citelight.models.chat import ChatModel
from citelight.retrieval.hit import Hit
from citelight.retrieval.versions import last_reply
from citelight.system.process import Stopped
from citelight.tasks.gather import Gathered, gather, related
from citelight.tasks.job import Job, counted
from citelight.tasks.lookup.calculation import calculated
from citelight.tasks.lookup.evidence import LIKELY, Findings, find_evidence, find_more
from citelight.tasks.lookup.older_versions import older_versions
from citelight.tasks.verify import verified
from citelight.text.language import NAMES, language_of
from citelight.text.yes_no import word_for
from citelight.verification import exact
from citelight.verification.checker import Basis
from citelight.verification.claims import claim_of

_QUOTED = 3
_REPLY_PASSAGES = 2
_QUOTED_WITHIN = 7.0
"""How far below the best a sentence may score and still be quoted."""
_SURELY_ARITHMETIC, _HALF_SETTLED = 0.7, 0.2
"""Quotes that hold only the figures for a sum do not quite answer the question."""
_REASON_AND_CONDITION = 2
"""Sentences after Yes or No. Whatever a model adds to those is seldom in the sources."""
_PAST_RECONSIDERING = 0.43
"""How far from even the odds of a Yes may be for the opposite to be tried, once it has failed its check."""
_RESPONSIVE = 0.8
"""The model gives a real answer odds of nearly 1, so any doubt tells."""
_NOT_FOUND = Answer("", "not_found")


def look_up(job: Job, request: Lookup) -> Iterator[Event]:
    gathered = gather(job, request.in_full or job.question.text, request.names)
    searches = related(gathered)
    if searches and gathered.ranked:
        yield Evidence(gathered.ranked[0].quote)
    try:
        answer = yield from _answer(gathered, searches, request)
    except Stopped:
        answer = Answer("", "model", stopped=True)
    yield finished(answer, gathered)


def _answer(gathered: Gathered, searches: list[list[Hit]], request: Lookup) -> Generator[Event, None, Answer]:
    job = gathered.job
    may_be_translated = any(language != gathered.results[0].language for language in job.sources.languages)
    if job.judge and (searches or may_be_translated):
        cited = job.earlier.citations if job.earlier and request.in_full and not gathered.limit else []
        searches = [*searches, *(_best_of_others(gathered) if request.is_of_several else [])]
        gathered.add([*searches, context.hits_of(job.library, job.sources, cited)], context.BUDGET)
        gathered.add([[hit] for hit in _last_reply(gathered)], 0)
        return (yield from _written(job.judge, gathered, request))
    if not (searches and gathered.ranked):
        return _NOT_FOUND
    return (yield from _reworded(job.writer, gathered)) if job.writer else _quoted(gathered)


def _best_of_others(gathered: Gathered) -> list[list[Hit]]:
    """Return the best passage of the second document, as if a search of its own had found it."""
    others = [e.hit for e in gathered.ranked if e.hit.source != gathered.ranked[0].hit.source]
    return [others[:1]] if len(gathered.sides) < 2 else []


def _last_reply(gathered: Gathered) -> list[Hit]:
    """Return the start of the last reply to the best mail, which may change it in words that no search finds."""
    job = gathered.job
    reply = last_reply(gathered.ranked[0].hit.source, job.sources.values()) if gathered.ranked else None
    passages = job.library.passages.of(reply.document, limit=_REPLY_PASSAGES) if reply else []
    return [Hit(reply, passage) for passage in passages if reply]


def finished(answer: Answer, gathered: Gathered) -> Answer:
    """Add how the answer was found, and what it could not draw on."""
    job = gathered.job
    if not answer.found:
        answer = replace(answer, text=_refusal(gathered), sentences=())
    elif waiting := sum(map(job.library.files.count_unfinished, job.question.scope.collections)):
        notice = f"Files still to be read: {waiting:,}. This answer could not draw on them."
        answer = replace(answer, notice=answer.notice or notice)
    return replace(
        answer,
        context=context.quotes_of(gathered.excerpts),
        nearest=gathered.nearest,
        older=tuple(older_versions(answer.citations, gathered.ranked)) or answer.older,
        trace=gathered.trace(answer.trace.prompt),
    )


def _written(writer: ChatModel, gathered: Gathered, request: Lookup) -> Generator[Event, None, Answer]:
    """Writing may show that the quotes did not hold the answer after all, and then the search goes on."""
    findings: Findings | None = yield from find_evidence(writer, gathered, request)
    while findings:
        reading = findings.reading
        if answer := (yield from _from_quotes(gathered, findings, request.form)):
            return replace(answer, older=findings.older)
        findings = yield from find_more(gathered, request, findings)
        if findings and set(findings.reading.quoted[:1]) <= set(reading.quoted):
            break
    return replace(_NOT_FOUND, trace=Trace(prompt=prompt.transcript(reading.messages, reading.text)))


def _from_quotes(gathered: Gathered, findings: Findings, form: Form) -> Generator[Event, None, Answer | None]:
    if not findings.reading.quoted:
        return None
    language = language_of(findings.reading.question, {*gathered.job.sources.languages, "en"})
    if form == "yes_no":
        answer = yield from _yes_or_no(gathered, findings, language)
    else:
        answer = yield from _fact(gathered, findings, language, form)
    says_something = answer and (answer.stopped or any(s.verdict != "no_claim" for s in answer.sentences))
    return answer if says_something else None


def _yes_or_no(gathered: Gathered, findings: Findings, language: str) -> Generator[Event, None, Answer | None]:
    reading = findings.reading
    if not (verdict := yes_no.yes_or_no(reading, language, is_settled=findings.odds >= LIKELY)):
        return None
    answer = yield from _stated(reading, language, verdict.opening, most=_REASON_AND_CONDITION)
    basis = replace(_basis(reading), chance_of_yes=verdict.chance_of_yes)
    answer = yield from verified(gathered.job, answer, language, basis)
    if answer.warning and not answer.stopped and abs(verdict.chance_of_yes - 0.5) < _PAST_RECONSIDERING:
        answer = _reconsidered(gathered, reading, language, verdict.is_yes) or answer
    # "No, the sources do not mention it" is no No.
    failed = [sentence.text for sentence in answer.sentences[:1] if not sentence.supported]
    return None if failed and gathered.job.checker.tells_of_a_gap(failed[0], language) else answer


def _reconsidered(gathered: Gathered, reading: Reading, language: str, was_yes: bool) -> Answer | None:
    """Return the opposite answer, if the check bears that out and the judge is sure of it without the writer's help."""
    answer = outcome(_stated(reading, language, f"{word_for(not was_yes, language)},", most=1))
    basis = replace(_basis(reading), chance_of_yes=0.5)
    answer = outcome(verified(gathered.job, answer, language, basis, mends=False))
    return answer if answer.sentences and answer.sentences[0].verdict == "supported" and not answer.stopped else None


def _fact(gathered: Gathered, findings: Findings, language: str, form: Form) -> Generator[Event, None, Answer | None]:
    reading = findings.reading
    may_calculate = form in ("fact", "quantity") and findings.odds >= _HALF_SETTLED and reading.has_figures
    may_calculate = may_calculate and not findings.is_of_several
    is_candidate = may_calculate and (form == "quantity" or reading.wants_a_number())
    # The sum that a gross figure calls for is on the page already.
    is_candidate = is_candidate and not balance_at(reading.quoted[0], reading.excerpts)
    is_arithmetic = is_candidate and reading.needs_arithmetic() >= _SURELY_ARITHMETIC
    if is_arithmetic and (answer := (yield from calculated(gathered, reading, language))):
        return answer
    if findings.odds < LIKELY:
        return None
    reading.note_what_the_quotes_leave_out(is_of_several=findings.is_of_several)
    reading.repeat_question()
    # What an earlier mail said is shown beside the answer. In a sentence of its own, it would read as if it held.
    stated = yield from _stated(reading, language, most=1 if findings.older else None)
    # A figure that no source has was probably worked out in the model's head, where it goes wrong.
    claim = claim_of(stated.text, language, reading.question)
    has_new_figure = may_calculate and not stated.stopped and bool(exact.doubt(claim, reading.excerpts))
    if has_new_figure and (answer := (yield from calculated(gathered, reading, language, is_needed=True))):
        return answer
    is_sum = has_new_figure and reading.needs_arithmetic() >= LIKELY
    answer = yield from verified(gathered.job, stated, language, _basis(reading), mends=not is_sum)
    return answer if answer.stopped or is_sum or _gives_what_was_asked(gathered, answer, reading, language) else None


def _gives_what_was_asked(gathered: Gathered, answer: Answer, reading: Reading, language: str) -> bool:
    """A true sentence may be beside the point. One that fails its check counts only if a source holds an answer."""
    text = answer.text
    if not any(sentence.verdict in ("supported", "calculated") for sentence in answer.sentences):
        if gathered.unknown_names:  # so its source is about someone else
            return False
        closest = gathered.job.checker.closest(text, language, _basis(reading))
        text = " ".join(excerpt.readable for excerpt in dict.fromkeys([closest, *reading.quoted]))
    return Extraction(reading.model, text, reading.question, reading.stop).chance() >= _RESPONSIVE


def _basis(reading: Reading) -> Basis:
    return Basis(reading.excerpts, reading.question, reading.quoted)


def _stated(
    reading: Reading, language: str, opening: str = "", *, most: int | None = None
) -> Generator[Event, None, Answer]:
    is_english = {language, *(excerpt.hit.source.language for excerpt in reading.excerpts)} == {"en"}
    lead = "Answer:" if is_english else f"Answer in {NAMES[language]}:"
    return (yield from write(reading, language, lead=lead, opening=opening, most=most))


def _reworded(writer: ChatModel, gathered: Gathered) -> Generator[Event, None, Answer]:
    """A model that is too small to judge only puts the best quote in words."""
    job, best, results = gathered.job, gathered.ranked[0], gathered.results[0]
    gathered.add([[best.hit]], 0)
    reading = Reading(writer, gathered.excerpts, results.asked, "", job.stop)
    reading.quote("The sources say:", [best])
    reading.repeat_question()
    answer = yield from _stated(reading, results.language)
    return (yield from verified(job, answer, results.language, _basis(reading)))


def _quoted(gathered: Gathered) -> Answer:
    """With no model to write, the best quotes are the answer."""
    ranked = gathered.ranked
    best = [excerpt for excerpt in ranked[:_QUOTED] if excerpt.score >= ranked[0].score - _QUOTED_WITHIN]
    texts = [f"“{excerpt.readable}”" for excerpt in best]
    starts = itertools.accumulate((len(text) + 2 for text in texts), initial=0)
    sentences = (Sentence(t, start, "supported", (e.quote,)) for e, t, start in zip(best, texts, starts, strict=False))
    return Answer("\n\n".join(texts), "quotes", tuple(sentences))


def _refusal(gathered: Gathered) -> str:
    """Say what was searched, and what could not be."""
    job, scope = gathered.job, gathered.job.question.scope
    within = f" ({scope.described()})" if scope.is_limited else ""
    searched = counted(len(job.sources), "document")
    if gathered.limit:
        searched = f"{counted(len(gathered.named), 'document')} about {', '.join(gathered.limit)}"
    asked = " ".join(gathered.results[0].asked.split())
    text = f"I found no answer in your documents. I searched {searched}{within} for “{asked}”."
    if not job.sources:
        text = f"There are no documents to search{within} yet."
    if unread := sum(map(job.library.files.count_unsearchable, scope.collections)):
        text += f" {unread:,} {'file has' if unread == 1 else 'files have'} not been read, and may hold the answer."
    return text
