"""Rewrite the last answer, or draft a message from the documents. Either way, the facts keep their citations."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from citelight.answering.answer import Answer, Event, Sentence
from citelight.answering.citing import Calculation, Citer
from citelight.domain.request import Compose
from citelight.generation import context, prompt
from citelight.generation.draft import Draft
from citelight.generation.reading import Reading
from citelight.generation.writing import write
from citelight.language.detect import language_of
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.reading.kinds import reader_of
from citelight.search.hit import Hit
from citelight.tasks.job import Job
from citelight.tasks.lookup.answering import finished
from citelight.tasks.lookup.gathering import Gathered, gather, related

_MAIL_PASSAGES = 3
_DRAFTING = "Write only the message itself, briefly and in the language of this request. Invent no facts."


def compose(job: Job, writer: ChatModel, request: Compose) -> Iterator[Event]:
    answer = yield from (_drafted(job, writer, request) if request.search else _rewritten(job, writer))
    yield answer


def _rewritten(job: Job, writer: ChatModel) -> Generator[Event, None, Answer]:
    earlier = job.earlier if job.earlier and job.earlier.found else _recovered(job)
    hits = context.hits_of(job.library, job.sources, earlier.citations)
    excerpts = [excerpt for excerpt in context.excerpts_of(hits) if excerpt.quote in earlier.citations]
    before = language_of(earlier.text)
    calculations = [
        Calculation(sentence.text, sentence.calculation, sentence.citations, language=before)
        for sentence in earlier.sentences
        if sentence.supported and (sentence.calculation or any(quote.rows for quote in sentence.citations))
    ]
    asked = " ".join(job.question.history[-2:-1])
    messages = prompt.rewriting(earlier.text, job.question.text)
    answer = yield from _written(job, messages, Reading(writer, excerpts, asked, "", job.stop), calculations)
    return replace(answer, older=earlier.older)


def _recovered(job: Job) -> Answer:
    """A script sends only the words of the chat, so the last answer's citations are found again."""
    exchanges = list(zip(job.question.history[::2], job.question.history[1::2], strict=False))
    asked, text = next((pair for pair in reversed(exchanges) if pair[1]), ("", ""))
    gathered = Gathered(job)
    excerpts = context.excerpts_of(gathered.search(f"{asked} {text}").hits)
    language = language_of(text)
    draft = Draft(language)
    draft.add(text)
    draft.finish()
    return Answer(text, "model", draft.cited(Citer(asked, language, excerpts, job.models)))


def _drafted(job: Job, writer: ChatModel, request: Compose) -> Generator[Event, None, Answer]:
    gathered = gather(job, request.search, request.names)
    mail = _latest_mail(gathered) if request.answers_latest_mail else []
    if not gathered.add([mail] if mail else related(gathered), context.BUDGET):
        return finished(Answer("", "not_found"), gathered)
    messages = prompt.messages(gathered.excerpts, f"Request: {job.question.text}", _DRAFTING)
    reading = Reading(writer, gathered.excerpts, job.question.text, "", job.stop)
    answer = yield from _written(job, messages, reading)
    sentences = (
        s if s.supported or reading.is_claim(s.text) else Sentence(s.text, s.start, True) for s in answer.sentences
    )
    return finished(replace(answer, sentences=tuple(sentences)), gathered)


def _latest_mail(gathered: Gathered) -> list[Hit]:
    job, named = gathered.job, set[int]().union(*gathered.sides.values())
    sources = (job.sources.only(named) or job.sources).values()
    mails = [source for source in sources if reader_of(source.name).startswith("mail.")]
    if not mails:
        return []
    latest = max(mails, key=context.date_of)
    return [Hit(latest, passage, 0, None, 0) for passage in job.library.passages.of(latest.document, 0, _MAIL_PASSAGES)]


def _written(
    job: Job, messages: Sequence[Message], reading: Reading, calculations: Sequence[Calculation] = ()
) -> Generator[Event, None, Answer]:
    def citer_for(text: str) -> Citer:
        language = language_of(text, {*job.sources.languages, "en"})
        return Citer(reading.question, language, reading.excerpts, job.models, calculations, reading.evidence_for)

    completion = Completion(reading.model, messages, job.stop)
    return (yield from write(completion, language_of(job.question.text), citer_for))
