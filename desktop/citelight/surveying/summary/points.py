"""Have the model put some sentences in a few words. What the check does not bear out gives way to a quote."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import regex

from citelight.answering import prompt
from citelight.answering.answer import Quote, Sentence
from citelight.answering.choosing import Excerpt
from citelight.answering.citing import Citer
from citelight.answering.replying import joined, source_budget
from citelight.answering.writing import Draft
from citelight.errors import ModelError
from citelight.models.chat import ChatModel
from citelight.process import Stopped
from citelight.surveying.job import Job

_ASKED = {1: "What is the most important fact here?", 3: "What are the most important facts here?"}
_PREAMBLE = regex.compile(r"(?i)^(- |the most important facts?( here)? (is|are)( that|:) )")
_TOKENS_A_SENTENCE = 70


def quoted(excerpt: Excerpt) -> Sentence:
    return Sentence(f"“{excerpt.readable}”", 0, True, (excerpt.quote,))


def _is_point(sentence: Sentence) -> bool:
    """The check cannot tell when a figure of one source is joined to the subject of another."""
    is_joined = sentence.citations[1:] and any(map(str.isdigit, sentence.text))
    return (
        bool(sentence.citations) and not is_joined and len(sentence.text) > 20 and "important fact" not in sentence.text
    )


@dataclass
class Pen:
    """Writes one summary's points, and keeps account of what the model read."""

    job: Job
    writer: ChatModel | None
    context: list[Quote] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    tokens: int = 0
    notice: str = ""

    def budget(self) -> float:
        """Bytes of source that an ordinary answer may read."""
        try:
            return source_budget(self.writer, self.job.stop)
        except ModelError as error:
            self.writer, self.notice = None, str(error)
            return self.budget()

    def points(self, excerpts: Sequence[Excerpt], best: Sequence[Excerpt], most: int = 1) -> list[Sentence]:
        """`best` are those to quote, if it comes to that."""
        if self.job.stop.is_set():
            raise Stopped
        try:
            written = self._written(self.writer, excerpts, best[0], most) if self.writer else []
        except ModelError as error:
            self.writer, self.notice, written = None, str(error), []
        return written or [quoted(excerpt) for excerpt in sorted(best[:most], key=lambda excerpt: excerpt.place)]

    def _written(self, writer: ChatModel, excerpts: Sequence[Excerpt], best: Excerpt, most: int) -> list[Sentence]:
        language, stop = best.hit.source.language, self.job.stop
        ordered = sorted(excerpts, key=lambda excerpt: (excerpt.place[0] == best.place[0] and most == 1, excerpt.place))
        messages = prompt.messages(_ASKED[most], "", language, ordered)
        sources = [(excerpt.readable, 1.0 if excerpt.place == best.place else 0.6) for excerpt in ordered]
        draft, longest = Draft(Citer("", language, ordered, self.job.models), language), _TOKENS_A_SENTENCE * most
        with closing(writer.write(messages, longest=longest, sources=sources, stop=stop)) as stream:
            for piece in stream:
                if isinstance(piece, int):
                    self.tokens += piece
                    continue
                longest -= 1
                if (draft.add(piece) and draft.check() and len(draft.sentences) >= most) or draft.is_over:
                    break
            else:
                draft.check(finished=longest > 0)  # half a sentence is no point
        self.context += joined(ordered)
        self.prompts.append(messages[-1].content)
        plain = (replace(sentence, text=_PREAMBLE.sub("", sentence.text)) for sentence in draft.sentences[:most])
        return [
            replace(sentence, text=sentence.text[0].upper() + sentence.text[1:])
            for sentence in plain
            if _is_point(sentence)
        ]
