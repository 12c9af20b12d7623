"""Which models are installed and chosen."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from citelight.models import catalogue, install, recommendation
from citelight.models.catalogue import Model
from citelight.models.chat import ChatModel
from citelight.models.search_models import SearchModels
from citelight.system import settings
from citelight.system.errors import ModelError, OfflineError
from citelight.system.process import Stopped
from citelight.system.translation import tr

LEFT_GPU = tr(
    "The graphics card ran out of memory or stopped working, so Citelight went on with the processor, which is "
    "slower. It will try the graphics card again at the next start."
)
_GGUF = b"GGUF"
_LONGEST_WAIT_SECONDS = 30


@dataclass(frozen=True)
class Devices:
    chat: str
    """Empty until the chat model is loaded."""
    search: str
    has_left_gpu: bool


class Models:
    def __init__(self, home: Path, folder: Path) -> None:
        self.folder = folder
        self._home = home
        self._settings = settings.load(home)
        self.search = self._search_models()
        self._chat: ChatModel | None = None
        self._lock = threading.Lock()

    @property
    def chosen(self) -> str | None:
        """The chat model's name or path: the user's choice, or else the best one installed."""
        installed = (model.name for model in catalogue.CHAT.values() if model.is_installed(self.folder))
        return self._settings.chat_model or next(installed, None)

    @property
    def chosen_from_catalogue(self) -> Model | None:
        return catalogue.CHAT.get(self.chosen or "")

    def missing(self, wanted: Model | None) -> list[Model]:
        """What `get` would download."""
        return [model for model in self._coming_with(wanted) if not model.is_installed(self.folder)]

    def _coming_with(self, wanted: Model | None) -> list[Model]:
        """Whatever a chat model writes is checked, so the checker follows it."""
        checker = catalogue.CHECKER if wanted and wanted.role == "chat" else None
        return list({model.name: model for model in [*self.search.needed, wanted, checker] if model}.values())

    def get(self, wanted: Model | None, stop: threading.Event | None = None) -> Iterator[install.Installing]:
        """Download a model, after the search models."""
        return install.install(self.missing(wanted), self.folder, stop)

    def get_patiently(self, wanted: Model | None, stop: threading.Event) -> Iterator[install.Installing | None]:
        """Goes on by itself after a lost connection, and yields None while it waits for one."""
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
    def downloading(self) -> Model | None:
        return catalogue.OFFERED.get(self._settings.downloading or "")

    def note_download(self, model: Model | None) -> None:
        self._save(replace(self._settings, downloading=model.name if model else None))

    def take_from(self, source: Path) -> list[str]:
        """Copy in the catalogue's models that a folder has. Returns the chat models there, by name or path."""
        known = [*catalogue.OFFERED.values(), catalogue.RERANKER]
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

    def computer(self) -> recommendation.Computer:
        return recommendation.this_computer(self.folder)

    def megabytes(self, choice: str) -> float:
        model = catalogue.CHAT.get(choice)
        return model.installed_megabytes if model else catalogue.chat_file(self.folder, choice).stat().st_size / 1e6

    def delete(self, model: Model) -> None:
        """Nothing may be using it."""
        self._close_chat()
        install.remove(model, self.folder)
        if self._settings.chat_model == model.name:
            self._save(replace(self._settings, chat_model=None))

    def damaged(self, wanted: Model | None) -> list[Model]:
        installed = (model for model in self._coming_with(wanted) if model.is_installed(self.folder))
        return [model for model in installed if not install.is_whole(model, self.folder)]

    def discard(self, models: list[Model]) -> None:
        """Nothing may be using them."""
        self._unload()
        for model in models:
            install.remove(model, self.folder)

    @property
    def wants_chat_model(self) -> bool:
        return not self._settings.quotes_only

    def settle_for_quotes(self) -> None:
        self._save(replace(self._settings, quotes_only=True))

    def use(self, choice: str) -> None:
        """A chat model's name or file, or an encoder's name."""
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
        """The named model, or the chosen one. None if there is none at all."""
        if choice:
            path = catalogue.chat_file(self.folder, choice)
        elif model := self.chosen_from_catalogue:
            path = model.in_use(self.folder)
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
