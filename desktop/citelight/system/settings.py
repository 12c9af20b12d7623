"""The user's few choices, in a JSON file beside the library."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from citelight.system.errors import CitelightError
from citelight.system.translation import tr


@dataclass(frozen=True)
class Settings:
    chat_model: str | None = None
    """This is a catalogue name or a file's path. None takes the default among the installed models."""
    encoder: str = "english"
    use_gpu: bool = True
    quotes_only: bool = False
    """The user turned the chat model down, so it is not offered at every start."""
    downloading: str | None = None
    """The model that the user asked for, until it has arrived or they pause it."""


def load(home: Path) -> Settings:
    path = home / "settings.json"
    try:
        saved = json.loads(path.read_bytes())
        return Settings(**{field.name: saved[field.name] for field in fields(Settings) if field.name in saved})
    except FileNotFoundError:
        return Settings()
    except (ValueError, TypeError) as error:
        raise CitelightError(tr("The settings file is damaged. Delete {path} to start afresh.", path=path)) from error


def save(home: Path, settings: Settings) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = home / "settings.json.new"
    draft.write_text(json.dumps(asdict(settings), indent=2), "utf-8")
    draft.replace(home / "settings.json")
