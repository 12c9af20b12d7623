"""Check a text from elsewhere, such as a draft or another assistant's answer, sentence by sentence."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from citelight.domain.answer import Answer, Sentence
from citelight.domain.events import Event, TaskProgress
from citelight.domain.request import LONGEST_CHECKED, Check
from citelight.generation import context
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.hit import Hit
from citelight.system.errors import QuestionError
from citelight.system.paths import printable
from citelight.system.process import Stopped
from citelight.system.translation import tr
from citelight.tasks.gather import Gathered
from citelight.tasks.job import Job
from citelight.tasks.lookup.query_rewriting import other_languages
from citelight.text.language import NAMES, language_of
from citelight.verification.checker import Basis
from citelight.verification.claims import claim_spans

_LONGEST_SENTENCE = 900
_BUDGET = 4000
"""Bytes of source text among which one sentence's evidence is looked for."""


def check(job: Job, request: Check) -> Iterator[Event]:
    text = _accepted(job, request.text)
    languages = {*job.sources.languages, "en"}
    language = language_of(text, languages)
    spans = claim_spans(text, language)
    answer = Answer(text, "library", route="check")
    for number, (start, end) in enumerate(spans):
        yield TaskProgress(tr("Checking each sentence…"), number, len(spans), answer)
        if job.stop.is_set():
            break
        said, before = text[start:end], answer.sentences[-1].text if number else ""
        if len(said) > _LONGEST_SENTENCE:
            sentence = Sentence(said, start, "unsupported", doubt=tr("This sentence is too long to check. Split it."))
        else:
            own = language_of(said, {language})
            basis = Basis(_sources_for(job, said, request.question, before), request.question)
            sentence = job.checker.check(said, own, basis).sentence(said, start)
        if not job.stop.is_set():
            answer = replace(answer, sentences=(*answer.sentences, sentence))
    yield replace(answer, stopped=len(answer.sentences) < len(spans), notice=job.unread_note().strip())


def _accepted(job: Job, text: str) -> str:
    """Return the text with plain line breaks, or raise an error if it cannot be checked."""
    if len(text) > LONGEST_CHECKED:
        raise QuestionError(
            tr("That text is too long. Check up to {most:,} characters at a time.", most=LONGEST_CHECKED)
        )
    if not text.strip():
        raise QuestionError(tr("There is no text to check."))
    if not job.checker.has_a_model:
        raise QuestionError(
            tr("Checking needs a model. Download one in the Models menu, or run: citelight models get checker")
        )
    return "\n".join(printable(text).replace("\0", " ").splitlines())


def _sources_for(job: Job, sentence: str, question: str, before: str) -> list[Excerpt]:
    """Return the source sentences to check one sentence against.

    The sentence before it says what "it" is. Documents in another language are searched in theirs.
    """
    gathered = Gathered(job)
    found = gathered.search(f"{question} {sentence}".strip(), {}, (before, "") if before else ())
    searches: list[list[Hit]] = [found.hits]
    if job.judge and not any(map(found.is_strong, found.hits[:2])) and job.sources.passages > len(found.hits):
        for other in other_languages(gathered):
            request = Message("user", f"Translate into {NAMES[other]}: {' '.join(sentence.split())}")
            completion = Completion(job.judge, [Message("system", "You translate."), request], job.stop)
            with suppress(Stopped):  # the verdicts so far are kept
                searches.append(gathered.search(completion.line(f"{NAMES[other]}:"), {}).hits[:2])
    return context.excerpts_of(context.passages_to_read(job.library, searches, _BUDGET))
