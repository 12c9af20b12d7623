"""Have the model put some sentences in a few words. What the check does not bear out gives way to a quote."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from citelight.domain.answer import Quote, Sentence
from citelight.generation import prompt
from citelight.generation.context import quotes_of
from citelight.generation.sentence_stream import Draft
from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.retrieval.excerpts import Excerpt
from citelight.system.process import Stopped
from citelight.tasks.job import Job
from citelight.text.language import NAMES
from citelight.verification.checker import Basis

_ASKED = {
    1: "State the most important fact in these sources, in one sentence.",
    3: "State the three most important facts in these sources, one sentence to a line.",
}
_BULLET = regex.compile(r"^([-*•]|\d+[.)]) +")
_TOKENS_A_SENTENCE = 70
_SHORTEST_POINT = 20


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line)


def quoted(excerpt: Excerpt) -> Sentence:
    return Sentence(f"“{excerpt.readable}”", 0, "supported", (excerpt.quote,))


@dataclass
class PointWriter:
    """Writes one summary's points, and keeps account of what the model read."""

    job: Job
    context: list[Quote] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)

    def points(self, excerpts: Sequence[Excerpt], best: Sequence[Excerpt], most: int = 1) -> list[Sentence]:
        """Return the model's checked points, or else quotes of the best sentences."""
        if self.job.stop.is_set():
            raise Stopped
        written = self._written(self.job.writer, excerpts, most) if self.job.writer else []
        return written or [quoted(excerpt) for excerpt in sorted(best[:most], key=lambda excerpt: excerpt.place)]

    def _written(self, writer: ChatModel, excerpts: Sequence[Excerpt], most: int) -> list[Sentence]:
        ordered = sorted(excerpts, key=lambda excerpt: excerpt.place)
        language = ordered[0].hit.source.language
        messages = prompt.messages(ordered, f"{_ASKED[most]} Write in {NAMES[language]}, with no introduction.")
        draft, longest = Draft(language), _TOKENS_A_SENTENCE * most
        with Completion(writer, messages, self.job.stop).pieces("", longest=longest) as pieces:
            for piece in pieces:
                longest -= 1
                draft.add(piece)
                if len(draft.spans) >= most or draft.is_repeating:
                    break
            else:
                if longest:  # half a sentence is no point
                    draft.finish()
        self.context += quotes_of(ordered)
        self.prompts.append(messages[-1].content)
        texts = (without_bullet(draft.text[start:end]) for start, end in draft.spans[:most])
        points = (self.job.checker.check(text, language, Basis(ordered)).sentence(text, 0) for text in texts)
        return [point for point in points if point.verdict == "supported" and len(point.text) > _SHORTEST_POINT]
