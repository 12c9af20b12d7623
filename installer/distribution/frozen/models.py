"""Gather the models that come with a package."""

import shutil

from bootstrap.environment import ROOT, say
from citelight.models import install
from citelight.models.catalogue import CHECKER, ENCODERS, ORIGINAL, RERANKER, Model
from distribution.project import BUILD, empty_folder

CACHE = ROOT / ".cache" / "models"
STAGED = BUILD / "models"


def stage(chat: Model | None) -> None:
    """Copy the package's models into the build folder, first downloading any that is missing or damaged."""
    wanted = [RERANKER, CHECKER, *ENCODERS.values()]
    if chat:
        wanted.append(chat)
    for model in wanted:
        if model.is_installed(CACHE) and not install.is_whole(model, CACHE):
            install.remove(model, CACHE)
        if not model.is_installed(CACHE):
            say(f"Downloading and preparing {model.name}")
            list(install.install([model], CACHE))
    empty_folder(STAGED)
    for model in wanted:
        if model.role == "chat":
            shutil.copyfile(model.path(CACHE), model.path(STAGED))
        else:  # the originals are for torch
            shutil.copytree(model.path(CACHE), model.path(STAGED), ignore=shutil.ignore_patterns(ORIGINAL))
        install.keep_record(model, model.path(STAGED), STAGED)
