"""Rewrite the last answer, or draft a message from the documents. Either way, the facts keep their citations."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from citelight.domain.answer import Answer
from citelight.domain.documents import Source
from citelight.domain.events import Event
from citelight.domain.request import Compose
from citelight.generation import context, prompt
from citelight.generation.writing import write
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.retrieval.excerpts import Excerpt, scored
from citelight.retrieval.follow_ups import exchanges_in
from citelight.retrieval.hit import Hit
from citelight.retrieval.versions import date_of, is_mail
from citelight.tasks.gather import Gathered, gather, related
from citelight.tasks.job import Job
from citelight.tasks.lookup.task import finished
from citelight.tasks.verify import verified
from citelight.text.language import language_of
from citelight.verification.checker import Basis
from citelight.verification.exact import Calculation

_MAIL_PASSAGES = 3
_QUESTIONS_LOOKED_UP, _FACTS_PER_QUESTION = 4, 2
_FOUND_AGAIN = 8
_LONGEST_REWRITTEN = 3000
_DRAFTING = (
    "Write only the message itself, briefly. Invent no facts, and promise nothing that the request does not say: "
    "leave a gap in [brackets] for the user to fill in."
)


def compose(job: Job, writer: ChatModel, request: Compose) -> Iterator[Event]:
    answer = yield from (_drafted(job, writer, request) if request.search else _rewritten(job, writer))
    yield answer


def _rewritten(job: Job, writer: ChatModel) -> Generator[Event, None, Answer]:
    answered = [exchange for exchange in exchanges_in(job.question.history) if exchange.answer]
    asked, said = answered[-1] if answered else ("", "")
    if earlier := job.earlier:
        hits = context.hits_of(job.library, job.sources, earlier.citations)
        excerpts = [e for e in context.excerpts_of(hits) if any(map(e.quote.overlaps, earlier.citations))]
    else:  # a script sends only the words of the chat, so what they rest on is found again
        earlier = Answer(said, "model")
        excerpts = sorted(gather(job, f"{asked} {said}", ()).ranked[:_FOUND_AGAIN], key=lambda excerpt: excerpt.place)
    calculations = [
        Calculation(sentence.text, sentence.calculation, sentence.citations, language_of(earlier.text))
        for sentence in earlier.sentences
        if sentence.verdict == "calculated"
    ]
    messages = prompt.rewriting(asked, earlier.text[:_LONGEST_REWRITTEN], job.question.text)
    answer = yield from _written(job, writer, messages, Basis(excerpts, asked, calculations=calculations))
    return replace(answer, context=context.quotes_of(excerpts), older=earlier.older)


def _drafted(job: Job, writer: ChatModel, request: Compose) -> Generator[Event, None, Answer]:
    gathered = gather(job, request.search, request.names)
    if request.answers_latest_mail and (mail := _latest_mail(gathered)):
        return finished((yield from _reply(gathered, writer, mail)), gathered)
    if not gathered.add(related(gathered), context.BUDGET):
        return finished(Answer("", "not_found"), gathered)
    messages = prompt.messages(gathered.excerpts, f"Request: {job.question.text}", _DRAFTING)
    return finished((yield from _written(job, writer, messages, Basis(gathered.excerpts))), gathered)


def _latest_mail(gathered: Gathered) -> Source | None:
    sources = gathered.job.sources.only(gathered.named) or gathered.job.sources
    return max(filter(is_mail, sources.values()), key=date_of, default=None)


def _reply(gathered: Gathered, writer: ChatModel, mail: Source) -> Generator[Event, None, Answer]:
    """Draft a reply to a mail.

    Each question in the mail is looked up in the other documents. What it quotes of earlier mails is left out.
    """
    job = gathered.job
    gathered.add([[Hit(mail, p)] for p in job.library.passages.of(mail.document, limit=_MAIL_PASSAGES)], 0)
    own = [excerpt for excerpt in gathered.excerpts if not excerpt.line.startswith(">")]
    questions = [excerpt for excerpt in own if excerpt.text.endswith(("?", "？"))]
    others = set(job.sources) - {mail.document}
    facts: list[Excerpt] = []
    for question in questions[:_QUESTIONS_LOOKED_UP] if others else ():
        results = Gathered(job).search(question.readable, {"": others})
        facts += scored(results, job.models)[:_FACTS_PER_QUESTION]
    facts = sorted(set(facts), key=lambda excerpt: excerpt.place)
    messages = prompt.replying(own, facts, job.question.text)
    answer = yield from _written(job, writer, messages, Basis([e for e in (*own, *facts) if e not in questions]))
    gathered.to_read += dict.fromkeys(excerpt.hit for excerpt in facts)
    return answer


def _written(job: Job, writer: ChatModel, messages: Sequence[Message], basis: Basis) -> Generator[Event, None, Answer]:
    answer = yield from write(Completion(writer, messages, job.stop), language_of(job.question.text))
    return (yield from verified(job, answer, language_of(answer.text, {*job.sources.languages, "en"}), basis))
