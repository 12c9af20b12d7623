"""Models that come with a package."""

import shutil
from contextlib import closing

import pytest

from citelight.app.facade import Citelight
from citelight.models.catalogue import CHAT, ENCODERS, RERANKER
from citelight.system import paths
from citelight.system.errors import ModelError
from making import Shelf


def test_they_are_used_where_they_lie(shipped, tmp_path):
    with closing(Citelight()) as app:
        assert app.models.missing(None) == app.models.damaged(None) == []
        shelf = Shelf(app, tmp_path).put({"note.txt": "The spare key is under the blue flowerpot."})
        assert "flowerpot" in shelf.ask("Where is the spare key?").text
    assert not paths.models().exists()


def test_a_shipped_chat_model_is_chosen_by_itself(shipped):
    CHAT["light"].path(shipped).write_bytes(b"GGUF")
    with closing(Citelight()) as app:
        assert app.models.chat().path == app.models.chat("light").path == CHAT["light"].path(shipped)


def test_one_that_is_damaged_or_missing_asks_for_a_new_installation(shipped):
    (RERANKER.path(shipped) / "tokenizer.json").write_text("{}")
    with closing(Citelight()) as app:
        with pytest.raises(ModelError, match="Install Citelight again"):
            app.discard_damaged(None)
        assert RERANKER.path(shipped).exists()
        shutil.rmtree(ENCODERS["english"].path(shipped))
        with pytest.raises(ModelError, match="Install Citelight again"):
            list(app.models.get(None))


def test_a_stick_need_not_hold_them(shipped, tmp_path):
    (tmp_path / "own.gguf").write_bytes(b"GGUF")
    (tmp_path / "english.sha256").write_text("0")
    with closing(Citelight()) as app:
        assert app.models.take_from(tmp_path) == [str(tmp_path / "own.gguf")]
