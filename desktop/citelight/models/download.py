"""Fetch files from the model hub. This is the only code in Citelight that uses the network."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url

from citelight.models.catalogue import Model
from citelight.system.errors import ModelError, OfflineError
from citelight.system.translation import tr

_TIMEOUT_SECONDS = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 60)
_TEMPORARY_STATUSES = (429, 502, 503, 504)


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    checksum: str


def listing(model: Model) -> list[RemoteFile]:
    remotes = []
    with _explained(model):
        for name in model.files:
            url = hf_hub_url(model.repository, name)
            about = get_hf_file_metadata(url, token=False, timeout=_TIMEOUT_SECONDS)
            if about.size is None or not about.etag:
                raise ModelError(tr("The {name} model could not be downloaded: it has no checksum.", name=model.name))
            remotes.append(RemoteFile(name, url, about.size, about.etag))
    return remotes


def fetch(model: Model, remotes: list[RemoteFile], folder: Path) -> Iterator[int]:
    """Download into the folder, going on from what is there. Yields the bytes had so far."""
    folder.mkdir(parents=True, exist_ok=True)
    had = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    for_converting = (model.working_megabytes - model.megabytes) * 10**6
    if (needed := sum(remote.size for remote in remotes) + for_converting - had) > shutil.disk_usage(folder).free:
        raise ModelError(
            tr(
                "The disk is too full for the {name} model. Free {needed} MB.",
                name=model.name,
                needed=needed // 10**6 + 1,
            )
        )
    finished = 0
    for remote in remotes:
        path = folder / remote.name
        path.parent.mkdir(exist_ok=True)
        path.touch()
        if path.stat().st_size < remote.size:
            with _explained(model):
                yield from (finished + size for size in _append(remote, path))
        if not _matches(path, remote):
            path.unlink()
            raise ModelError(tr("The {name} model arrived damaged. Try the download again.", name=model.name))
        finished += remote.size
        yield finished


def _append(remote: RemoteFile, path: Path) -> Iterator[int]:
    size = path.stat().st_size
    headers = {"Range": f"bytes={size}-"} if size else {}
    with get_session().stream(
        "GET", remote.url, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
    ) as response:
        response.raise_for_status()
        with path.open("ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_bytes(2**20):
                file.write(chunk)
                yield file.tell()


def _matches(path: Path, remote: RemoteFile) -> bool:
    """Return whether a file has its checksum: SHA-256 for a large file, and git's blob hash for a small one."""
    digest = hashlib.sha256() if len(remote.checksum) == 64 else hashlib.sha1(b"blob %d\0" % remote.size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest() == remote.checksum


@contextmanager
def _explained(model: Model) -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, ConnectionError) as error:
        response = getattr(error, "response", None)
        if response is None or response.status_code in _TEMPORARY_STATUSES:
            raise OfflineError(
                tr(
                    "The {name} model could not be downloaded: the download site did not answer. "
                    "Check your internet connection.",
                    name=model.name,
                )
            ) from error
        raise ModelError(
            tr(
                "The {name} model could not be downloaded: the download site would not hand it "
                "over (error {status_code}).",
                name=model.name,
                status_code=response.status_code,
            )
        ) from error
