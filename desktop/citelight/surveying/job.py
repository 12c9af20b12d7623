"""A question with all that is needed to answer it."""

import functools
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from citelight.answering.answer import Event
from citelight.library.store import Library
from citelight.models.chat import ChatModel
from citelight.models.searchers import SearchModels
from citelight.search.question import Question
from citelight.search.sources import Sources, sources_in
from citelight.surveying.way import Way


@dataclass(frozen=True)
class Job:
    library: Library
    models: SearchModels
    writer: ChatModel | None
    question: Question
    way: Way
    stop: threading.Event

    @functools.cached_property
    def sources(self) -> Sources:
        return sources_in(self.library, self.question.scope)

    def unread_note(self) -> str:
        unread = sum(map(self.library.files.count_unsearchable, self.question.scope.collections))
        if not unread or self.question.scope.documents:
            return ""
        return f" {counted(unread, 'file')} that Citelight has not read in full could hold more."


Work = Callable[[], Iterator[Event]]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(part: int, whole: int, noun: str) -> str:
    """Such as "all 35 documents" or "212 of 240 rows"."""
    if part == whole:
        return f"the one {noun}" if whole == 1 else f"all {counted(whole, noun)}"
    return f"{part:,} of {counted(whole, noun)}"
