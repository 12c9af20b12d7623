"""Score a user's own test questions, and say at which stage each miss happened."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citelight.domain.answer import Answer, Quote
from citelight.domain.evaluation import Stage
from citelight.domain.question import Question, Scope
from citelight.domain.turns import Turn, history
from citelight.readers.original import decoded
from citelight.storage import turns
from citelight.storage.library import Library
from citelight.system.errors import CitelightError
from citelight.text.terms import content_terms, squeezed, terms, words


@dataclass(frozen=True)
class Place:
    document: str
    page: int | None = None
    quote: str = ""

    def is_in(self, quote: Quote) -> bool:
        """Return whether a quote holds this place. Its middle is enough, as it may cross a passage's edge."""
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
    """This is empty if the documents hold no answer, and None if it is not known where the answer is."""
    answers: tuple[str, ...] = ()
    wrong_answers: tuple[str, ...] = ()
    history: tuple[str, ...] = ()
    only: str | None = None
    scope: Scope | None = None
    """Only a question that was marked in the window has its own scope."""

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
    """This is None where the case gives no answer to compare with."""
    refused: bool
    miss: Stage | None


def read_cases(path: Path) -> list[Case]:
    from pydantic import TypeAdapter, ValidationError

    adapter = TypeAdapter(Case)
    cases = []
    for number, line in enumerate(decoded(path.read_bytes()).split("\n"), 1):
        try:
            if line.strip():
                cases.append(adapter.validate_json(line))
        except ValidationError as error:
            first = error.errors()[0]
            raise CitelightError(
                f"{path.name}, line {number}: {' '.join(map(str, first['loc']))} {first['msg']}"
            ) from error
    return cases


def marked_cases(library: Library, collection: int) -> list[Case]:
    """Return a case for each answer that the user marked right or wrong in the window."""
    cases = []
    for chat in reversed(library.chats.of(collection)):
        saved = turns.load(library, chat.id)
        cases += [_marked_case(turn, saved[:i]) for i, turn in enumerate(saved) if turn.is_right is not None]
    return cases


def _marked_case(turn: Turn, earlier: list[Turn]) -> Case:
    answer = turn.answer
    case = Case(turn.question, history=history(earlier), scope=answer.trace.scope)
    stated = (answer.text,) if answer.found else ()
    if not turn.is_right:
        return replace(case, wrong_answers=stated)
    evidence = tuple(Place(quote.name, quote.page, quote.text) for quote in answer.citations)
    is_known = bool(evidence) or not answer.found
    return replace(case, evidence=evidence if is_known else None, answers=stated)


def judge(case: Case, answer: Answer) -> Outcome:
    """Score an answer against its case, and name the stage at which it went wrong, if it did."""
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
    """Return whether an answer states the expected one: word for word or, for a whole sentence, in any order."""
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
    """Return the totals and the misses, as `citelight eval --json` prints them."""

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
