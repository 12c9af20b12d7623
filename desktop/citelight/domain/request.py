"""Describe what a message asks for. The planner makes a request from words, and buttons and flags make one directly."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from citelight.domain.query import Query

Form = Literal["fact", "name", "quantity", "yes_no", "explanation"]
Order = Literal["name", "newest", "oldest", "longest", "shortest", "largest", "smallest"]

LONGEST_CHECKED = 20_000
"""A text that is to be checked may have this many characters."""


@dataclass(frozen=True)
class Lookup:
    """Answer from the passages that searches find."""

    form: Form = "fact"
    in_full: str = ""
    """This restates a follow-up question so that it stands alone."""
    names: tuple[str, ...] = ()
    """The question names these documents, parties or folders. Each is searched, and they limit the evidence."""
    is_of_several: bool = False
    """Whether it seems to ask the same of more than one document, without naming them."""
    kind: Literal["lookup"] = "lookup"


@dataclass(frozen=True)
class Calculate:
    """Work a figure out over the rows of a table."""

    query: Query
    others: tuple[Query, ...] = ()
    """These are less likely readings of the question, each of which gives another result."""
    question: str = ""
    """This is the question, restated to stand alone. A button's request has none."""
    is_unsure: bool = False
    """Whether the user must choose among the readings."""
    unused: str = ""
    """The query does not account for these words of the question."""
    is_month_first: bool | None = None
    """This is what the user said of dates that could be read in both ways, or None if they have not said."""
    kind: Literal["calculate"] = "calculate"


@dataclass(frozen=True)
class Compare:
    """Versions of one document get an exact difference. Other documents get a table, topic by topic."""

    called: tuple[str, ...] = ()
    """Each holds words of a document's name. With none, the documents are those in scope."""
    topics: tuple[str, ...] = ()
    kind: Literal["compare"] = "compare"


@dataclass(frozen=True)
class Extract:
    """Fill in a table with a row for each document."""

    columns: tuple[str, ...]
    called: str = ""
    """Only the documents with these words in their name, folder or title get a row."""
    wants_sum: bool = False
    resumes: bool = False
    """Whether to go on with the table of the earlier answer, which was stopped."""
    kind: Literal["extract"] = "extract"


@dataclass(frozen=True)
class Summarise:
    called: str = ""
    pages: tuple[int, int] | None = None
    """These are the first and the last page. Negative numbers count from the end."""
    section: str = ""
    """This is a section's number, or words of its heading."""
    last_section: str = ""
    is_thorough: bool = False
    prefers_in_view: bool = False
    """Of several documents that could be meant, take the one that is open."""
    kind: Literal["summarise"] = "summarise"


@dataclass(frozen=True)
class ListDocuments:
    called: str = ""
    types: tuple[str, ...] = ()
    """These are file extensions, without the dot."""
    terms: tuple[str, ...] = ()
    mention: Literal["any", "all", "none"] = "any"
    """This says how many of the terms a document must have."""
    since: date | None = None
    is_troubled: bool = False
    """Whether to list only the documents that could not be read in full."""
    order: Order = "name"
    most: int | None = None
    kind: Literal["list"] = "list"


@dataclass(frozen=True)
class Compose:
    """Follow the message as an instruction: on the earlier answer or, given a search, on what that finds."""

    search: str = ""
    names: tuple[str, ...] = ()
    answers_latest_mail: bool = False
    kind: Literal["compose"] = "compose"


@dataclass(frozen=True)
class Reply:
    """Say a line, with no search."""

    topic: Literal["thanks", "greeting", "help"]
    language: str = "en"
    kind: Literal["reply"] = "reply"


@dataclass(frozen=True)
class Check:
    """Check each sentence of a text that came from elsewhere."""

    text: str
    question: str = ""
    """This is the question that the text answers, if that is known."""
    kind: Literal["check"] = "check"


Request = Lookup | Calculate | Compare | Extract | Summarise | ListDocuments | Compose | Reply | Check
