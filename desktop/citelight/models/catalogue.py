"""The models that Citelight knows, and where each lies once installed."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from citelight.domain.models import Role
from citelight.system import paths
from citelight.system.errors import ModelError
from citelight.system.filesystem import resolved
from citelight.system.translation import tr

ORIGINAL = "original"
"""This subfolder of a prepared encoder holds the files as they were downloaded, for a GPU."""


@dataclass(frozen=True)
class Model:
    name: str
    role: Role
    summary: str
    repository: str
    files: list[str]
    megabytes: int
    """This is the size of the download."""
    weights: str = ""
    """The format that it is converted to, if it is not published as a GGUF file."""
    converted_megabytes: int = 0
    multilingual: bool = False
    unrelated: float = 0.0
    comfortable_megabytes: int = 0
    comfortable_cores: int = 0
    may_be_recommended: bool = True

    @property
    def installed_megabytes(self) -> int:
        return self.converted_megabytes or self.megabytes

    @property
    def working_megabytes(self) -> int:
        """Return the disk space that installing takes. A conversion writes the download out again, then the result."""
        if self.role == "checker":
            return 3 * self.megabytes + self.converted_megabytes  # it is written out with 32-bit weights
        return 2 * self.megabytes + self.converted_megabytes if self.weights else self.megabytes

    def path(self, folder: Path) -> Path:
        """Return the path of its GGUF file or prepared folder, which appears only once it is complete."""
        return folder / (f"{self.name}.gguf" if self.role == "chat" else self.repository.split("/")[1])

    def likeness(self, cosine: float) -> float:
        """Put an encoder's cosine on a scale that all share: 0 for unrelated texts, and 1 for the same."""
        return (cosine - self.unrelated) / (1 - self.unrelated)

    @property
    def is_shipped(self) -> bool:
        return self.path(paths.shipped_models()).exists()

    def in_use(self, folder: Path) -> Path:
        """Return the path of the package's own copy, if there is one, and otherwise of the one in the user's folder."""
        return self.path(paths.shipped_models() if self.is_shipped else folder)

    def is_installed(self, folder: Path) -> bool:
        return self.in_use(folder).exists()


_DATA = tomllib.loads((paths.resources() / "models.toml").read_text("utf-8"))
_SUMMARIES = {
    "standard": tr("Good answers at a steady pace."),
    "medium": tr("Sound answers in six European languages. A long download that shrinks to 1.9 GB."),
    "light": tr("Quick, simpler answers."),
    "large": tr("The best answers, more slowly."),
    "tiny": tr("Very quick, in English only, and makes more mistakes."),
    "english": tr("Finds passages in the language of the question."),
    "multilingual": tr("Finds passages in other languages than the question's too. Reads documents more slowly."),
    "reranker": tr("Judges how well an English passage answers a question."),
    "checker": tr("Checks each sentence against its source. It comes with every chat model."),
}


def _listed(role: Role) -> dict[str, Model]:
    return {name: Model(name, role, _SUMMARIES[name], **entry) for name, entry in _DATA[role].items()}


CHAT = _listed("chat")
ENCODERS = _listed("encoder")
RERANKER = _listed("reranker")["reranker"]
CHECKER = _listed("checker")["checker"]
OFFERED = CHAT | ENCODERS | {CHECKER.name: CHECKER}
"""These models can be asked for by name."""


def named(name: str) -> Model:
    if name.lower() not in OFFERED:
        raise ModelError(
            tr("There is no model called “{name}”. Choose from: {names}.", name=name, names=", ".join(OFFERED))
        )
    return OFFERED[name.lower()]


def chat_file(folder: Path, choice: str) -> Path:
    """Return the chat model's file for a catalogue name or a path."""
    if model := CHAT.get(choice.lower()):
        if not model.is_installed(folder):
            raise ModelError(tr("The {name} model is not installed. Run: citelight models get {name}", name=model.name))
        return model.in_use(folder)
    path = resolved(Path(choice))
    if not path.is_file():
        raise ModelError(
            tr("“{choice}” is neither a model file nor one of: {names}.", choice=choice, names=", ".join(CHAT))
        )
    return path
