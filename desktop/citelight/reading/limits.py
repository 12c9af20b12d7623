"""How large a file may be, in each of the ways in which one can be large."""

from dataclasses import dataclass

from citelight.errors import SkippedError

MB = 2**20
_SPLIT = "Split it into parts."


@dataclass(frozen=True)
class Limit:
    most: int
    refusal: str
    unit: int = 1

    def check(self, amount: float) -> None:
        if amount > self.most * self.unit:
            raise self.error()

    def error(self) -> SkippedError:
        return SkippedError(self.refusal.format(f"{self.most:,}"))


FILE = Limit(500, f"The file is larger than {{}} MB. {_SPLIT}", MB)
TEXT_FILE = Limit(100, f"It is a text file of more than {{}} MB. {_SPLIT}", MB)
CHARACTERS = Limit(120, f"It holds more than {{}} million characters. {_SPLIT}", 10**6)
PAGES = Limit(10_000, f"It has more than {{}} pages. {_SPLIT}")
CELLS = Limit(5, f"It has more than {{}} million filled cells. {_SPLIT}", 10**6)
ROWS = Limit(1_048_576, f"It has more than {{}} rows. {_SPLIT}")
PIXELS = Limit(210, "It is a picture of more than {} megapixels. Save a smaller copy.", 10**6)
UNPACKED = Limit(1000, f"It unpacks to more than {{}} MB. {_SPLIT}", MB)
MARKUP = Limit(200, f"Its text and formatting unpack to more than {{}} MB. {_SPLIT}", MB)
PACKED_FILES = Limit(50_000, f"It is packed from more than {{}} files. {_SPLIT}")
NESTING = Limit(200, "Its content is nested more than {} levels deep. Save it as a PDF.")
ATTACHMENT_DEPTH = Limit(8, "It lies more than {} attachments deep. Save it as a file of its own.")
