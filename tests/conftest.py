import os
import shutil
import tempfile
import threading
from contextlib import closing
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from citelight.app.facade import Citelight
from citelight.app.models import Models
from citelight.models import catalogue, install
from citelight.models.search_models import SearchModels
from citelight.system import paths
from hub import Hub
from making import Shelf
from scripted import Scripted

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

MODELS = Path(__file__).resolve().parents[1] / ".cache" / "models"


@pytest.fixture(scope="session")
def real_models():
    """The real encoders and the tiny chat model, downloaded on the first run."""
    wanted = [catalogue.RERANKER, *catalogue.ENCODERS.values(), catalogue.CHECKER, catalogue.CHAT["tiny"]]
    list(install.install(wanted, MODELS))
    return MODELS


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's own library or models."""
    folder = tmp_path_factory.mktemp("profile")
    monkeypatch.setenv("CITELIGHT_HOME", str(folder / "library"))
    monkeypatch.setenv("CITELIGHT_MODELS", str(folder / "models"))
    (folder / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "temporary"))  # or every test's files would count as such
    yield folder / "library"
    for name in ("models", "shipped"):  # kept, a run's copies of the encoders would fill many gigabytes
        shutil.rmtree(folder / name, ignore_errors=True)


@pytest.fixture
def models(real_models, home, monkeypatch):
    monkeypatch.setenv("CITELIGHT_MODELS", str(real_models))
    return real_models


@pytest.fixture
def encoders_only(real_models, home, request):
    """A models folder of this test's own, with no chat model. Beside a hub, or as a package's, it has the checker."""
    folder = home.parent / "models"
    checker = [catalogue.CHECKER] if {"hub", "shipped"}.intersection(request.fixturenames) else []
    for model in (catalogue.RERANKER, catalogue.ENCODERS["english"], *checker):
        shutil.copytree(model.path(real_models), model.path(folder))
    return folder


@pytest.fixture
def shipped(encoders_only, monkeypatch):
    """The search models where a package has them, and none in the user's folder."""
    folder = encoders_only.rename(encoders_only.with_name("shipped"))
    for name in ("reranker", "english", "checker"):
        shutil.copy(MODELS / f"{name}.sha256", folder)
    monkeypatch.setattr(paths, "shipped_models", lambda: folder)
    return folder


@pytest.fixture
def app(models):
    with closing(Citelight()) as opened:
        yield opened


@pytest.fixture
def shelf(app, tmp_path):
    return Shelf(app, tmp_path / "documents")


@pytest.fixture
def embedded(monkeypatch):
    """The passages that are given to the encoder."""
    texts = []
    real = SearchModels.embed_passages

    def embed(self, batch, cores):
        texts.extend(batch)
        return real(self, batch, cores)

    monkeypatch.setattr(SearchModels, "embed_passages", embed)
    return texts


@pytest.fixture(scope="module")
def shared_app(real_models, tmp_path_factory):
    """One library, and one loaded model, for a whole module. Each test makes a collection of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CITELIGHT_HOME", str(tmp_path_factory.mktemp("library")))
        patch.setenv("CITELIGHT_MODELS", str(real_models))
        opened = Citelight()
    with closing(opened):
        yield opened


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.refused, server.faults, server.starts = [], [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        server.released = threading.Event()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def script(monkeypatch):
    """Puts a scripted chat model, or none, in the real one's place."""

    def use(lines):
        usual = {"The user asks": "what", "To answer, we": "can use", "The question asks for": "one"}
        model = None if lines is None else Scripted(usual | {"Answered from:": "not at all"} | lines)
        monkeypatch.setattr(Models, "chat", lambda *_: model)
        return model

    return use
