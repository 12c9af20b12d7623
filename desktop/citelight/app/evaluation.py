"""Put a user's own test questions to a collection, and score the answers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from citelight.domain.answer import Answer
from citelight.domain.question import Question
from citelight.evaluation import scoring
from citelight.storage.library import Library
from citelight.system.errors import CitelightError, QuestionError


class Evaluation:
    def __init__(self, library: Library, collection: int, questions: Path | None) -> None:
        """Take the questions from a file or, given none, from the answers that were marked in the window."""
        self._collection = collection
        self._cases = scoring.read_cases(questions) if questions else scoring.marked_cases(library, collection)
        if not self._cases:
            raise CitelightError(
                "There are no questions. Give a file of them, or mark answers right or wrong in the window."
            )

    def run(self, answer: Callable[[Question], Answer], show_progress: Callable[[int, int], object]) -> dict[str, Any]:
        """Answer each question, after showing its number and the total, and return the report."""
        outcomes = []
        for number, case in enumerate(self._cases, 1):
            show_progress(number, len(self._cases))
            try:
                outcomes.append(scoring.judge(case, answer(case.asked_of(self._collection))))
            except QuestionError:
                outcomes.append(scoring.Outcome(case, retrieved=None, right=None, refused=False, miss="asking"))
        return scoring.report(outcomes)
