"""How large a file may be, in each of the ways in which one can be large."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from citelight.system.errors import SkippedError
from citelight.system.translation import tr

MB = 2**20


@dataclass(frozen=True)
class Limit:
    most: int
    refusal: str
    unit: int = 1

    def check(self, amount: float) -> None:
        if amount > self.most * self.unit:
            raise self.error()

    def count(self, amount: int) -> None:
        """Add to the total for the file being read, and check that. Archives inside archives then gain nothing."""
        totals = _totals.get(Counter())
        totals[self] += amount
        self.check(totals[self])

    def error(self) -> SkippedError:
        return SkippedError(self.refusal.format(f"{self.most:,}"))


_totals: ContextVar[Counter[Limit]] = ContextVar("totals")


@contextmanager
def one_file() -> Iterator[None]:
    """Keep the totals of `Limit.count` for as long as one file is being read."""
    token = _totals.set(Counter())
    try:
        yield
    finally:
        _totals.reset(token)


FILE = Limit(500, tr("The file is larger than {} MB. Split it into parts."), MB)
TEXT_FILE = Limit(100, tr("It is a text file of more than {} MB. Split it into parts."), MB)
CHARACTERS = Limit(120, tr("It holds more than {} million characters. Split it into parts."), 10**6)
PAGES = Limit(10_000, tr("It has more than {} pages. Split it into parts."))
CELLS = Limit(5, tr("It has more than {} million filled cells. Split it into parts."), 10**6)
ROWS = Limit(1_048_576, tr("It has more than {} rows. Split it into parts."))
PIXELS = Limit(210, tr("It is a picture of more than {} megapixels. Save a smaller copy."), 10**6)
UNPACKED = Limit(1000, tr("It unpacks to more than {} MB. Split it into parts."), MB)
MARKUP = Limit(200, tr("Its text and formatting unpack to more than {} MB. Split it into parts."), MB)
PACKED_FILES = Limit(50_000, tr("It is packed from more than {} files. Split it into parts."))
PACKED_PICTURES = Limit(100, tr("The archive holds more than {} pictures. Unpack it to have them read."))
MESSAGES = Limit(25_000, tr("The mailbox holds more than {} messages. Export it in parts."))
NESTING = Limit(200, tr("Its content is nested more than {} levels deep. Save it as a PDF."))
ATTACHMENT_DEPTH = Limit(8, tr("It lies more than {} attachments deep. Save it as a file of its own."))
