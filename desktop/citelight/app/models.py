"""Say which models are installed and chosen, and download, choose and delete them. Callers give models by name."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from citelight.domain.models import Devices, DownloadProgress, MemoryShortage, ModelInfo
from citelight.models import catalogue, install, recommendation
from citelight.models.catalogue import Model
from citelight.models.chat import ChatModel
from citelight.models.search_models import SearchModels
from citelight.system import settings
from citelight.system.errors import ModelError, OfflineError
from citelight.system.paths import printable
from citelight.system.process import Stopped
from citelight.system.translation import tr

LEFT_GPU = tr(
    "The graphics card ran out of memory or stopped working, so Citelight went on with the processor, which is "
    "slower. It will try the graphics card again at the next start."
)
_GGUF = b"GGUF"
_LONGEST_WAIT_SECONDS = 30
_KNOWN = catalogue.OFFERED | {catalogue.RERANKER.name: catalogue.RERANKER}


class UnavailableModelError(ModelError):
    """A chat model cannot be downloaded, but the one named by `alternative` can."""

    def __init__(self, message: str, alternative: str) -> None:
        super().__init__(message)
        self.alternative = alternative


def display_name(choice: str) -> str:
    """Return what the user is shown for a chat model's name or path."""
    return choice.capitalize() if choice in catalogue.CHAT else printable(Path(choice).name)


