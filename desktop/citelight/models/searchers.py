"""The encoder and the reranker, loaded when first needed."""

import threading
from pathlib import Path

from citelight.errors import ModelError
from citelight.models.catalogue import ENCODERS, RERANKER, Model
from citelight.models.encoders import Embedder, Reranker


class SearchModels:
    def __init__(self, folder: Path, encoder: str) -> None:
        self.encoder = encoder
        self.likeness = ENCODERS[encoder].likeness
        self.is_multilingual = ENCODERS[encoder].multilingual
        self.needed = [RERANKER, ENCODERS[encoder]]
        self._folder = folder
        self._embedder: Embedder | None = None
        self._reranker: Reranker | None = None
        self._loading = threading.Lock()

    def are_installed(self) -> bool:
        return all(model.is_installed(self._folder) for model in self.needed)

    def require(self) -> None:
        if not self.are_installed():
            raise ModelError("The search models are not installed yet. Run: citelight models get standard")

    def tokenizer_folder(self) -> Path:
        """Passages are sized by the reranker's tokenizer, which is also the English encoder's."""
        return self._path(RERANKER)

    def embedder(self) -> Embedder:
        with self._loading:
            self._embedder = self._embedder or Embedder(self._path(ENCODERS[self.encoder]))
            return self._embedder

    def reranker(self) -> Reranker:
        with self._loading:
            self._reranker = self._reranker or Reranker(self._path(RERANKER))
            return self._reranker

    def _path(self, model: Model) -> Path:
        self.require()
        return model.path(self._folder)
