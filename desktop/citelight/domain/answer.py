"""Describe an answer with its sentences and citations. Saved chats are these classes as JSON: never rename a field."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from citelight.domain.blocks import Span
from citelight.domain.documents import Passage, Source
from citelight.domain.question import Scope
from citelight.domain.request import Compose, Request
from citelight.system.paths import distinct_names, printable
from citelight.system.translation import tr

Route = Literal["search", "collection", "summary", "each", "table", "compare", "check"]
Verdict = Literal["supported", "calculated", "no_claim", "unsupported", "contradicted"]
ROUTE_NAMES: dict[Route, str] = {
    "search": tr("Searched"),
    "collection": tr("From the list of documents"),
    "summary": tr("Summary"),
    "each": tr("Asked of each document"),
    "table": tr("Calculated from the table"),
    "compare": tr("Compared"),
    "check": tr("Checked against your documents"),
}
NOT_STATED = tr("not stated")
DOUBTS: dict[Verdict, str] = {"unsupported": tr("not in the sources"), "contradicted": tr("the source says otherwise")}


@dataclass(frozen=True)
class Quote:
    """An exact span of a document's text."""

    document: str
    digest: str
    """This identifies the file's bytes, since the offsets are good for that version only."""
    page: int | None
    heading: str
    start: int
    text: str
    place: str = ""
    """This names its page, slide, sheet and row, attachment or heading, in words."""
    rows: tuple[tuple[int, int], ...] = ()
    """These are the first and last number of each run of rows that a calculation used. The text is the first run's."""
    others: tuple[Span, ...] = ()
    """These spans, counted from `start`, are highlighted too. They are the other rows of a table in running text."""

    @classmethod
    def of(cls, source: Source, passage: Passage, span: Span | None = None) -> "Quote":
        low, high = span or (0, len(passage.text))
        start, place = passage.start + low, passage.place_of(passage.start + low, passage.start + high)
        text = passage.text[low:high]
        return cls(printable(source.path), source.digest, passage.page, passage.heading, start, text, place)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def overlaps(self, other: "Quote") -> bool:
        return self.digest == other.digest and self.start < other.end and other.start < self.end

    @property
    def name(self) -> str:
        return Path(self.document).name


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    """This is the sentence's offset in the answer's text."""
    verdict: Verdict
    citations: tuple[Quote, ...] = ()
    """These quotes bear the sentence out or, if it is contradicted, say otherwise."""
    doubt: str = ""
    """This says what the sources do not bear out."""
    calculation: str = ""
    """This says how a figure that no source states follows from cited ones."""

    @property
    def supported(self) -> bool:
        return self.verdict not in DOUBTS


@dataclass(frozen=True)
class Older:
    """An earlier version of a cited document, or an earlier mail, where it says something else."""

    quote: Quote
    dated: str
    newer_dated: str
    newer: str = ""
    """This is the later document's path. Chats of format 1 lack it."""

    @property
    def note(self) -> str:
        """The warning that is shown with the answer. It names both files, since they may share a date."""
        if not self.newer:
            text = tr("The answer is as of {newer_dated}. What was written earlier ({dated}) says otherwise.")
            return text.format(newer_dated=self.newer_dated, dated=self.dated)
        old, new = distinct_names([self.quote.document, self.newer])
        if self.dated != self.newer_dated:
            old, new = f"{old} ({self.dated})", f"{new} ({self.newer_dated})"
        return tr("The answer follows {new}. The earlier {old} says otherwise.", new=new, old=old)


@dataclass(frozen=True)
class Trace:
    """A record of how an answer was found."""

    scope: Scope = field(default_factory=lambda: Scope(()))
    queries: tuple[str, ...] = ()
    passages: tuple[Quote, ...] = ()
    prompt: str = ""
    steps: tuple[str, ...] = ()
    """These say, in order and in words, what was searched for and read."""


@dataclass(frozen=True)
class Seconds:
    evidence: float = 0
    first_token: float = 0
    total: float = 0


@dataclass(frozen=True)
class Cell:
    text: str
    quote: Quote | None = None
    """A click on the cell leads to this quote."""
    document: str = ""
    number: float | None = None
    """A cell that holds a figure is sorted by this."""
    marks: tuple[Span, ...] = ()
    """These spans of the text differ between two versions."""


@dataclass(frozen=True)
class Alternative:
    """Something else that the question could have meant."""

    text: str
    request: Request


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    waiting: tuple[str, ...] = ()
    """These documents are still to be asked."""
    start: int = 0
    """The table's rows begin at this offset in the answer's text."""
    is_chart: bool = False
    """Whether each row is a name and a figure, which can be drawn as a bar."""
    has_clauses: bool = False
    """Whether its cells are whole sentences of two versions, side by side."""


@dataclass(frozen=True)
class Answer:
    text: str
    origin: Literal["model", "quotes", "library", "not_found"]
    sentences: tuple[Sentence, ...] = ()
    context: tuple[Quote, ...] = ()
    """This is all the source text that the model saw."""
    nearest: tuple[Quote, ...] = ()
    """These passages are shown when there is nothing to cite."""
    older: tuple[Older, ...] = ()
    notice: str = ""
    stopped: bool = False
    model: str = ""
    device: str = ""
    prompt_tokens: int = 0
    seconds: Seconds = field(default_factory=Seconds)
    trace: Trace = field(default_factory=Trace)
    route: Route = "search"
    is_sampled: bool = False
    """Whether this is a summary for which not everything was read."""
    table: Table | None = None
    choices: tuple[str, ...] = ()
    """If the text is a question back to the user, these replies would settle it."""
    alternatives: tuple[Alternative, ...] = ()
    request: Request | None = None
    """This is what the question was taken to ask for. Chats of format 1 may lack it."""

    @property
    def found(self) -> bool:
        return self.origin != "not_found"

    @property
    def warning(self) -> str:
        """The line above the text that says that its first claim, or how many claims, failed the check."""
        claims = [sentence for sentence in self.sentences if sentence.verdict != "no_claim"]
        if self.route == "check":
            failed = sum(not sentence.supported for sentence in claims)
            text = tr("Statements that your documents do not bear out: {failed} of {all}.")
            return text.format(failed=failed, all=len(claims)) if failed else ""
        if claims and not claims[0].supported and not isinstance(self.request, Compose):
            return tr("Your documents do not bear this answer out. Read the sources before you rely on it.")
        return ""

    @property
    def citations(self) -> list[Quote]:
        """The cited quotes, each once, in the order in which they are numbered."""
        return list(dict.fromkeys(quote for sentence in self.sentences for quote in sentence.citations))
