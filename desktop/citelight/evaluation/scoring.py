"""Score a user's own test questions, and say at which stage each miss happened."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from citelight.domain.answer import Answer, Quote
from citelight.domain.question import Question, Scope
from citelight.readers.original import decoded
from citelight.storage import turns
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.text.terms import content_terms, squeezed, terms, words

Stage = Literal["search", "choosing", "refusal", "writing", "citing", "invention", "asking"]

STAGES: dict[Stage, str] = {
    "search": "the evidence was not among the passages found",
    "choosing": "it was found, but not given to the model",
    "refusal": "it was found, but Citelight said that there is no answer",
    "writing": "the answer was not the expected one",
    "citing": "the answer was right, but did not cite the evidence",
    "invention": "the documents hold no answer, but one was given",
    "asking": "it could not be asked: it is too long, or its document is not in the collection",
}


@dataclass(frozen=True)
class Place:
    document: str
    page: int | None = None
    quote: str = ""

    def is_in(self, quote: Quote) -> bool:
        """A long quote counts as found when its middle is, since it may run over a passage's edge."""
        wanted = squeezed(self.quote)
        middle = wanted[max(len(wanted) // 2 - 15, 0) :][:30]
        same_page = self.page in (None, quote.page)
        return (
            Path(self.document).name.casefold() == quote.name.casefold()
            and same_page
            and middle in squeezed(quote.text)
        )


@dataclass(frozen=True)
class Case:
    question: str
    evidence: tuple[Place, ...] | None = None
    """Empty if the documents hold no answer; None if it is not known where the answer is."""
    answers: tuple[str, ...] = ()
    wrong_answers: tuple[str, ...] = ()
    history: tuple[str, ...] = ()
    only: str | None = None
    scope: Scope | None = None
    """That of a question marked in the window."""

    def asked_of(self, collection: int) -> Question:
        return Question(
            self.question, self.scope or Scope((collection,), (self.only,) if self.only else ()), self.history
        )

    @property
    def is_answerable(self) -> bool:
        return self.evidence != ()


@dataclass(frozen=True)
class Outcome:
    case: Case
    retrieved: bool | None
    right: bool | None
    """None where the case does not say."""
    refused: bool
    miss: Stage | None


def read_cases(path: Path) -> list[Case]:
    from pydantic import TypeAdapter, ValidationError

    adapter = TypeAdapter(Case)
    cases = []
    for number, line in enumerate(decoded(path.read_bytes()).split("\n"), 1):
        try:
            cases += [adapter.validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            raise CitelightError(
                f"{path.name}, line {number}: {' '.join(map(str, first['loc']))} {first['msg']}"
            ) from error
    return cases


def marked_cases(library: Library, collection: int) -> list[Case]:
    """The answers that the user marked right or wrong in the window."""
    cases = []
    for chat in reversed(library.chats.of(collection)):
        saved = turns.load(library, chat.id)
        for i, turn in enumerate(saved):
            answer, history = turn.answer, turns.history(saved[:i])
            if turn.is_right:
                evidence = tuple(Place(quote.name, quote.page, quote.text) for quote in answer.citations)
                known = evidence if evidence or not answer.found else None
                cases.append(
                    Case(
                        turn.question,
                        known,
                        (answer.text,) if answer.found else (),
                        (),
                        history,
                        scope=answer.trace.scope,
                    )
                )
            elif turn.is_right is not None:
                cases.append(
                    Case(
                        turn.question,
                        None,
                        (),
                        (answer.text,) if answer.found else (),
                        history,
                        scope=answer.trace.scope,
                    )
                )
    return cases


def judge(case: Case, answer: Answer) -> Outcome:
    if not case.is_answerable:
        return Outcome(case, None, None, not answer.found, "invention" if answer.found else None)

    def holds(quotes: Iterable[Quote]) -> bool:
        return not case.evidence or any(place.is_in(quote) for quote in quotes for place in case.evidence)

    def states(texts: Sequence[str]) -> bool:
        return any(_says(answer.text, text, case.question) for text in texts)

    retrieved = holds(answer.trace.passages)
    right = answer.found and (not case.answers or states(case.answers)) and not states(case.wrong_answers)
    miss: Stage | None = None
    if right and (case.answers or holds(answer.citations)):
        documents = {Path(place.document).name.casefold() for place in case.evidence or ()}
        miss = "citing" if documents and not documents & {q.name.casefold() for q in answer.citations} else None
    elif not retrieved:
        miss = "search"
    elif not answer.found:
        miss = "refusal"
    elif not holds(answer.context or answer.citations):
        miss = "choosing"
    else:
        miss = "citing" if right else "writing"
    is_judged = case.answers or case.wrong_answers
    return Outcome(case, retrieved if case.evidence else None, right if is_judged else None, not answer.found, miss)


def _says(answer: str, expected: str, question: str) -> bool:
    """A short expected answer must stand in the answer. A whole sentence may be put in another order."""
    # As whole words, or "5 days" would be found in "25 days".
    ours, theirs = (" ".join(term for word in words(text) for term in terms(word, "en")) for text in (expected, answer))
    if ours and (
        f" {ours} " in f" {theirs} " or (not expected.isascii() and " " not in expected and expected in answer)
    ):
        return True
    wanted = set(content_terms(expected, "en")).difference(terms(question, "en"))
    missing = wanted.difference(terms(answer, "en"))
    is_sentence = len(expected.split()) > 6 and bool(wanted)
    return is_sentence and len(missing) <= len(wanted) / 4 and not any(term[0].isdigit() for term in missing)


def report(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    def share(values: Iterable[bool | None]) -> dict[str, int]:
        known = [value for value in values if value is not None]
        return {"count": sum(known), "of": len(known)}

    return {
        "retrieval": share(outcome.retrieved for outcome in outcomes),
        "answers": share(outcome.right for outcome in outcomes),
        "refused_unanswerable": share(o.refused for o in outcomes if not o.case.is_answerable),
        "refused_answerable": share(o.refused for o in outcomes if o.case.is_answerable),
        "stages": dict(Counter(outcome.miss for outcome in outcomes if outcome.miss)),
        "misses": [{"question": o.case.question, "stage": o.miss} for o in outcomes if o.miss],
    }
