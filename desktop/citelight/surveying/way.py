"""How a question is to be answered."""

from dataclasses import dataclass

from citelight.answering.answer import Route, Table


@dataclass(frozen=True)
class Way:
    """What the user chose, beyond the question's words."""

    route: Route | None = None
    is_thorough: bool = False
    begun: Table | None = None
    """A table that was stopped, to go on with."""
    in_view: str = ""
    """The path of the document that "this" would mean."""


AS_ASKED = Way()
