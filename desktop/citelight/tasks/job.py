"""A job holds a question and all that is needed to answer it."""

import functools
import threading
from dataclasses import dataclass

from citelight.domain.answer import Answer
from citelight.domain.query import Join, TableId
from citelight.domain.question import Question
from citelight.models.chat import ChatModel
from citelight.models.search_models import SearchModels
from citelight.retrieval.search import Results
from citelight.retrieval.sources import Sources, sources_in
from citelight.storage.library import Library
from citelight.system.translation import trn
from citelight.tasks.calculate.grids import Grid
from citelight.verification.checker import Checker


@dataclass(frozen=True)
class Job:
    library: Library
    models: SearchModels
    writer: ChatModel | None
    question: Question
    stop: threading.Event
    earlier: Answer | None = None
    """The answer that the question follows, where more than its text is known."""
    in_view: str = ""
    """The path of the document that "this" would mean."""

    @functools.cached_property
    def sources(self) -> Sources:
        return sources_in(self.library, self.question.scope)

    @functools.cached_property
    def searches(self) -> dict[tuple[Question, frozenset[int]], Results]:
        """The results of the searches so far, by question and documents. Planning makes the first that a task needs."""
        return {}

    @functools.cached_property
    def grids(self) -> dict[tuple[TableId, Join | None], Grid]:
        """The tables that queries have needed so far, each with its joined columns."""
        return {}

    @property
    def judge(self) -> ChatModel | None:
        """The chat model, if it is large enough to decide what a message means and what a source bears out."""
        return self.writer if self.writer and self.writer.can_judge else None

    @functools.cached_property
    def checker(self) -> Checker:
        return Checker(self.models, self.judge, self.sources, self.stop)

    def unread_note(self) -> str:
        """Return a space and a warning of the files in scope that were not read in full, or else nothing."""
        unread = sum(map(self.library.files.count_unsearchable, self.question.scope.collections))
        if not unread or self.question.scope.documents:
            return ""
        return " " + trn(
            "{n:,} file that Citelight has not read in full could hold more.",
            "{n:,} files that Citelight has not read in full could hold more.",
            unread,
        )


def share_of_documents(part: int, whole: int) -> str:
    """Return words such as "all 35 documents" or "12 of 35 documents"."""
    if part == whole:
        return trn("the one document", "all {n:,} documents", whole)
    return trn("{part:,} of {n:,} document", "{part:,} of {n:,} documents", whole, part=part)
