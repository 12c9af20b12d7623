"""Which chat model suits this computer, and whether a given one will fit in it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from citelight.models.catalogue import CHAT, Model
from citelight.system.processor import cores

_OTHER_MEMORY = 2600
"""Megabytes for the system, the window and the search models."""
_OTHER_DISK = 1000
"""Megabytes for the search models and a first library."""
_WITH_CONTEXT = 1.25


@dataclass(frozen=True)
class Computer:
    """What a computer has to run a model with. Sizes are in megabytes."""

    memory: float
    cores: int
    free_disk: float

    def holds(self, megabytes: float) -> bool:
        return memory_for(megabytes) <= self.memory


def this_computer(models_folder: Path) -> Computer:
    import psutil

    there = next(folder for folder in (models_folder, *models_folder.parents) if folder.exists())
    return Computer(psutil.virtual_memory().total / 1e6, cores(), shutil.disk_usage(there).free / 1e6)


def memory_for(megabytes: float) -> float:
    return megabytes * _WITH_CONTEXT + _OTHER_MEMORY


def recommended(computer: Computer) -> Model | None:
    """Return the best chat model that runs comfortably, or None if only quotes can be had."""
    suited = (
        model
        for model in CHAT.values()
        if model.may_be_recommended
        and computer.holds(model.installed_megabytes)
        and model.comfortable_megabytes <= computer.memory
        and model.comfortable_cores <= computer.cores
        and model.working_megabytes + _OTHER_DISK <= computer.free_disk
    )
    return max(suited, key=lambda model: model.installed_megabytes, default=None)
