"""Check what the model wrote, and act on each verdict."""

from collections.abc import Generator
from dataclasses import replace

from citelight.domain.answer import Answer, Sentence
from citelight.domain.events import Event, Status
from citelight.generation import prompt
from citelight.generation.writing import outcome, write
from citelight.models.completion import Completion
from citelight.system.translation import tr
from citelight.tasks.job import Job
from citelight.text.yes_no import opening_for, split_opening, word_for
from citelight.verification.checker import Basis, Finding
from citelight.verification.claims import claim_spans


def verified(
    job: Job, answer: Answer, language: str, basis: Basis, *, corrects: bool = True
) -> Generator[Event, None, Answer]:
    """Give each sentence its verdict, and mend those that their source contradicts.

    The first answers the question, so it is rewritten once, and otherwise stays, marked. A later one gives way to the
    quote: rewritten, it could come out true of its source and still wrong beside the rest. A sum cannot be mended,
    since its source would offer no more than a figure that went in.
    """
    yield Status(tr("Checking against the sources…"), keeps_text=True)
    text, written = "", 0
    sentences: list[Sentence] = []
    for start, end in claim_spans(answer.text, language):
        text += answer.text[written:start]
        said, written = answer.text[start:end], end
        finding = job.checker.check(said, language, basis)
        if finding.verdict == "contradicted" and corrects:
            if any(sentence.verdict != "no_claim" for sentence in sentences):
                (source,) = (excerpt for excerpt in finding.evidence if excerpt.quote in finding.citations)
                said, finding = f"“{source.readable}”", Finding("supported", finding.citations)
            elif correction := _correction(job, said, finding, language, basis):
                said, finding = correction
        sentences.append(finding.sentence(said, len(text)))
        text += said
    return replace(answer, text=text, sentences=tuple(sentences))


def _correction(job: Job, said: str, finding: Finding, language: str, basis: Basis) -> tuple[str, Finding] | None:
    """Have the chat model rewrite a contradicted sentence, and return the new one if it passes the check."""
    if not job.judge or job.stop.is_set():
        return None
    is_yes, reason = split_opening(said)
    if finding.is_opening_wrong:
        corrected = f"{opening_for(not is_yes, language)} {reason}" if reason else f"{word_for(not is_yes, language)}."
    else:
        completion = Completion(
            job.judge, prompt.correcting(finding.evidence, basis.question, said, language), job.stop
        )
        opening = ""
        if is_yes is not None:
            yes, no = opening_for(True, language), opening_for(False, language)
            opening = yes if completion.chance("Correct:", yes, rather_than=no) > 0.5 else no
        corrected = outcome(write(completion, language, lead="Correct:", opening=opening, most=1)).text
    if corrected in ("", said):
        return None
    again = job.checker.check(corrected, language, replace(basis, quoted=(), chance_of_yes=None))
    return (corrected, again) if again.verdict == "supported" else None
