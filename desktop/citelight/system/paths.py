"""Where things live on this computer."""

import os
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from citelight.system.filesystem import resolved


def _chosen(variable: str, default: str) -> Path:
    usual = platformdirs.user_data_path("Citelight", appauthor=False) / default
    return resolved(Path(os.environ.get(variable) or usual))


def home() -> Path:
    """Return the folder of the library and the settings."""
    return _chosen("CITELIGHT_HOME", "library")


def models() -> Path:
    return _chosen("CITELIGHT_MODELS", "models")


def resources() -> Path:
    """Return the folder of shipped files: inside the package once installed, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "resources" if (package / "resources").is_dir() else package.parents[1] / "resources"


def shipped_models() -> Path:
    """Return the folder of the models that come with a package. They are used where they lie, and never changed."""
    return resources() / "models"


def printable(path: Path | str) -> str:
    """Return a path as valid text. On Linux a name may hold bytes that are no character."""
    return str(path).encode("utf-8", "replace").decode()


def distinct_names(paths: Sequence[Path | str]) -> list[str]:
    """Return the files' names, with as many of their folders as it takes to tell them apart."""
    parts = [Path(path).parts for path in paths]
    depths = range(1, max(map(len, parts)) + 1)
    depth = next(depth for depth in depths if len({own[-depth:] for own in parts}) == len(set(parts)))
    return [printable("/".join(own[-depth:])) for own in parts]
