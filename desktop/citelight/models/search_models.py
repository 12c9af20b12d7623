"""The encoder, the reranker and the checker as the rest of the app sees them. They run in child processes."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar, TypeVarTuple

from citelight.models.catalogue import CHECKER, ENCODERS, ORIGINAL, RERANKER, Model
from citelight.system.errors import ModelError
from citelight.system.process import Child, ChildError, Stopped
from citelight.system.translation import tr

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from citelight.models import encoders, encoders_gpu

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Vectors: TypeAlias = "NDArray[np.float32]"


class SearchModels:
    def __init__(self, folder: Path, encoder: str, *, use_gpu: bool = True) -> None:
        self.encoder = encoder
        self.likeness = ENCODERS[encoder].likeness
        self.is_multilingual = ENCODERS[encoder].multilingual
        self.needed = [RERANKER, ENCODERS[encoder]]
        self.gpu = ""
        """This is the GPU's name, while one is in use."""
        self.has_left_gpu = False
        self._folder = folder
        self._asked = threading.Event()
        self._on_processor = Child()
        self._on_gpu = Child()
        self._closed = threading.Event()
        self._gpu_untried = threading.Semaphore(use_gpu)

    def are_installed(self) -> bool:
        return all(model.is_installed(self._folder) for model in self.needed)

    def require(self) -> None:
        if not self.are_installed():
            raise ModelError(tr("The search models are not installed yet. Run: citelight models get standard"))

    def tokenizer_folder(self) -> Path:
        """Return the folder of the tokenizer that sizes passages: the reranker's, which the English encoder shares."""
        return self._path(RERANKER)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text."""
        return self._ask(_embed, self._path(ENCODERS[self.encoder]), texts)

    def embed_passages(self, texts: Sequence[str], threads: int) -> list[Vectors]:
        """Return a vector for each text, or only for the first ones if a question comes in between."""
        vectors: list[Vectors] = []

        def run(child: Child, on_gpu: bool) -> None:
            folder, rest = self._path(ENCODERS[self.encoder]), texts[len(vectors) :]
            for vector in child.stream(_passages, on_gpu, folder, rest, threads, stop=self._asked):
                vectors.append(vector)

        self._asked.clear()
        with suppress(Stopped):
            self._with_fallback(run)
        return vectors

    def scores(self, question: str, texts: Sequence[str]) -> Vectors:
        """Return the log-odds that each text answers the question, from about -11 to 11."""
        return self._ask(_scores, self._path(RERANKER), question, texts)

    @property
    def has_checker(self) -> bool:
        return CHECKER.is_installed(self._folder)

    def entailment(self, premises: Sequence[str], claim: str) -> Vectors:
        """Return each premise's probabilities of bearing the claim out, leaving it open, and contradicting it."""
        self._asked.set()
        folder = CHECKER.in_use(self._folder)
        return self._with_processor(lambda child, _: child.call(_entailment, folder, premises, claim))

    def warm_up_checker(self) -> None:
        if self.has_checker:
            self.entailment([""], "")

    def warm_up(self) -> None:
        self.embed([""])
        self.scores("", [""])

    def try_gpu(self) -> None:
        """Start loading the models on a GPU, and return at once.

        Importing torch takes many seconds, so the processor does the work until it is ready.
        """
        has_originals = all((model.in_use(self._folder) / ORIGINAL).is_dir() for model in self.needed)
        if has_originals and self._gpu_untried.acquire(blocking=False) and _torch_may_see_a_gpu():
            threading.Thread(target=self._start_gpu, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.gpu = ""
        for child in (self._on_processor, self._on_gpu):
            child.close()

    def _start_gpu(self) -> None:
        with suppress(Stopped, ModelError):
            try:
                reranker, encoder = map(self._path, self.needed)
                self.gpu = self._on_gpu.call(_load_on_gpu, reranker, encoder, stop=self._closed)
            except ChildError:
                self.has_left_gpu = True
        if not self.gpu:
            self._on_gpu.close()

    def _ask(self, function: Callable[[bool, *Arguments], Vectors], *arguments: *Arguments) -> Vectors:
        self._asked.set()
        return self._with_fallback(lambda child, on_gpu: child.call(function, on_gpu, *arguments))

    def _with_fallback(self, run: Callable[[Child, bool], T]) -> T:
        """Run on the GPU if it is in use, and on the processor otherwise or if the GPU fails."""
        if self.gpu:
            try:
                return run(self._on_gpu, True)
            except ChildError:
                self.gpu, self.has_left_gpu = "", True
                self._on_gpu.close()
        return self._with_processor(run)

    def _with_processor(self, run: Callable[[Child, bool], T]) -> T:
        try:
            return run(self._on_processor, False)
        except ChildError as error:
            raise ModelError(tr("A search model stopped working. Close other programs and try again.")) from error

    def _path(self, model: Model) -> Path:
        self.require()
        return model.in_use(self._folder)


def _torch_may_see_a_gpu() -> bool:
    """Return whether torch is a build for GPUs, judging by its name, which costs nothing to read."""
    from importlib import metadata

    try:
        build = metadata.version("torch").partition("+")[2]
    except metadata.PackageNotFoundError:
        return False
    return build != "cpu" and (bool(build) or sys.platform != "win32")


def _embedder(on_gpu: bool, folder: Path) -> "encoders.Embedder | encoders_gpu.Embedder":
    if on_gpu:
        from citelight.models import encoders_gpu

        return encoders_gpu.embedder(folder)
    from citelight.models import encoders

    return encoders.embedder(folder)


def _load_on_gpu(reranker: Path, encoder: Path) -> str:
    """Load both models on the GPU and return its name, or return nothing if there is no GPU with room."""
    from citelight.models import encoders_gpu

    name = encoders_gpu.device_name()
    if name:
        _embed(True, encoder, [""])
        _scores(True, reranker, "", [""])
    return name


def _embed(on_gpu: bool, folder: Path, texts: Sequence[str]) -> Vectors:
    return _embedder(on_gpu, folder).embed(texts)


def _passages(on_gpu: bool, folder: Path, texts: Sequence[str], threads: int) -> Iterator[Vectors]:
    yield from _embedder(on_gpu, folder).passages(texts, threads)


def _scores(on_gpu: bool, folder: Path, question: str, texts: Sequence[str]) -> Vectors:
    if on_gpu:
        from citelight.models import encoders_gpu

        return encoders_gpu.reranker(folder).scores(question, texts)
    from citelight.models import encoders

    return encoders.reranker(folder).scores(question, texts)


def _entailment(folder: Path, premises: Sequence[str], claim: str) -> Vectors:
    from citelight.models import encoders

    return encoders.checker(folder).odds(premises, claim)
