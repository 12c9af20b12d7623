"""Download and prepare models, in a child process that takes torch's memory with it when it ends."""

import hashlib
import shutil
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from citelight.models.catalogue import CHAT, Model
from citelight.system import paths
from citelight.system.errors import ModelError, OfflineError
from citelight.system.process import Child, ChildError
from citelight.system.translation import tr


@dataclass(frozen=True)
class Installing:
    model: Model
    done: int
    total: int
    """Both count bytes. Once they are all there, the model is being prepared."""


class UnavailableError(ModelError):
    """A chat model cannot be downloaded; `alternative` can."""

    def __init__(self, message: str, alternative: Model | None) -> None:
        super().__init__(message, alternative)
        self.alternative = alternative

    def __str__(self) -> str:
        return str(self.args[0])


def install(models: list[Model], folder: Path, stop: threading.Event | None = None) -> Iterator[Installing]:
    """Install the models that are missing, in order. A stopped download goes on from there next time."""
    child = Child()
    try:
        for model in models:
            if not model.is_installed(folder):
                if model.role != "chat" and paths.shipped_models().exists():
                    raise _reinstall(model)  # a package has no torch to prepare it with
                yield from child.stream(_install, model, folder, stop=stop)
    except ChildError as error:
        raise ModelError(tr("The model could not be prepared. Close other programs and try again.")) from error
    finally:
        child.close()


def is_whole(model: Model, folder: Path) -> bool:
    """Return whether an installed model is still what it was when it was installed."""
    path = model.in_use(folder)
    record = _record(model, path.parent)
    return not record.exists() or record.read_text("ascii", "replace") == _checksum(path)


def can_be_copied(model: Model, source: Path) -> bool:
    return model.path(source).exists() and _record(model, source).exists()


def keep_record(model: Model, path: Path, folder: Path) -> None:
    """Record the checksum of the model at this path, in the models folder that it is in or is about to enter."""
    _record(model, folder).write_text(_checksum(path), "ascii")


def _reinstall(model: Model) -> ModelError:
    return ModelError(
        tr(
            "The {name} model that came with Citelight is damaged or missing. Install Citelight again; "
            "your documents and chats are kept.",
            name=model.name,
        )
    )


def _record(model: Model, folder: Path) -> Path:
    return folder / f"{model.name}.sha256"


def _checksum(path: Path) -> str:
    digest = hashlib.sha256()
    parts = (part for part in path.rglob("[!.]*") if part.is_file())  # macOS leaves hidden files on a stick
    for part in sorted(parts, key=lambda part: part.parts) if path.is_dir() else [path]:
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def remove(model: Model, folder: Path) -> None:
    if model.is_shipped:
        raise _reinstall(model)
    path = model.path(folder)
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def copy(model: Model, source: Path, folder: Path) -> None:
    """Install a model from a copy of another computer's models folder."""
    work = folder / f"{model.name}.copying"
    try:
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        original = model.path(source)
        (shutil.copytree if original.is_dir() else shutil.copyfile)(original, model.path(work))
        if (checksum := _checksum(model.path(work))) != _record(model, source).read_text("ascii", "replace"):
            raise ModelError(tr("The {name} model in that folder is damaged. Copy it there again.", name=model.name))
        _record(model, folder).write_text(checksum, "ascii")
        model.path(work).replace(model.path(folder))
    except OSError as error:
        raise ModelError(
            tr("The {name} model could not be copied. Check both drives, and try again.", name=model.name)
        ) from error
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _install(model: Model, folder: Path) -> Iterator[Installing]:
    from citelight.models import download

    try:
        remotes = download.listing(model)
    except OfflineError:
        raise
    except ModelError as error:
        raise UnavailableError(str(error), _alternative(model) if model.role == "chat" else None) from error
    total = sum(remote.size for remote in remotes)
    work = folder / f"{model.name}.download"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock", blocking=False):
            for done in download.fetch(model, remotes, work):
                yield Installing(model, done, total)
            prepared = _prepared(model, work)
            keep_record(model, prepared, folder)
            prepared.replace(model.path(folder))
            shutil.rmtree(work, ignore_errors=True)
    except Timeout as error:
        raise ModelError(tr("Another download is running. Wait for it to finish.")) from error
    except OSError as error:
        raise ModelError(
            tr(
                "The {name} model could not be saved in {folder}: {reason}.",
                name=model.name,
                folder=folder,
                reason=error.strerror,
            )
        ) from error


def _prepared(model: Model, work: Path) -> Path:
    if model.role != "chat":
        from citelight.models.export import export

        return export(model, work)
    if not model.weights:
        return work / model.files[0]
    from citelight.models.convert import convert

    return convert(work, model.weights)


def _alternative(unavailable: Model) -> Model | None:
    """Return the best model that can be downloaded, preferring one that asks no more of this computer."""
    from citelight.models import download

    for model in sorted(CHAT.values(), key=lambda other: other.installed_megabytes > unavailable.installed_megabytes):
        try:
            if model != unavailable and download.listing(model):
                return model
        except ModelError:
            continue
    return None
