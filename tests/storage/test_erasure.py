import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from citelight.app.facade import Citelight
from citelight.storage import turns
from citelight.storage.chroma import ChromaIndex
from citelight.storage.database import Database
from citelight.system.errors import CitelightError
from making import Shelf, filler

SECRET = "The vault password is xylophonic quagmire."
NAME = "zebrafish"


def traces(home, marks):
    """The files in which any of these lie. FTS5 stores a word without the start that it shares with the one before."""
    files = (path for path in home.rglob("*") if path.is_file() and path.stat().st_size)  # Windows won't read a lock
    return [path.name for path in files if any(mark in path.read_bytes() for mark in marks)]


def stocked(app, folder):
    """The secret among enough else that pages and keyword segments are split and merged around it."""
    rng = random.Random(0)
    files = {f"{number}.txt": "\n\n".join(filler(rng.randrange(5, 40), number * 40)) for number in range(12)}
    shelf = Shelf(app, folder).put({f"{NAME}.txt": "\n\n".join([*filler(20, 900), SECRET] * 2)} | files)
    _, vectors = app.library.vectors.of_documents("english", [shelf.files()[f"{NAME}.txt"].document])
    marks = [b"ylophon", b"uagmir", b"ebrafish"]
    marks += [vector.astype(kind).tobytes()[:32] for vector in vectors for kind in ("<f2", "<f4")]
    with closing(sqlite3.connect(app.library.home / "library.v1.backup")) as backup:
        app.library.database._connection.backup(backup)
    return shelf, marks


@pytest.mark.parametrize("when", ["idle", "exit"])
@pytest.mark.parametrize("how", ["removed", "deleted on disk", "with its collection"])
def test_a_document_leaves_no_byte_behind(encoders_only, home, tmp_path, how, when):
    with closing(Citelight()) as app:
        shelf, marks = stocked(app, tmp_path)
    assert {"library.sqlite3", "library.v1.backup", "chroma.sqlite3"} <= set(traces(home, marks))
    with closing(Citelight()) as shelf.app:
        assert shelf.found("vault password")[0] == f"{NAME}.txt"
        if how == "removed":
            shelf.app.contents.remove(shelf.id, [tmp_path / f"{NAME}.txt"])
            marks.remove(b"ebrafish")  # the name is what keeps it out
        elif how == "deleted on disk":
            (tmp_path / f"{NAME}.txt").unlink()
            shelf.app.contents.sync(shelf.id)
        else:
            shelf.app.contents.delete_collection(shelf.id)
        assert f"{NAME}.txt" not in shelf.found("vault password")
        if when == "idle":
            list(shelf.app.index())
            assert traces(home, marks) == []
    assert traces(home, marks) == []
    if how != "with its collection":
        with closing(Citelight()) as shelf.app:
            assert list(shelf.sync().values()) == ["ready"] * 12


def test_words_that_an_edit_took_out_are_gone_at_exit(encoders_only, home, tmp_path):
    with closing(Citelight()) as app:
        shelf, marks = stocked(app, tmp_path)
        shelf.put({f"{NAME}.txt": "Nothing to see."})
    assert traces(home, marks[:2]) == []


@pytest.mark.parametrize("with_chats", [False, True])
def test_only_saved_chats_keep_their_quotes_until_they_are_deleted(encoders_only, home, tmp_path, with_chats):
    with closing(Citelight()) as app:
        shelf = Shelf(app, tmp_path).put({"vault.txt": SECRET, "bins.txt": "Bins go out on Monday."})
        quoting = turns.save(app.library, shelf.id, None, "Password?", shelf.ask("What is the vault password?"))
        other = turns.save(app.library, shelf.id, None, "Bins?", shelf.ask("When do bins go?", documents=("bins.txt",)))
        shelf.put({"vault.txt": f"{SECRET} It was changed in May."})
        assert app.contents.chats_quoting(shelf.id, [tmp_path / "vault.txt"]) == [quoting.chat]
        app.contents.remove(shelf.id, [tmp_path / "vault.txt"], with_chats=with_chats)
        list(app.index())
        if not with_chats:
            assert SECRET in turns.load(app.library, quoting.chat)[0].answer.text
            app.contents.delete_chat(quoting.chat)
            list(app.index())
        assert traces(home, [b"ylophon", b"Password?"]) == []
        assert [chat.id for chat in app.library.chats.of(shelf.id)] == [other.chat]


def test_a_disk_too_full_to_erase_holds_nothing_up_and_it_is_done_later(encoders_only, home, tmp_path, monkeypatch):
    def full(_):
        raise CitelightError("The disk is full.")

    shelf = Shelf(Citelight(), tmp_path).put({"vault.txt": SECRET, "bins.txt": "Bins go out on Monday."})
    (tmp_path / "vault.txt").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(Database, "rewrite", full)
        assert shelf.sync() == {"bins.txt": "ready"}
        with pytest.raises(CitelightError, match="could not be erased"):
            shelf.app.close()
    Citelight().close()
    assert traces(home, [b"ylophon", b"vault.txt"]) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_index_saves_no_memory_that_held_something_else(tmp_path, monkeypatch, seed):
    """Such memory has held questions, other collections and erased documents. Here the allocator marks it all."""
    monkeypatch.setenv("MALLOC_PERTURB_", str(0xFF ^ 0xAA))  # glibc
    monkeypatch.setenv("MallocPreScribble", "1")  # macOS, which also fills with 0xAA
    rng = np.random.default_rng(seed)
    few = int(rng.integers(1, 99))
    vectors = rng.normal(size=(1200, 384)).astype(np.float32)
    (tmp_path / "chroma").mkdir()
    with closing(ChromaIndex(tmp_path / "chroma", "english", lambda _: pytest.fail("It was thrown away."))) as index:

        def assert_clean_and_whole(count):
            assert traces(tmp_path, [b"\xaa" * 8]) == []
            for id_ in (0, count - 1):
                assert index.nearest(1, vectors[id_], 1) == [(id_, pytest.approx(1, abs=1e-4))]
                assert traces(tmp_path, [b"\xaa" * 8]) == []

        steps = [
            (lambda: index.add(1, range(few), vectors[:few]), few),
            (lambda: index.delete({1: range(5000, 6100)}), few),  # Chroma saves after 1,000 changes, even idle ones
            (lambda: index.add(1, range(few, 1200), vectors[few:]), 1200),
        ]
        for step, count in steps:
            step()
            assert_clean_and_whole(count)
            index.close()
            assert_clean_and_whole(count)