class Models:
    def __init__(self, home: Path, folder: Path) -> None:
        self.folder = folder
        self._home = home
        self._settings = settings.load(home)
        self.search = self._search_models()
        self._chat: ChatModel | None = None
        self._lock = threading.Lock()

    def info(self, name: str) -> ModelInfo:
        """Describe the model of this name, or raise an error that lists the names there are."""
        return self._described(catalogue.named(name))

    def offered(self) -> list[ModelInfo]:
        """Return the models that can be asked for by name."""
        return list(map(self._described, catalogue.OFFERED.values()))

    def chat_models(self) -> list[ModelInfo]:
        """Return the catalogue's chat models, the smallest first."""
        return list(map(self._described, sorted(catalogue.CHAT.values(), key=lambda model: model.installed_megabytes)))

    def installed_chat_models(self) -> list[str]:
        """Return the names of the catalogue's chat models that are installed, the preferred one first."""
        return [model.name for model in catalogue.CHAT.values() if model.is_installed(self.folder)]

    @property
    def chosen(self) -> str | None:
        """The chat model's name or path: the user's choice, or else the best one installed."""
        return self._settings.chat_model or next(iter(self.installed_chat_models()), None)

    @property
    def chosen_from_catalogue(self) -> str | None:
        """The chosen chat model's name, unless it is a file of the user's own."""
        chosen = self.chosen
        return chosen if chosen in catalogue.CHAT else None

    @property
    def chosen_file(self) -> str | None:
        """The chosen chat model's path, if it is a file of the user's own."""
        return None if self.chosen_from_catalogue else self.chosen

    @property
    def encoder(self) -> str:
        return self.search.encoder

    def is_selected(self, name: str) -> bool:
        """Return whether this model is used whenever it is installed."""
        return name in (self.chosen, self.encoder, catalogue.CHECKER.name)

    def can_search(self) -> bool:
        return self.search.are_installed()

    def require_search(self) -> None:
        """Raise an error that says what to download, unless the search models are installed."""
        self.search.require()

    @property
    def is_search_shipped(self) -> bool:
        """Whether the search models came with the package."""
        return catalogue.RERANKER.is_shipped

    def recommended(self) -> str | None:
        """Return the name of the best chat model that runs comfortably on this computer, if any does."""
        model = recommendation.recommended(recommendation.this_computer(self.folder))
        return model.name if model else None

    def memory_shortage(self, choice: str) -> MemoryShortage | None:
        """Return what a model, given by name or path, needs of the memory, if this computer has too little."""
        if choice in catalogue.ENCODERS:
            return None
        if model := catalogue.CHAT.get(choice):
            megabytes: float = model.installed_megabytes
        else:
            megabytes = catalogue.chat_file(self.folder, choice).stat().st_size / 1e6
        computer = recommendation.this_computer(self.folder)
        if not megabytes or computer.holds(megabytes):
            return None
        return MemoryShortage(recommendation.memory_for(megabytes), computer.memory)

    def missing(self, wanted: str | None) -> list[ModelInfo]:
        """Return the models that `get` would download."""
        return list(map(self._described, self._missing(wanted)))

    def get(self, wanted: str | None, stop: threading.Event | None = None) -> Iterator[DownloadProgress]:
        """Download the search models if they are missing, and then the wanted model."""
        try:
            for step in install.install(self._missing(wanted), self.folder, stop):
                yield DownloadProgress(step.model.name, step.model.role, step.done, step.total)
        except install.UnavailableError as error:
            if not error.alternative:
                raise
            raise UnavailableModelError(str(error), error.alternative.name) from error

    def get_with_retries(self, wanted: str | None, stop: threading.Event) -> Iterator[DownloadProgress | None]:
        """Download as `get` does, but go on after a lost connection. Yield None while waiting for one."""
        wait = 1
        while True:
            try:
                for step in self.get(wanted, stop):
                    wait = 1
                    yield step
                return
            except OfflineError:
                yield None
            if stop.wait(wait):
                raise Stopped
            wait = min(wait * 2, _LONGEST_WAIT_SECONDS)

    @property
    def downloading(self) -> str | None:
        """The name of the model whose download was begun and has not ended, even in an earlier run of the app."""
        name = self._settings.downloading
        return name if name in catalogue.OFFERED else None

    def note_download(self, name: str | None) -> None:
        self._save(replace(self._settings, downloading=name))

    def take_from(self, source: Path) -> list[str]:
        """Copy in the catalogue's models that a folder has, and return the chat models there, by name or path."""
        known = _KNOWN.values()
        found = []
        for folder in (source, *sorted(filter(Path.is_dir, source.glob("[!.]*")))):
            there = [model for model in known if install.can_be_copied(model, folder)]
            for model in (model for model in there if not model.is_installed(self.folder)):
                install.copy(model, folder, self.folder)
            files = set(folder.glob("[!.]*.[gG][gG][uU][fF]")) - {model.path(folder) for model in there}
            found += [*(model.name for model in there), *sorted(map(str, files))]
        if not found:
            raise ModelError(
                tr("There is no model in that folder. Choose a copy of a models folder, or one with a .gguf file.")
            )
        return [choice for choice in found if choice not in (model.name for model in known if model.role != "chat")]

    def delete(self, name: str) -> None:
        """Delete a chat model's file. Nothing may be using it."""
        self._close_chat()
        install.remove(catalogue.named(name), self.folder)
        if self._settings.chat_model == name:
            self._save(replace(self._settings, chat_model=None))

    def damaged(self, wanted: str | None) -> list[str]:
        """Return the names of the damaged models among the wanted one and those that it needs."""
        installed = (model for model in self._needed_for(wanted) if model.is_installed(self.folder))
        return [model.name for model in installed if not install.is_whole(model, self.folder)]

    def discard(self, names: list[str]) -> None:
        """Unload all models, and delete the files of these. Nothing may be using them."""
        self._unload()
        for name in names:
            install.remove(_KNOWN[name], self.folder)

    @property
    def wants_chat_model(self) -> bool:
        return not self._settings.quotes_only

    def settle_for_quotes(self) -> None:
        self._save(replace(self._settings, quotes_only=True))

    def use(self, choice: str) -> None:
        """Choose a chat model by its name or file, or an encoder by its name."""
        if encoder := catalogue.ENCODERS.get(choice.lower()):
            if not encoder.is_installed(self.folder):
                raise ModelError(tr("That model is not installed. Run: citelight models get {name}", name=encoder.name))
            self._save(replace(self._settings, encoder=encoder.name))
            self.search.close()
            self.search = self._search_models()
            return
        path = catalogue.chat_file(self.folder, choice)
        with path.open("rb") as file:
            if file.read(len(_GGUF)) != _GGUF:
                raise ModelError(tr("{name} is not a GGUF model file.", name=path.name))
        self._save(
            replace(self._settings, chat_model=choice.lower() if choice.lower() in catalogue.CHAT else str(path))
        )

    def chat(self, choice: str | None = None) -> ChatModel | None:
        """Return the named chat model or else the chosen one, or None if there is none at all."""
        if choice:
            path = catalogue.chat_file(self.folder, choice)
        elif name := self.chosen_from_catalogue:
            path = catalogue.CHAT[name].in_use(self.folder)
        elif self.chosen:
            path = Path(self.chosen)
        else:
            return None
        with self._lock:
            if self._chat is None or self._chat.path != path:
                self._close_chat()
                self._chat = ChatModel(path, use_gpu=self.use_gpu)
            return self._chat

    @property
    def use_gpu(self) -> bool:
        return self._settings.use_gpu

    def set_use_gpu(self, use_gpu: bool) -> None:
        self._save(replace(self._settings, use_gpu=use_gpu))
        self._unload()

    def devices(self) -> Devices:
        chat = self._chat
        return Devices(
            chat.placement.device if chat and chat.placement else "",
            self.search.gpu or "Processor",
            self.search.has_left_gpu or bool(chat and chat.has_left_gpu),
        )

    def close(self) -> None:
        self.search.close()
        self._close_chat()

    def _described(self, model: Model) -> ModelInfo:
        is_installed = model.is_installed(self.folder)
        return ModelInfo(model.name, model.role, model.summary, model.megabytes, is_installed, model.is_shipped)

    def _missing(self, wanted: str | None) -> list[Model]:
        return [model for model in self._needed_for(wanted) if not model.is_installed(self.folder)]

    def _needed_for(self, wanted: str | None) -> list[Model]:
        """Return the search models, the wanted one and, for a chat model, the checker of what it writes."""
        needed = list(self.search.needed)
        if wanted:
            needed.append(catalogue.named(wanted))
        if wanted in catalogue.CHAT:
            needed.append(catalogue.CHECKER)
        return list({model.name: model for model in needed}.values())

    def _unload(self) -> None:
        self.close()
        self.search = self._search_models()

    def _search_models(self) -> SearchModels:
        return SearchModels(self.folder, catalogue.named(self._settings.encoder).name, use_gpu=self.use_gpu)

    def _close_chat(self) -> None:
        chat, self._chat = self._chat, None
        if chat:
            chat.close()

    def _save(self, changed: settings.Settings) -> None:
        settings.save(self._home, changed)
        self._settings = changed
