"""What a message asks for. The planner makes one of these from words, and buttons and flags make one directly."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from citelight.domain.query import Query

Form = Literal["fact", "name", "quantity", "yes_no", "explanation"]
Order = Literal["name", "newest", "oldest", "longest", "shortest", "largest", "smallest"]

LONGEST_CHECKED = 20_000
"""Characters of a text that is to be checked."""


@dataclass(frozen=True)
class Lookup:
    """Answer from the passages that searches find."""

    form: Form = "fact"
    in_full: str = ""
    """A follow-up, restated so that it stands alone."""
    names: tuple[str, ...] = ()
    """The documents, parties or folders that it names. Each is searched, and together they limit the evidence."""
    is_of_several: bool = False
    """Whether it seems to ask the same of more than one document, without naming them."""
    kind: Literal["lookup"] = "lookup"


@dataclass(frozen=True)
class Calculate:
    """Work a figure out over the rows of a table."""

    query: Query
    others: tuple[Query, ...] = ()
    """Less likely readings of the question, each of which gives another result."""
    question: str = ""
    """As it stands alone. A button's request has none."""
    is_unsure: bool = False
    """Whether the user must choose among the readings."""
    unused: str = ""
    """Words of the question that the query does not account for."""
    is_month_first: bool | None = None
    """What the user said of dates that could be read in both ways."""
    kind: Literal["calculate"] = "calculate"


@dataclass(frozen=True)
class Compare:
    """Versions of one document get an exact difference. Other documents get a table, topic by topic."""

    called: tuple[str, ...] = ()
    """Words of each document's name. With none, the documents are those in scope."""
    topics: tuple[str, ...] = ()
    kind: Literal["compare"] = "compare"


@dataclass(frozen=True)
class Extract:
    """Fill in a table with a row for each document."""

    columns: tuple[str, ...]
    called: str = ""
    """Only the documents with these words in their name, folder or title."""
    wants_sum: bool = False
    resumes: bool = False
    """Go on with the table of the earlier answer, which was stopped."""
    kind: Literal["extract"] = "extract"


@dataclass(frozen=True)
class Summarise:
    called: str = ""
    pages: tuple[int, int] | None = None
    """The first and the last. Negative numbers count from the end."""
    section: str = ""
    """Its number, or words of its heading."""
    last_section: str = ""
    is_thorough: bool = False
    prefers_in_view: bool = False
    """Of several documents that could be meant, take the one that is open."""
    kind: Literal["summarise"] = "summarise"


@dataclass(frozen=True)
class ListDocuments:
    called: str = ""
    types: tuple[str, ...] = ()
    """Extensions, without the dot."""
    terms: tuple[str, ...] = ()
    mention: Literal["any", "all", "none"] = "any"
    """How many of the terms a document must have."""
    since: date | None = None
    is_troubled: bool = False
    """Only those that could not be read in full."""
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
    """What the text answers, if that is known."""
    kind: Literal["check"] = "check"


Request = Lookup | Calculate | Compare | Extract | Summarise | ListDocuments | Compose | Reply | Check
